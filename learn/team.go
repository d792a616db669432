package learn

import (
	"github.com/paramlearn/paramlearn/internal/kernel"
	"github.com/paramlearn/paramlearn/system"
)

// A team is one learner of any kind, or several whose credit comes from one pass over a datum's circuit.
type team struct {
	places []int // in the group
	seated []exact
	panel  system.Panel
	twins  twins
}

// An exact learner updates by the exact credit of every datum.
type exact struct {
	*sampler
	*judge
	update func()
	twin   kernel.Weights // its rate, and for MaxEnt its weights
}

func exactOf(l Learner) (e exact, is bool) {
	switch l := l.(type) {
	case *edlLearner:
		return exact{&l.sampler, &l.judge, l.update, kernel.Weights{Rate: l.rate}}, l.estimator == nil
	case *maxentLearner:
		twin := kernel.Weights{Rate: l.Rate, W0: &l.w0, W1: &l.w1}
		return exact{&l.sampler, &l.judge, l.update, twin}, l.estimator == nil && !l.ErrorDriven
	}
	return e, false
}

func (t *team) seat(learners []exact) {
	t.seated = learners
	if len(learners) == 0 {
		return
	}
	var beliefs []*system.Product
	for _, e := range learners {
		beliefs = append(beliefs, e.belief)
	}
	t.panel.Seat(beliefs...)
	t.twins.seat(learners)
}

func (t *team) learn(data []system.Datum) error {
	if t.twins.serve {
		return t.twins.learn(t.seated, data)
	}
	for _, d := range data {
		if err := t.panel.Weigh(t.seated[0].likelihood, d); err != nil {
			return err
		}
		for seat := range t.seated {
			e := &t.seated[seat]
			e.credit = t.panel.Credit(seat, e.likelihood)
			e.count(e.sampler, d)
			e.update()
		}
	}
	return nil
}
