package diagram

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// A Contrast compares two ways to weight the assignments, by functions f and
// g. It gives, for every variable at once, how much likelier the variable is
// to be 1 under the first than under the second.
type Contrast struct {
	circuit  Circuit // the factors of f, then those of g
	ofF      int     // how many roots are f's
	forced   Cube    // the factors of f that only fix one variable
	constant float64 // the factor of f that has no variable
}

// Contrast compiles f against the set g. It keeps only the factors that they
// do not share, so the cost is in what tells them apart, and variables of
// shared factors get exactly 0.
func (b *Builder) Contrast(f, g Ref) *Contrast {
	c := &Contrast{constant: 1}
	var roots []Ref
	for _, factor := range b.byTopVariable(Without(b.Factors(f), b.Factors(g))) {
		switch n := b.nodes[factor]; {
		case n.isLeaf():
			c.constant = n.value()
		case n.Lo <= One && n.Hi <= One:
			c.forced = c.forced.Meet(Cube{n.bit(), uint64(n.Hi) << n.Variable})
		default:
			roots = append(roots, factor)
		}
	}
	c.ofF = len(roots)
	c.circuit = b.Circuit(append(roots, b.byTopVariable(Without(b.Factors(g), b.Factors(f)))...)...)
	return c
}

// byTopVariable orders factors by what they are, not by when they were made,
// so that sums over them round the same way every time.
func (b *Builder) byTopVariable(factors []Ref) []Ref {
	slices.SortFunc(factors, func(f, g Ref) int { return cmp.Compare(b.nodes[f].Variable, b.nodes[g].Variable) })
	return factors
}

// Shift sets shift[v] to P(v is 1 | f) − P(v is 1 | g) for each of its variables.
//
// Weighting by a function with mean Z moves a variable's chance p by
// p·(1 − p)·∂(ln Z)/∂p. One pass up gives Z and one pass down every derivative.
func (c *Contrast) Shift(p *Chances, w *Workspace, shift []float64) {
	circuit := &c.circuit
	circuit.Evaluate(p, w)
	values, flows := w.values, w.flows[:len(w.values)]
	clear(flows[:len(circuit.leaves)+len(circuit.gates)])
	for i, root := range circuit.roots {
		sign := 1.0
		if i >= c.ofF {
			sign = -1
		}
		flows[root] += sign / values[root]
	}
	clear(shift)
	above := flows[len(circuit.leaves):][:len(circuit.gates)]
	for i := len(above) - 1; i >= 0; i-- {
		g, flow := circuit.gates[i], above[i]
		p1 := p[g.Variable%MaxVariables]
		shift[g.Variable] += float64(flow * (values[g.Hi] - values[g.Lo]))
		flows[g.Lo] += float64(flow * (1 - p1))
		flows[g.Hi] += float64(flow * p1)
	}
	for v, slope := range shift {
		p1 := p[v%MaxVariables]
		shift[v] = p1 * (1 - p1) * slope
	}
	for m := c.forced.Mask; m != 0; m &= m - 1 {
		v := bits.TrailingZeros64(m)
		shift[v] += float64(c.forced.Values>>v&1) - p[v]
	}
}

// Ratio returns the mean of f over the mean of g, as of the last Shift.
func (c *Contrast) Ratio(p *Chances, w *Workspace) float64 {
	// Any one term may be beyond a float64, so exponents are kept apart.
	const forcedScale = headroom * MaxVariables
	forced := math.Ldexp(c.constant, forcedScale)
	for m := c.forced.Mask; m != 0; m &= m - 1 {
		v := bits.TrailingZeros64(m)
		forced *= math.Abs(float64(^c.forced.Values>>v&1) - p[v])
	}
	ratio, exponent := math.Frexp(forced)
	exponent -= forcedScale
	for i, root := range c.circuit.roots {
		if mean, e := math.Frexp(w.values[root]); i < c.ofF {
			ratio, exponent = ratio*mean, exponent+e-c.circuit.scale
		} else {
			ratio, exponent = ratio/mean, exponent-e+c.circuit.scale
		}
	}
	return math.Ldexp(ratio, exponent)
}
