// Package kernel holds the arithmetic of the learners' inner loops. All of it
// gives the same bits on every processor, with or without vector instructions.
// Those are used where the processor has AVX2, unless the build tag purego is set.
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

// Dice draw parameters' values. Each parameter has a generator of its own
// (xoroshiro128+, by Blackman and Vigna), so that a vector of them can advance
// together.
//
// The slices of probabilities that its methods take must have room for 64.
type Dice struct{ s0, s1 [lanes]uint64 }

// Seed starts the generators of the first n parameters.
func (d *Dice) Seed(random *rand.Rand, n int) {
	for i := range n {
		d.s0[i], d.s1[i] = random.Uint64(), random.Uint64()|1
	}
}

// next returns a lane's next number in [0, 1), to 52 bits.
func (d *Dice) next(lane uint8) float64 {
	s0, s1 := d.s0[lane%lanes], d.s1[lane%lanes]
	x := s0 ^ s1
	d.s0[lane%lanes], d.s1[lane%lanes] = bits.RotateLeft64(s0, 24)^x^x<<16, bits.RotateLeft64(x, 37)
	return math.Float64frombits((s0+s1)>>12|0x3ff<<52) - 1
}

// Roll returns a word whose bit i is 1 with probability p[i].
func (d *Dice) Roll(p []float64) (rolled uint64) {
	for i, p1 := range p {
		rolled = rolled>>1 | math.Float64bits(d.next(uint8(i))-p1)&(1<<63)
	}
	return rolled >> (lanes - len(p))
}

// Reroll draws again the bits of rolled that are set in again.
func (d *Dice) Reroll(p []float64, rolled, again uint64) uint64 {
	for rolled &^= again; again != 0; again &= again - 1 {
		i := bits.TrailingZeros64(again)
		rolled |= math.Float64bits(d.next(uint8(i))-p[i]) >> 63 << (i % lanes)
	}
	return rolled
}

// RollMany fills rolls as that many calls of Roll would.
func (d *Dice) RollMany(p []float64, rolls []uint64) {
	if hasVectors && len(rolls) > 0 {
		rollVectors(d, (*[lanes]float64)(p[:lanes]), len(p), rolls)
		return
	}
	for i := range rolls {
		rolls[i] = d.Roll(p)
	}
}
