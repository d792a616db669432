package learn

import (
	"github.com/paramlearn/paramlearn/internal/kernel"
	"github.com/paramlearn/paramlearn/internal/list"
	"github.com/paramlearn/paramlearn/system"
)

// A team is learners whose credit comes from one pass over a datum's circuit.
type team struct {
	members, awake []exact
	panel          system.Panel
	twins          twins
}

// An exact learner updates by the exact credit of every datum.
type exact struct {
	*judge
	update func()
	twin   kernel.Weights // its rate, and for MaxEnt its weights
	place  int            // in the group
}

func exactOf(l Learner) (e exact, is bool) {
	switch l := l.(type) {
	case *edlLearner:
		return exact{&l.judge, l.update, kernel.Weights{Rate: l.rate}, 0}, l.estimator == nil
	case *maxentLearner:
		twin := kernel.Weights{Rate: l.Rate, W0: &l.w0, W1: &l.w1}
		return exact{&l.judge, l.update, twin, 0}, l.estimator == nil && !l.ErrorDriven
	}
	return e, false
}

func (t *team) seat(learners []exact) {
	t.awake = learners
	if len(learners) == 0 {
		return
	}
	t.panel.Seat(list.Map(learners, func(e exact) *system.Product { return e.belief })...)
	t.twins.seat(learners)
}

func (t *team) learn(data []system.Datum) error {
	if len(t.awake) == 0 {
		return nil
	}
	if t.twins.usable {
		return t.twins.learn(t.awake, data)
	}
	for _, d := range data {
		if err := t.panel.Weigh(t.awake[0].likelihood, d); err != nil {
			return err
		}
		for seat := range t.awake {
			e := &t.awake[seat]
			e.credit = t.panel.Credit(seat, e.likelihood)
			e.countImpossible(d)
			e.update()
		}
	}
	return nil
}
