package system

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/paramlearn/paramlearn/internal/diagram"
)

// A Mode says how likely a grammar makes a datum that it has.
type Mode uint8

const (
	// Generate gives 1 / the grammar's number of outputs for the input, which
	// favours the smaller of two languages that both fit.
	Generate Mode = iota
	// Parse gives 1, and so cannot tell a language from its supersets.
	Parse
)

func (m Mode) String() string { return [...]string{"generate", "parse"}[m] }

// A Likelihood gives the probability of each datum under each grammar. With
// noise ε it is (1 − ε)·L + ε / (the system's number of outputs for the input).
// It is safe for concurrent use.
type Likelihood struct {
	system    *System
	sizes     []diagram.Diagram // by input; nil under Parse
	noise     float64
	floors    []float64 // by input: the ε term
	contrasts lazyContrasts
}

// lazyContrasts holds each class's likelihood against legality, once a learner has heard it.
type lazyContrasts []atomic.Pointer[diagram.Contrast]

// Likelihood returns the system's likelihood in a mode, with noise from 0 to 1.
func (s *System) Likelihood(mode Mode, noise float64) (*Likelihood, error) {
	l := &Likelihood{system: s, noise: noise, contrasts: s.contrasts[mode]()}
	l.floors = make([]float64, len(s.inputLabels))
	for input := range l.floors {
		if first, end := s.DataOf(input); end > first {
			l.floors[input] = noise / float64(end-first)
		}
	}
	if mode == Generate {
		var err error
		if l.sizes, err = s.sizes(); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// Of returns the probability that a legal grammar gives a datum. The caller
// says whether the grammar has it, since it may know a quick way to tell.
func (l *Likelihood) Of(g Grammar, d Datum, has bool) float64 {
	input := l.system.inputOf[d]
	switch {
	case !has:
		return l.floors[input]
	case l.sizes == nil:
		return 1 - l.noise + l.floors[input]
	default:
		return (1-l.noise)/l.sizes[input].At(uint64(g)) + l.floors[input]
	}
}

// countOutputs returns, for each input, each legal grammar's number of outputs.
func (s *System) countOutputs() ([]diagram.Diagram, error) {
	counts := make([]float64, len(s.classes))
	for _, class := range s.classOf {
		counts[class]++
	}
	sizes := make([]diagram.Diagram, len(s.inputLabels))
	for first, stored := 0, 0; first < len(s.classes); {
		input, end := s.classes[first].input, first
		err := s.build(func(b *diagram.Builder) {
			var terms []diagram.Ref
			var support uint64
			for ; end < len(s.classes) && s.classes[end].input == input; end++ {
				support |= s.diagrams[s.classes[end].set].Support()
			}
			legal := s.legality.around(b, support)
			for class := first; class < end; class++ {
				terms = append(terms, b.Apply(diagram.Times, b.Import(s.diagrams[s.classes[class].set]), b.Constant(counts[class])))
			}
			sizes[input] = constantIfCan(b, b.Export(b.Apply(diagram.Times, b.Fold(diagram.Plus, terms), legal)))
		})
		if stored += len(sizes[input]); err == nil && stored > maxStoredNodes {
			err = diagram.ErrTooLarge
		}
		if err != nil {
			return nil, tooManySizes(err)
		}
		first = end
	}
	return sizes, nil
}

// constantIfCan simplifies a count that is the same wherever it is not 0, the
// only places where it is read.
func constantIfCan(b *diagram.Builder, size diagram.Diagram) diagram.Diagram {
	if values := slices.DeleteFunc(size.Values(), func(x float64) bool { return x == 0 }); len(values) == 1 {
		return b.Export(b.Constant(values[0]))
	}
	return size
}

func tooManySizes(err error) error {
	return fmt.Errorf("likelihood=generate needs every grammar's number of outputs, and %w; use --inputs shown, or likelihood=parse", err)
}

// compile stores and returns a datum's noiseless likelihood against legality.
func (l *Likelihood) compile(d Datum) (c *diagram.Contrast, err error) {
	s := l.system
	err = s.build(func(b *diagram.Builder) {
		set := s.diagrams[s.setOf[d]]
		support, likelihood := set.Support(), b.Import(set)
		if l.sizes != nil {
			size := l.sizes[s.inputOf[d]]
			support |= size.Support()
			likelihood = b.Apply(diagram.Over, likelihood, b.ImportGiven(size, s.forced[s.setOf[d]]))
		}
		legal := s.legality.around(b, support)
		c = b.Contrast(b.Apply(diagram.Times, likelihood, legal), legal)
	})
	if err != nil && l.sizes == nil {
		return nil, fmt.Errorf("the output %q depends on too many parameters: %w; use --inputs shown, or fewer constraints", s.Output(d), err)
	}
	if err != nil {
		return nil, tooManySizes(err)
	}
	l.contrasts[s.classOf[d]].Store(c)
	return c, nil
}
