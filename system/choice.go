package system

import (
	"math"

	"github.com/paramlearn/paramlearn/internal/diagram"
)

// Tie is the relative difference within which two probabilities count as equal.
const Tie = 1e-9

// A Choice is the most probable grammar of a belief.
type Choice struct {
	Grammar     Grammar
	Probability float64
	// Tied says that another grammar is as probable, and Undecided that such a
	// one has another language.
	Tied, Undecided bool
}

// A Chooser finds the choices of beliefs, for one goroutine.
type Chooser struct {
	system *System
	// Runs mostly end alike, so it keeps the grammars whose language is not that of the last one chosen.
	last   Grammar
	rivals *diagram.Circuit

	odds      diagram.Chances
	workspace diagram.Workspace // over odds
}

// NewChooser returns a Chooser for beliefs about the system.
func (s *System) NewChooser() *Chooser {
	c := &Chooser{system: s}
	c.workspace.Use(&c.odds)
	return c
}

// Choose returns a belief's choice. A belief of a type from another package is
// taken at its word that there is no tie, and its Probability is NaN.
func (c *Chooser) Choose(belief Belief) (Choice, error) {
	switch b := belief.(type) {
	case Held, *Held:
		return Choice{Grammar: b.Best(), Probability: 1}, nil
	case *Product:
		return c.ofProduct(b)
	case *Mixture:
		return c.ofMixture(*b), nil
	case Mixture:
		return c.ofMixture(b), nil
	}
	return Choice{Grammar: belief.Best(), Probability: math.NaN()}, nil
}

func (c *Chooser) ofMixture(m Mixture) Choice {
	tied := m.Likeliest()
	choice := Choice{Grammar: tied.lowest(c.system.Compare), Tied: len(tied) > 1}
	for _, h := range tied {
		choice.Probability = max(choice.Probability, h.Probability)
		if !choice.Undecided && h.Grammar != choice.Grammar {
			choice.Undecided = c.system.Relate(h.Grammar, choice.Grammar) != Equivalent
		}
	}
	return choice
}

func (c *Chooser) ofProduct(b *Product) (Choice, error) {
	legal := c.system.choosing
	c.odds = c.system.odds(b.P)
	best := b.likeliest(legal)
	choice := Choice{Grammar: Grammar(best.Assignment), Tied: best.Tied}
	choice.Probability = legal.Share(&c.workspace, len(b.P), best.Assignment)
	if !choice.Tied {
		return choice, nil
	}
	if c.rivals == nil || c.last != choice.Grammar {
		equivalents, err := c.system.Equivalents(choice.Grammar)
		if err != nil {
			return choice, err
		}
		others, err := c.system.legal.Without(equivalents)
		if err != nil {
			return choice, err
		}
		c.last, c.rivals = choice.Grammar, others.circuit()
	}
	choice.Undecided = b.likeliest(c.rivals).LogOdds >= best.LogOdds-Tie
	return choice, nil
}
