package learn

import (
	"fmt"
	"slices"

	"github.com/paramlearn/paramlearn/system"
)

// ManyValued is an Algorithm that is right for parameters with more than two values. It reads and changes grammars
// through [system.System.Value] and [system.System.With], and probabilities by [system.Slot]. Any other is refused
// on a system with such a parameter, where it would go wrong in silence.
type ManyValued interface {
	Algorithm
	// ManyValued does nothing: it is the promise.
	ManyValued()
}

// New is a.New, for an algorithm that can take on the system's parameters.
func New(a Algorithm, sys *system.System) (Learner, error) {
	key := sys.Key()
	i := slices.IndexFunc(key, func(p system.Parameter) bool { return len(p.Words) > 2 })
	if _, able := a.(ManyValued); !able && i >= 0 {
		return nil, fmt.Errorf("it knows only parameters with two values, and %s has %d; "+
			"use another learner, or make this one a learn.ManyValued", key[i].Name, len(key[i].Words))
	}
	return a.New(sys)
}

// All the built-in algorithms are [ManyValued].

func (NPL) ManyValued()    {}
func (EDL) ManyValued()    {}
func (MaxEnt) ManyValued() {}
func (VL) ManyValued()     {}
func (TLA) ManyValued()    {}
func (Guess) ManyValued()  {}
func (Bayes) ManyValued()  {}

// A span is the range of a parameter's slots.
type span struct{ first, end int }

func (s span) of(bySlot []float64) []float64 { return bySlot[s.first:s.end] }

// makeDistribution scales the weights of a parameter's several values to add up to 1, within the bounds.
func makeDistribution(p []float64) {
	total := 0.0
	for _, weight := range p {
		total += weight
	}
	for v := range p {
		p[v] /= total
	}
	system.ClampValues(p)
}
