package diagram

import (
	"math"
	"math/bits"

	"github.com/paramlearn/paramlearn/internal/kernel"
)

// Chances gives each variable its probability of being 1, independently of the
// others. Each is at least 1e-9 away from 0 and from 1.
type Chances = [MaxVariables]float64

// The mean of a function of 64 variables can be as small as 1e-576. Leaves are
// scaled up by 2^wideScale, which centres that range within a float64's, in any
// circuit with more than narrow variables.
const (
	narrow    = 30
	wideScale = 960
)

// A Circuit computes the means of several functions in one pass over their nodes.
type Circuit struct {
	laidOut kernel.Circuit
	tested  uint64
	scale   int // values are 2^scale times the means
}

// Circuit compiles functions, which become its roots in the same order.
func (b *Builder) Circuit(fs ...Ref) Circuit {
	d, roots := b.export(fs...)
	return newCircuit(d, roots, b.order)
}

func newCircuit(d Diagram, roots []uint32, order []int) Circuit {
	c, tested, scale := kernel.Circuit{Roots: roots, Gates: make([]kernel.Gate, 0, len(d))}, d.Support(), 0
	if bits.OnesCount64(tested) > narrow {
		scale = wideScale
	}
	// Level by level from the bottom, so that neighbouring gates do not wait on each other.
	var starts [MaxVariables + 2]uint32
	var heights [MaxVariables + 1]uint8
	for level, variable := range order {
		heights[variable] = uint8(len(order) - level)
	}
	for _, n := range d {
		starts[heights[n.Variable]+1]++
	}
	for i := range starts[1:] {
		starts[i+1] += starts[i]
	}
	sorted, cells := make([]uint32, len(d)), make([]uint32, len(d))
	for i, n := range d {
		sorted[starts[heights[n.Variable]]] = uint32(i)
		starts[heights[n.Variable]]++
	}
	for _, i := range sorted {
		n := d[i]
		cells[i] = uint32(c.FirstGate() + len(c.Gates))
		if !n.isLeaf() {
			c.Gates = append(c.Gates, kernel.Gate{Lo: cells[n.Lo], Hi: cells[n.Hi], Variable: n.Variable})
		} else if value := math.Ldexp(n.value(), scale); value == 0 || value == 1 {
			cells[i] = uint32(value)
		} else {
			c.Leaves = append(c.Leaves, value)
		}
	}
	for i, root := range roots {
		roots[i] = cells[root]
	}
	return Circuit{c, tested, scale}
}

// Len is the number of gates.
func (c *Circuit) Len() int { return len(c.laidOut.Gates) }

// Evaluate computes the mean at every node. Until the workspace is used again,
// [Circuit.Ratio] and [Circuit.Draw] read the result.
func (c *Circuit) Evaluate(w *Workspace) {
	if len(w.lanes) > 1 {
		w.gather(c.tested)
	}
	c.laidOut.Run(&w.sheet, w.side)
}

func (c *Circuit) mean(w *Workspace, lane, root int) float64 {
	return w.sheet.Value(c.laidOut.Roots[root], lane)
}

// Ratio returns the mean of one root over that of another.
func (c *Circuit) Ratio(w *Workspace, lane, numerator, denominator int) float64 {
	return c.mean(w, lane, numerator) / c.mean(w, lane, denominator)
}
