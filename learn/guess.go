package learn

import "github.com/paramlearn/paramlearn/system"

// guess is the table form of Fodor's (1998) guessing Structural Triggers
// Learner. It holds one grammar. When that lacks a datum, it adopts one drawn
// uniformly from the legal grammars that have it.
type guess struct{ start start }

func (*guess) Name() string          { return "guess" }
func (*guess) about() string         { return "guessing Structural Triggers Learner (Fodor 1998)" }
func (a *guess) settings() []setting { return []setting{a.start.setting()} }

func (a *guess) New(sys *system.System) (Learner, error) {
	h, err := newHolder(sys, a.start)
	return &guessLearner{holder: h}, err
}

type guessLearner struct {
	holder
	failed bool
}

func (l *guessLearner) Learn(data []system.Datum) error {
	for _, d := range data {
		if l.failed = !l.has(system.Grammar(l.held), d); l.failed {
			l.held = system.Held(l.uniform.DrawWith(d, l.random))
		}
	}
	return nil
}

func (l *guessLearner) Drawn() (system.Grammar, bool) { return system.Grammar(l.held), l.failed }
