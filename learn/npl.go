package learn

import (
	"math/rand/v2"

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
	return &nplLearner{sampler: s, rate: a.rate, batch: a.batch, onFailure: onFailure}, err
}

type nplLearner struct {
	sampler
	rate             float64
	batch, onFailure int
	counter          int
	drawn            system.Grammar
}

func (l *nplLearner) Reset(random *rand.Rand) {
	l.sampler.Reset(random)
	l.counter = 0
}

func (l *nplLearner) Learn(data []system.Datum) error {
	for _, d := range data {
		l.try(l.draw(), d)
	}
	return nil
}

func (l *nplLearner) try(g system.Grammar, d system.Datum) {
	if l.drawn = g; l.has(g, d) {
		l.counter++
	} else {
		l.counter += l.onFailure
	}
	switch l.counter {
	case l.batch:
		l.moveToward(g)
	case -l.batch:
		l.moveToward(^g)
	}
}

func (l *nplLearner) moveToward(g system.Grammar) {
	belief, rate := l.belief.P, l.rate
	for i, p := range belief {
		belief[i] = system.Clamp(p + float64(rate*(float64(g.Value(0))-p)))
		g >>= 1
	}
	l.counter = 0
}

func (l *nplLearner) Drawn() (system.Grammar, bool) { return l.drawn, true }
