package learn

import (
	"math/bits"
	"math/rand/v2"

	"github.com/paramlearn/paramlearn/internal/kernel"
	"github.com/paramlearn/paramlearn/system"
)

// npl is the Naive Parameter Learner (Yang 2002; equation I of Prickett et al.
// 2019). It draws a grammar g and rewards or punishes all its values alike:
//
//	p ← p + rate·(g − p)         if g has the datum
//	p ← p + rate·((1 − g) − p)   if not
//
// With batch B (Yang's NPL+B), a counter goes up on success and down on
// failure, and only on reaching +B or −B is g rewarded or punished.
type npl struct {
	rate  float64
	batch int
	init  initial
}

func (*npl) Name() string  { return "npl" }
func (*npl) about() string { return "Naive Parameter Learner (Yang 2002)" }

func (a *npl) settings() []setting {
	return []setting{rateSetting(&a.rate, "0.05", 1), countSetting("batch", &a.batch, 1), a.init.setting()}
}

func (a *npl) New(sys *system.System) (Learner, error) { return a.newLearner(sys, -1) }

func (a *npl) newLearner(sys *system.System, onFailure int) (Learner, error) {
	s, err := newSampler(sys, a.init, true)
	l := &nplLearner{sampler: s, parameters: 1<<len(sys.Parameters()) - 1}
	l.Trials = kernel.Trials{Rate: a.rate, Batch: a.batch, OnFailure: onFailure, Least: system.Clamp(0), Most: system.Clamp(1)}
	if t := s.table; t != nil {
		l.Violations, l.Rows, l.RowStart = t.Violations, t.Rows, t.RowStart
	}
	return l, err
}

type nplLearner struct {
	sampler
	kernel.Trials
	// Sets of parameters: all, and those that a bound stopped on the way to the last goal.
	parameters, arrived, goal system.Grammar
}

func (l *nplLearner) Reset(random *rand.Rand) {
	l.sampler.Reset(random)
	l.Counter = 0
}

func (l *nplLearner) Learn(data []system.Datum) error {
	l.arrived = 0 // the belief may have changed since the last call
	if l.Vectored() {
		l.learnInVectors(data)
		return nil
	}
	for _, d := range data {
		l.try(l.draw(), d)
	}
	return nil
}

func (l *nplLearner) try(g system.Grammar, d system.Datum) {
	if l.Last = uint64(g); l.has(g, d) {
		l.Counter++
	} else {
		l.Counter += l.OnFailure
	}
	switch l.Counter {
	case l.Batch:
		l.moveToward(g)
	case -l.Batch:
		l.moveToward(^g)
	}
}

// moveToward skips the parameters that are already as near to g as they may
// come, which late in a run is most of them.
func (l *nplLearner) moveToward(g system.Grammar) {
	belief, rate, digits := l.belief.P, l.Rate, [2]float64{0, 1}
	arrived := l.arrived &^ (g ^ l.goal)
	for moving := uint64(l.parameters &^ arrived); moving != 0; moving &= moving - 1 {
		i := bits.TrailingZeros64(moving) & 63
		moved := belief[i] + float64(rate*(digits[g.Value(i)]-belief[i]))
		if belief[i] = system.Clamp(moved); belief[i] != moved {
			arrived |= 1 << i
		}
	}
	l.goal, l.arrived, l.Counter = g, arrived, 0
}

// learnInVectors gives the same results through the rule's vector twin, which
// leaves to try the data for which rolling found no legal grammar.
func (l *nplLearner) learnInVectors(data []system.Datum) {
	for {
		if data = data[kernel.Run(&l.Trials, l.dice, l.belief.P, data):]; len(data) == 0 {
			return
		}
		l.arrived = 0 // the twin does not keep it
		l.try(l.belief.Draw(l.random), data[0])
		data = data[1:]
	}
}

func (l *nplLearner) Drawn() (system.Grammar, bool) { return system.Grammar(l.Last), true }
