package main

import (
	"context"
	_ "embed"
	"math/rand/v2"
	"slices"

	"github.com/paramlearn/paramlearn/experiment"
	"github.com/paramlearn/paramlearn/internal/list"
	"github.com/paramlearn/paramlearn/internal/prose"
	"github.com/paramlearn/paramlearn/learn"
	"github.com/paramlearn/paramlearn/learn/script"
	"github.com/paramlearn/paramlearn/system"
)

//go:embed counters.star
var counters []byte

// scripts runs the learners that are scripts, on clean input and on the hardest, and then the NPL's counters.
func (s *study) scripts() (err error) {
	plans := map[string]*experiment.Plan{}
	for _, name := range []string{"cues-grid", "cues", "calls-grid", "calls", "hard"} {
		if plans[name], err = s.plan(name); err != nil {
			return err
		}
	}
	columns := []string{
		"targets", "correct", "identified", "in a superset", "in a subset", "undecided", "identified at",
	}
	s.table(columns...)
	if err := s.atTheirBest(plans, ""); err != nil {
		return err
	}

	s.table(columns...)
	if err := s.report("hard", plans["hard"]); err != nil {
		return err
	}
	hard := plans["hard"].Conditions[0]
	for _, kind := range scriptKinds {
		for _, c := range []*experiment.Condition{&plans[kind].Conditions[0], &plans[kind+"-grid"].Conditions[0]} {
			c.Zipf, c.Noise = hard.Zipf, hard.Noise
		}
	}
	if err := s.atTheirBest(plans, "-hard"); err != nil {
		return err
	}
	return s.counters()
}

// Scripts that are called for each datum are much slower than those of cues, and so have smaller samples.
var scriptKinds = []string{"cues", "calls"}

// atTheirBest chooses each script's settings on its grid, and then reports them on other runs.
func (s *study) atTheirBest(plans map[string]*experiment.Plan, suffix string) error {
	for _, kind := range scriptKinds {
		grid, err := s.run(kind+"-grid"+suffix, plans[kind+"-grid"])
		if err != nil {
			return err
		}
		plan := *plans[kind]
		plan.Learners = slices.Concat(plan.Learners, list.Map(grid.families(), grid.best))
		if err := s.report(kind+suffix, &plan); err != nil {
			return err
		}
	}
	return nil
}

func (s *study) report(name string, plan *experiment.Plan) error {
	t, err := s.run(name, plan)
	if err != nil {
		return err
	}
	for i, l := range t.Learners {
		r := t.tally(0, i)
		share := func(outcome system.Relation) string {
			return prose.Hundredths(float64(r.Outcomes[outcome]) / float64(r.Runs))
		}
		s.row(l.Label, count(float64(r.Runs)), percent(r.Correct()), percent(r.Identified()),
			share(system.Superset), share(system.Subset), share(system.Undecided), count(r.MedianIdentifiedAt()))
	}
	return nil
}

// counters shows why Yang's counter harms the NPL.
func (s *study) counters() error {
	source, err := script.Parse(context.Background(), "counters.star", counters)
	if err != nil {
		return err
	}
	spec, err := learn.ParseSpec(source, "counters.star:rate=0.7:batch=5")
	if err != nil {
		return err
	}
	t, err := s.runFile("counters", experiment.Learner{Label: spec.String(), Algorithm: spec.Algorithm()})
	if err != nil {
		return err
	}
	s.table("converged", "correct", "first draws that parse", "early updates that reward")
	for i, l := range t.Learners {
		parses, rewards := missing, missing
		if npl, ok := l.Algorithm.(*learn.NPL); ok {
			if parses, rewards, err = earlyRewards(t.Plan, npl); err != nil {
				return err
			}
		}
		s.row(l.Label, percent(t.tally(0, i).Converged()), percent(t.tally(0, i).Correct()), parses, rewards)
	}
	return nil
}

// earlyRewards follows the NPL's counter through the first sentences of some runs on each target.
func earlyRewards(plan *experiment.Plan, npl *learn.NPL) (parses, rewards string, err error) {
	const runs, early = 20, 100
	l, err := npl.New(plan.System)
	if err != nil {
		return "", "", err
	}
	var parsed, rewarded, updated float64
	random := rand.New(rand.NewPCG(plan.Conditions[0].Seed, 0))
	for _, target := range plan.Targets {
		language := plan.System.Language(target)
		for range runs {
			l.Reset(random)
			for heard, counter := 0, 0; heard < early; heard++ {
				d := language[random.IntN(len(language))]
				if err := l.Learn([]system.Datum{d}); err != nil {
					return "", "", err
				}
				step := -1
				if g, _ := l.(learn.Sampling).Drawn(); plan.System.Has(g, d) {
					step = 1
				}
				if heard == 0 {
					parsed += float64(max(step, 0))
				}
				counter += step
				if counter == step*npl.Batch {
					counter, updated, rewarded = 0, updated+1, rewarded+float64(max(step, 0))
				}
			}
		}
	}
	return prose.Hundredths(parsed / float64(runs*len(plan.Targets))), prose.Hundredths(rewarded / updated), nil
}
