// Package kernel holds the arithmetic of the learners' inner loops. All of it
// gives the same bits on every processor, with or without vector instructions.
//
// A product that feeds a sum is wrapped in float64(), which stops arm64 from
// fusing the two into one rounding.
package kernel

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// lanes is the most parameters that a kernel handles.
const lanes = 64

// Dice draw every parameter's value at once. Each parameter has a generator of
// its own (xoroshiro128+, by Blackman and Vigna), so that a vector of them can
// advance together.
type Dice struct{ s0, s1 [lanes]uint64 }

// Seed starts the generators of the first n parameters.
func (d *Dice) Seed(random *rand.Rand, n int) {
	for i := range n {
		d.s0[i], d.s1[i] = random.Uint64(), random.Uint64()|1
	}
}

// Roll returns a word whose bit i is 1 with probability p[i], to 52 bits.
func (d *Dice) Roll(p []float64) (rolled uint64) {
	for i := len(p) - 1; i >= 0; i-- {
		s0, s1 := d.s0[i%lanes], d.s1[i%lanes]
		uniform := math.Float64frombits((s0+s1)>>12|math.Float64bits(1)) - 1
		rolled = rolled<<1 | math.Float64bits(uniform-p[i])>>63
		s1 ^= s0
		d.s0[i%lanes], d.s1[i%lanes] = bits.RotateLeft64(s0, 24)^s1^s1<<16, bits.RotateLeft64(s1, 37)
	}
	return rolled
}

// Rerolls is how often a draw's illegal part is rolled again before a slower,
// surer way is used.
const Rerolls = 12
