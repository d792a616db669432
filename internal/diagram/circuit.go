package diagram

import (
	"math"
	"math/bits"
	"slices"
)

// Chances gives each variable its probability of being 1, independently of the
// others. Each is at least 1e-9 away from 0 and from 1.
type Chances = [MaxVariables]float64

// headroom is the power of two, for each variable, by which leaves are scaled
// up. The mean of a function of 64 variables can be as small as 1e-576, and
// this centres its range within a float64's.
const headroom = 15

// A Circuit computes the means of several functions in one pass over their nodes.
type Circuit struct {
	leaves []float64 // the first values
	gates  []Node    // the rest, children first
	roots  []uint32
	scale  int // values are 2^scale times the means
}

// Circuit compiles functions, which become its roots in the same order.
func (b *Builder) Circuit(fs ...Ref) Circuit {
	d, roots := b.export(fs...)
	c := Circuit{roots: roots, scale: headroom * bits.OnesCount64(d.Support())}
	// Level by level from the bottom, so that neighbouring gates do not wait on each other.
	sorted := make([]uint32, len(d))
	for i := range sorted {
		sorted[i] = uint32(i)
	}
	slices.SortStableFunc(sorted, func(i, j uint32) int {
		return int(b.level[d[j].Variable]) - int(b.level[d[i].Variable])
	})
	moved := make([]uint32, len(d))
	for to, from := range sorted {
		moved[from] = uint32(to)
		if n := d[from]; n.isLeaf() {
			c.leaves = append(c.leaves, math.Ldexp(n.value(), c.scale))
		} else {
			c.gates = append(c.gates, Node{moved[n.Lo], moved[n.Hi], n.Variable})
		}
	}
	for i, root := range roots {
		roots[i] = moved[root]
	}
	return c
}

// A Workspace is the scratch memory of one goroutine's circuits.
type Workspace struct{ values, flows []float64 }

// Evaluate computes the mean at every node. Until the workspace is used again,
// [Circuit.Ratio] and [Circuit.Draw] read the result.
func (c *Circuit) Evaluate(p *Chances, w *Workspace) {
	size := len(c.leaves) + len(c.gates)
	if size > len(w.values) {
		w.values, w.flows = make([]float64, 2*size), make([]float64, 2*size)
	}
	values := w.values
	above := values[copy(values, c.leaves):][:len(c.gates)]
	for i, g := range c.gates {
		// Not lo + p·(hi − lo), which loses the small term when p is near 1.
		p1 := p[g.Variable%MaxVariables]
		above[i] = float64((1-p1)*values[g.Lo]) + float64(p1*values[g.Hi])
	}
}

// Ratio returns the mean of one root over that of another.
func (c *Circuit) Ratio(w *Workspace, numerator, denominator int) float64 {
	return w.values[c.roots[numerator]] / w.values[c.roots[denominator]]
}

// Draw returns an assignment with probability proportional to its chance times
// the first root's value there. Variables that play no part keep their values
// from x. Uniform returns a number in [0, 1).
func (c *Circuit) Draw(p *Chances, w *Workspace, x uint64, uniform func() float64) uint64 {
	for at := int(c.roots[0]); at >= len(c.leaves); {
		g := c.gates[at-len(c.leaves)]
		if uniform()*w.values[at] < p[g.Variable]*w.values[g.Hi] || w.values[g.Lo] == 0 {
			x, at = x|g.bit(), int(g.Hi)
		} else {
			x, at = x&^g.bit(), int(g.Lo)
		}
	}
	return x
}

// Likeliest returns the most probable assignment to n variables among those
// where the first root, a set, is 1. Ties go to 0, in the lowest variable first.
func (c *Circuit) Likeliest(p *Chances, n int) uint64 {
	var favoured uint64
	for v, p1 := range p[:n] {
		if p1 > .5 {
			favoured |= 1 << v
		}
	}
	type candidate struct {
		odds float64 // against the favoured assignment
		x    uint64
	}
	best := make([]candidate, 0, len(c.leaves)+len(c.gates))
	for _, value := range c.leaves {
		best = append(best, candidate{value, favoured})
	}
	for _, g := range c.gates {
		p1 := p[g.Variable]
		lo := candidate{best[g.Lo].odds * min(1, (1-p1)/p1), best[g.Lo].x &^ g.bit()}
		hi := candidate{best[g.Hi].odds * min(1, p1/(1-p1)), best[g.Hi].x | g.bit()}
		// The same odds, multiplied in another order, can differ by rounding.
		const rounding = 1e-14
		tied := math.Abs(hi.odds-lo.odds) <= rounding*lo.odds
		if tied && bits.Reverse64(hi.x) < bits.Reverse64(lo.x) || !tied && hi.odds > lo.odds {
			lo = hi
		}
		best = append(best, lo)
	}
	return best[c.roots[0]].x
}
