package experiment

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/paramlearn/paramlearn/system"
)

// rounding is how far the arithmetic of a sound belief may stray.
const rounding = 1e-9

func isProbability(p float64) bool { return p >= 0 && p <= 1+rounding }

func mixtureOf(belief system.Belief) (system.Mixture, bool) {
	if pointer, ok := belief.(*system.Mixture); ok {
		return *pointer, true
	}
	mixture, ok := belief.(system.Mixture)
	return mixture, ok
}

func isHeld(belief system.Belief) bool {
	switch belief.(type) {
	case system.Held, *system.Held:
		return true
	}
	return false
}

// checkMixture finds the faults of a mixture that its measures would not show.
func checkMixture(sys *system.System, belief system.Belief) error {
	mixture, ok := mixtureOf(belief)
	if !ok {
		return nil
	}
	total := 0.0
	for _, h := range mixture {
		if h.Probability != 0 && (h.Probability < 0 || !sys.IsLegal(h.Grammar)) {
			return fmt.Errorf("its mixture gives %g to %s; it may hold only legal grammars, with probabilities",
				h.Probability, fullLabel(sys, h.Grammar))
		}
		total += h.Probability
	}
	if math.Abs(total-1) > rounding {
		return fmt.Errorf("the probabilities of its mixture add up to %g, not 1", total)
	}
	return nil
}

func checkLegal(sys *system.System, last system.Grammar) error {
	if !sys.IsLegal(last) {
		return fmt.Errorf("it ended with %s, which is not a legal grammar", fullLabel(sys, last))
	}
	return nil
}

// fullLabel is a grammar's label, with any digits that it has beyond the last parameter.
func fullLabel(sys *system.System, g system.Grammar) string {
	if !sys.Key().TwoValued() {
		return fmt.Sprintf("%s (bits %b)", sys.Label(g), uint64(g))
	}
	return g.Label(max(len(sys.Parameters()), bits.Len64(uint64(g))))
}

// isSettled reports whether every parameter is within a distance of 0 or 1. A
// learner that holds one grammar is always certain, but one failure from
// changing its mind, so it never settles.
func isSettled(belief system.Belief, prior []float64, within float64) bool {
	sure := func(within float64) bool {
		return !slices.ContainsFunc(prior, func(p float64) bool { return p > within && p < 1-within })
	}
	switch belief.(type) {
	case *system.Product, system.Mixture, *system.Mixture:
		return sure(within)
	default:
		return sure(within) && !sure(0)
	}
}
