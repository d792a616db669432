package report

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"
)

// steps sums step functions of the update, each given by its changes. Targets
// can thus have different checkpoints, and one that ends early keeps its last
// value. Changes less than 1% apart in time are merged into the later one, which
// bounds memory and leaves the sum exact at every update that is kept.
type steps map[int]*step

type step struct {
	update int
	change float64
}

// bin rounds an update up to eight significant bits.
func bin(update int) int {
	unit := 1 << max(0, bits.Len(uint(update))-8)
	return (update + unit - 1) &^ (unit - 1)
}

func (s *steps) add(update int, change float64) {
	at := (*s)[bin(update)]
	if at == nil {
		if *s == nil {
			*s = steps{}
		}
		at = &step{}
		(*s)[bin(update)] = at
	}
	at.update, at.change = max(at.update, update), at.change+change
}

// totals returns the sum after each step, divided by n.
func (s steps) totals(n int) (updates, totals []float64) {
	total := 0.0
	for _, at := range slices.SortedFunc(maps.Values(s), func(a, b *step) int { return cmp.Compare(a.update, b.update) }) {
		total += at.change
		updates, totals = append(updates, float64(at.update)), append(totals, total/float64(n))
	}
	return updates, totals
}

// quantile is the update by which a share q of n events have happened, as R's
// type 2. It is NaN unless more than that ever do.
func (s steps) quantile(q float64, n int) float64 {
	updates, shares := s.totals(n)
	if i := slices.IndexFunc(shares, func(share float64) bool { return share > q }); i >= 0 {
		if i > 0 && shares[i-1] == q {
			return (updates[i-1] + updates[i]) / 2
		}
		return updates[i]
	}
	return math.NaN()
}

// A curve sums curves that are read one after another, point by point.
type curve struct {
	steps
	last float64
}

// restart begins the next curve.
func (c *curve) restart() { c.last = 0 }

// reach adds a point, unless its value is missing.
func (c *curve) reach(update int, value float64) {
	if !math.IsNaN(value) {
		c.add(update, value-c.last)
		c.last = value
	}
}
