package system

import "github.com/paramlearn/paramlearn/internal/list"

// A Belief is a probability distribution over a system's legal grammars.
type Belief interface {
	// Expect returns the mean of a score, exactly.
	Expect(*Score) float64
	// Prior fills in the probability of each [Slot]: with two values, that the parameter is 1.
	Prior(prior []float64)
	// Best returns the most probable grammar; ties go to the lowest label.
	Best() Grammar
}

// Held is the [Belief] of a learner that holds one legal grammar at a time.
type Held Grammar

// Expect implements [Belief].
func (h Held) Expect(score *Score) float64 { return score.At(Grammar(h)) }

// Prior implements [Belief].
func (h Held) Prior(prior []float64) {
	for i := range prior {
		prior[i] = float64(Grammar(h).Value(i))
	}
}

// Best implements [Belief].
func (h Held) Best() Grammar { return Grammar(h) }

// A Mixture is a [Belief] in a list of grammars.
type Mixture []Hypothesis

// A Hypothesis is a legal grammar and its probability.
type Hypothesis struct {
	Grammar     Grammar
	Probability float64
}

// Expect implements [Belief].
func (m Mixture) Expect(score *Score) float64 {
	return snap(list.Sum(m, func(h Hypothesis) float64 { return float64(h.Probability * score.At(h.Grammar)) }))
}

// Prior implements [Belief].
func (m Mixture) Prior(prior []float64) {
	for i := range prior {
		share := func(h Hypothesis) float64 { return float64(h.Probability * float64(h.Grammar.Value(i))) }
		prior[i] = snap(list.Sum(m, share))
	}
}

// Best implements [Belief]. It does not know the system, and so of a parameter's several values it takes the last
// in a tie; a [Chooser] takes the first.
func (m Mixture) Best() Grammar { return m.best(Grammar.Compare) }

func (m Mixture) best(compare func(g, other Grammar) int) Grammar {
	best := m[0]
	for _, h := range m[1:] {
		if h.Probability > best.Probability ||
			h.Probability == best.Probability && compare(h.Grammar, best.Grammar) < 0 {
			best = h
		}
	}
	return best.Grammar
}
