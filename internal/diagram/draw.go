package diagram

import (
	"math"
	"math/rand/v2"
	"sort"

	"github.com/paramlearn/paramlearn/internal/kernel"
)

// Draw returns an assignment with probability proportional to its chance in the first lane, times the first root's
// value there, as of the last [Circuit.Evaluate]. Variables that play no part keep their values from x.
func (c *Circuit) Draw(w *Workspace, x uint64, random *rand.Rand) uint64 {
	for at, first := c.laidOut.Roots[0], uint32(c.laidOut.FirstGate()); at >= first; {
		g := &c.laidOut.Gates[at-first]
		if w.goesHigh(at, g, random.Float64()) {
			x, at = x|1<<g.Variable, g.Hi
		} else {
			x, at = x&^(1<<g.Variable), g.Lo
		}
	}
	return x
}

// goesHigh says which way a uniform number sends a draw at the gate in a cell.
func (w *Workspace) goesHigh(at uint32, g *kernel.Gate, uniform float64) bool {
	s := &w.sheet
	return uniform*s.Value(at, 0) < w.lanes[0][g.Variable]*s.Value(g.Hi, 0) || s.Value(g.Lo, 0) == 0
}

// A Walk makes the draws of a circuit under chances that never change, several times as fast.
type Walk struct {
	bit   uint64 // 0 at a leaf
	below uint64 // a uniform number goes high if its bits are less than these
	to    [2]*Walk
}

// Walk fixes the circuit's draws as they are since the last [Circuit.Evaluate].
func (c *Circuit) Walk(w *Workspace) *Walk {
	cells := make([]Walk, c.laidOut.FirstGate()+c.Len())
	for i, g := range c.laidOut.Gates {
		at := c.laidOut.FirstGate() + i
		below := sort.Search(int(math.Float64bits(1)), func(bits int) bool {
			return !w.goesHigh(uint32(at), &g, math.Float64frombits(uint64(bits)))
		})
		cells[at] = Walk{1 << g.Variable, uint64(below), [2]*Walk{&cells[g.Lo], &cells[g.Hi]}}
	}
	return &cells[c.laidOut.Roots[0]]
}

// Draw is [Circuit.Draw]. It uses arithmetic for the branch, which would be a coin toss.
func (w *Walk) Draw(x uint64, random *rand.Rand) uint64 {
	for w.bit != 0 {
		high := (math.Float64bits(random.Float64()) - w.below) >> 63
		x, w = x&^w.bit|w.bit&-high, w.to[high]
	}
	return x
}
