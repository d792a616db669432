package learn

import "github.com/paramlearn/paramlearn/system"

// vl is the reward-only variational learner (Sakas, Yang & Berwick 2017): an
// [npl] that ignores its failures.
//
//	p ← p + rate·(g − p)   if the drawn grammar g has the datum
type vl struct {
	rate float64
	init initial
}

func (*vl) Name() string  { return "vl" }
func (*vl) about() string { return "reward-only variational learner (Sakas, Yang & Berwick 2017)" }

func (a *vl) settings() []setting {
	return []setting{rateSetting(&a.rate, "0.05", 1), a.init.setting()}
}

func (a *vl) New(sys *system.System) (Learner, error) {
	return (&npl{rate: a.rate, batch: 1, init: a.init}).newLearner(sys, 0)
}
