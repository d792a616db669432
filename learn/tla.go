package learn

import "github.com/paramlearn/paramlearn/system"

// tla is the Triggering Learning Algorithm (Gibson & Wexler 1994). It holds one
// grammar. When that lacks a datum, it picks a parameter at random, and takes
// the grammar with that parameter flipped if it is legal and has the datum.
//
// Without the single value constraint it picks among all legal grammars, and
// without greediness the new grammar need not have the datum (Niyogi & Berwick
// 1996). Without either it is random search.
type tla struct {
	greedy, singleValue bool
	start               start
}

func (*tla) Name() string  { return "tla" }
func (*tla) about() string { return "Triggering Learning Algorithm (Gibson & Wexler 1994)" }

func (a *tla) settings() []setting {
	return []setting{
		switchSetting("greedy", &a.greedy, true), switchSetting("single_value", &a.singleValue, true), a.start.setting(),
	}
}

func (a *tla) New(sys *system.System) (Learner, error) {
	h, err := newHolder(sys, a.start)
	return &tlaLearner{holder: h, tla: a}, err
}

type tlaLearner struct {
	holder
	*tla
	candidate system.Grammar
	failed    bool
}

func (l *tlaLearner) Learn(data []system.Datum) error {
	for _, d := range data {
		g := system.Grammar(l.held)
		if l.failed = !l.has(g, d); !l.failed {
			continue
		}
		if l.singleValue {
			l.candidate = g.Flip(l.random.IntN(len(l.uniform.P)))
		} else {
			l.candidate = l.uniform.Draw(l.random)
		}
		if l.violations(l.candidate, l.candidate^g) == 0 && (!l.greedy || l.has(l.candidate, d)) {
			l.held = system.Held(l.candidate)
		}
	}
	return nil
}

func (l *tlaLearner) Drawn() (system.Grammar, bool) { return l.candidate, l.failed }
