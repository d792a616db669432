package learn

import (
	"math/rand/v2"

	"github.com/paramlearn/paramlearn/internal/kernel"
	"github.com/paramlearn/paramlearn/system"
)

// A judge answers a learner's questions about single grammars, by look-up where
// the system is small enough.
type judge struct {
	system *system.System
	table  *system.TruthTable
}

func newJudge(sys *system.System) judge { return judge{sys, sys.TruthTable()} }

func (j *judge) has(g system.Grammar, d system.Datum) bool {
	if j.table != nil {
		return j.table.Has(g, d)
	}
	return j.system.Has(g, d)
}

func (j *judge) violations(g system.Grammar) system.Grammar {
	if j.table != nil {
		return system.Grammar(j.table.Violations[g])
	}
	return j.system.Violations(g)
}

// A sampler is a belief with one number a parameter, and the means to draw from it.
type sampler struct {
	judge
	belief *system.Product
	init   initial
	dice   kernel.Dice
	random *rand.Rand
}

// newSampler leaves out the cost of a truth table unless the learner draws.
func newSampler(sys *system.System, init initial, draws bool) (sampler, error) {
	s := sampler{judge: judge{system: sys}, belief: sys.NewProduct(), init: init}
	if draws {
		s.judge = newJudge(sys)
	}
	return s, init.check(sys)
}

func (s *sampler) Reset(random *rand.Rand) {
	s.random = random
	s.init.fill(s.belief.P, random)
	s.dice.Seed(random, len(s.belief.P))
}

func (s *sampler) Belief() system.Belief { return s.belief }

// roll draws a grammar from the plain product, legal or not.
func (s *sampler) roll() system.Grammar { return system.Grammar(s.dice.Roll(s.belief.P)) }

// draw returns a legal grammar with its probability under the belief. Rolling
// the offending parameters again is quick, but a belief can drift to where
// that would take billions of tries.
func (s *sampler) draw() system.Grammar {
	g := s.roll()
	for range kernel.Rerolls {
		again := s.violations(g)
		if again == 0 {
			return g
		}
		g = g&^again | s.roll()&again
	}
	if s.violations(g) == 0 {
		return g
	}
	return s.belief.Draw(s.random)
}
