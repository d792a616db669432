package diagram

import (
	"math"
	"math/bits"

	"github.com/paramlearn/paramlearn/internal/kernel"
)

// A Mode is the most probable member of a set.
type Mode struct {
	Assignment uint64
	// LogOdds is against the most probable of all assignments, and −Inf if the set is empty.
	LogOdds float64
	Tied    bool // another member is as probable
	tested  uint64
}

// Likeliest returns the mode, over n variables, of the first root, a set. It is
// Tied if another member comes within a relative tolerance. Of members that
// differ only by rounding, it takes the one that agrees with first in the lowest variable.
func (c *Circuit) Likeliest(p *Chances, n int, first uint64, tolerance float64) Mode {
	const rounding = 1e-13
	var favoured, even uint64
	for v, p1 := range p[:n] {
		if p1 > .5+rounding/4 {
			favoured |= 1 << v
		}
		if math.Abs(p1-.5) <= tolerance/4 {
			even |= 1 << v
		}
	}
	modes := append(make([]Mode, 0, 64), make([]Mode, c.laidOut.FirstGate())...) // on the stack, for most sets
	for i := range modes {
		modes[i].Assignment = favoured
	}
	modes[0].LogOdds = math.Inf(-1)
	for _, g := range c.laidOut.Gates {
		// 1 − (1 − p) rounds a chance near 0 as its mirror image near 1 is rounded.
		p0, bit := 1-p[g.Variable], uint64(1)<<g.Variable
		logit := kernel.Log((1 - p0) / p0)
		lo, hi := modes[g.Lo], modes[g.Hi]
		lo.Assignment, lo.LogOdds = lo.Assignment&^bit, lo.LogOdds-max(0, logit)
		hi.Assignment, hi.LogOdds = hi.Assignment|bit, hi.LogOdds+min(0, logit)
		lead := hi.LogOdds - lo.LogOdds
		earlier := bits.Reverse64(hi.Assignment^first) < bits.Reverse64(lo.Assignment^first)
		if lead > rounding || lead >= -rounding && earlier {
			lo = hi
		}
		lo.Tied, lo.tested = lo.Tied || math.Abs(lead) <= tolerance, lo.tested|bit
		modes = append(modes, lo)
	}
	mode := modes[c.laidOut.Roots[0]]
	mode.Tied = mode.Tied || even&^mode.tested != 0
	return mode
}

// Share returns the probability of an assignment to n variables, given that it
// is in the first root, a set.
func (c *Circuit) Share(w *Workspace, n int, x uint64) float64 {
	c.Evaluate(w)
	share := math.Ldexp(1, c.scale)
	for v, p1 := range w.lanes[0][:n] {
		share *= [2]float64{1 - p1, p1}[x>>v&1]
	}
	return min(1, share/c.mean(w, 0, 0))
}
