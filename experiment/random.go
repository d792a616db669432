package experiment

import (
	"math/bits"

	"github.com/paramlearn/paramlearn/system"
)

// A purpose keeps a run's random streams apart, so that turning on noise, say,
// changes nothing but the data that it replaces.
type purpose uint64

const (
	forLearner purpose = iota
	forWithholding
	forRanking
	forDrawing
	forMixing
	forNoise
	forParents
	forTies
)

// A runKey is all that a run's randomness depends on.
type runKey struct {
	seed   uint64
	target system.Grammar
	run    int
}

// A stream is the generator SplitMix64 (Steele, Lea & Flood 2014), which costs
// a third of the standard library's.
type stream uint64

// SplitMix64's constants. As variables they are read from memory, and do not take arithmetic's turn to be made anew.
var golden, firstMix, secondMix uint64 = 0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9, 0x94d049bb133111eb

func (k runKey) stream(p purpose) stream {
	return stream(scramble(scramble(scramble(k.seed+golden)+uint64(k.target)) + uint64(k.run)<<8 + uint64(p)))
}

// Uint64 makes a stream a source for math/rand/v2.
func (s *stream) Uint64() uint64 {
	*s += stream(golden)
	return scramble(uint64(*s))
}

// scramble is a one-to-one map that gives similar numbers unrelated values.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * firstMix
	x = (x ^ x>>27) * secondMix
	return x ^ x>>31
}

// below scales a random word to [0, n), with a bias of under n/2^64.
func below(word uint64, n int) int {
	hi, _ := bits.Mul64(word, uint64(n))
	return int(hi)
}

// A chance is a probability that a random word can be tested against.
type chance uint64

func chanceOf(p float64) chance { return chance(p * (1 << 63)) }

// hits returns 1 for that share of all words, and 0 for the rest.
func (c chance) hits(word uint64) int { return int((word>>1 - uint64(c)) >> 63) }

// shuffle puts a uniform sample of the items, in random order, in the first n places.
func shuffle[T any](s *stream, items []T, n int) {
	for i := range n {
		j := i + below(s.Uint64(), len(items)-i)
		items[i], items[j] = items[j], items[i]
	}
}

// An urn draws data in proportion to their weights, in constant time, by
// Walker's alias method.
type urn struct {
	slots        slots
	light, heavy []int // scratch
	shares       []float64
}

type slots []slot

// A slot holds its own datum with some chance, and otherwise a heavier one.
type slot struct {
	own  chance
	data [2]system.Datum // the other, then its own
}

// fill replaces the urn's contents. With no weight above 0, it is left empty.
func (u *urn) fill(data []system.Datum, weights []float64) {
	u.slots, u.light, u.heavy, u.shares = u.slots[:0], u.light[:0], u.heavy[:0], u.shares[:0]
	total := 0.0
	for i, weight := range weights {
		if weight > 0 {
			u.slots, u.shares = append(u.slots, slot{0, [2]system.Datum{data[i], data[i]}}), append(u.shares, weight)
			total += weight
		}
	}
	place := func(i int) {
		if u.shares[i] < 1 {
			u.light = append(u.light, i)
		} else {
			u.heavy = append(u.heavy, i)
		}
	}
	for i := range u.shares {
		u.shares[i] = u.shares[i] / total * float64(len(u.shares))
		place(i)
	}
	for len(u.light) > 0 && len(u.heavy) > 0 {
		light, heavy := u.light[len(u.light)-1], u.heavy[len(u.heavy)-1]
		u.light, u.heavy = u.light[:len(u.light)-1], u.heavy[:len(u.heavy)-1]
		u.slots[light].own, u.slots[light].data[0] = chanceOf(u.shares[light]), u.slots[heavy].data[1]
		u.shares[heavy] -= 1 - u.shares[light]
		place(heavy)
	}
}

// draw takes the slot from a random word's high bits, and the coin from the rest.
func (slots slots) draw(word uint64) system.Datum {
	i, coin := bits.Mul64(word, uint64(len(slots)))
	s := &slots[i]
	return s.data[s.own.hits(coin)]
}
