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

// maxVariables is the most parameters that a kernel handles.
const maxVariables = 64

// Dice draw parameters' values. Each parameter has a generator of its own
// (xoroshiro128+, by Blackman and Vigna), so that a vector of them can advance
// together.
//
// The slices of probabilities that its methods take must have room for 64.
type Dice struct{ s0, s1 [maxVariables]uint64 }

// Seed starts the generators of the first n parameters.
func (d *Dice) Seed(random *rand.Rand, n int) {
	for i := range n {
		d.s0[i], d.s1[i] = random.Uint64(), random.Uint64()|1
	}
}

// Adding offset to a probability p and shifting its bits left by offsetShift
// gives (p − 1/2)·2^64 as a signed integer, to 51 bits.
const offset, offsetShift = 2.5, 13

// hit advances a lane's generator, and returns 1 with probability p and otherwise 0.
func hit(s0, s1 *uint64, p float64) (one uint64) {
	sum, x := *s0+*s1, *s0^*s1
	*s0, *s1 = bits.RotateLeft64(*s0, 24)^x^x<<16, bits.RotateLeft64(x, 37)
	if int64(sum) < int64(math.Float64bits(p+offset)<<offsetShift) {
		one = 1
	}
	return one
}

// Roll returns a word whose bit i is 1 with probability p[i], which must be
// strictly between 0 and 1.
func (d *Dice) Roll(p []float64) (rolled uint64) {
	if hasVectors && len(p) > maxTrialParameters {
		var rolls [1]uint64
		d.RollMany(p, rolls[:])
		return rolls[0]
	}
	s0, s1 := d.s0[:len(p)], d.s1[:len(p)]
	for i := len(p) - 1; i >= 0; i-- {
		rolled = 2*rolled + hit(&s0[i], &s1[i], p[i])
	}
	return rolled
}

// Reroll draws again the bits of rolled that are set in again.
func (d *Dice) Reroll(p []float64, rolled, again uint64) uint64 {
	for rolled &^= again; again != 0; again &= again - 1 {
		i := bits.TrailingZeros64(again) & (maxVariables - 1)
		rolled |= hit(&d.s0[i], &d.s1[i], p[i]) << i
	}
	return rolled
}

// RollMany fills rolls as that many calls of Roll would.
func (d *Dice) RollMany(p []float64, rolls []uint64) {
	if hasVectors && len(rolls) > 0 {
		rollVectors(d, (*[maxVariables]float64)(p[:maxVariables]), len(p), rolls)
		return
	}
	for i := range rolls {
		rolls[i] = d.Roll(p)
	}
}
