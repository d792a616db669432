package fitreport

import (
	"fmt"
	"slices"

	"github.com/paramlearn/paramlearn/internal/tabular"
	"github.com/paramlearn/paramlearn/tableau"
)

// Notes are what a user should know before trusting the results, each said once.
func (rs Results) Notes() []string {
	var notes []string
	for _, c := range []struct {
		applies func(Result) bool
		text    string
	}{
		{func(r Result) bool { return r.Repeats() > 0 },
			"an input lists the same output and violations more than once. As in maxent.ot, each row is a candidate, so the copies split the probability and lower the log likelihood. If they are trials or speakers, add --merge-repeats."},
		{Result.onlyRewards,
			"no violation count is above 0. Negative counts are rewards here; if they stand for violations, remove the minus signs."},
		{func(r Result) bool { return r.Stop == tableau.StopLimit },
			"the fit did not converge; raise --iterations, or add a prior with --sigma."},
		{func(r Result) bool {
			return r.Starts > 1 && r.Reached == 1 && r.Stop != tableau.StopUpdates && !r.perfect()
		},
			"only one start reached the best fit, so a better one may exist; raise --starts."},
		{func(r Result) bool { return r.Options != nil && !r.hasPrior() && r.perfect() },
			"the fit is perfect, and larger weights would fit as well, so their size means little; --sigma makes it definite."},
	} {
		switch files := slices.DeleteFunc(slices.Clone(rs), func(r Result) bool { return !c.applies(r) }); len(files) {
		case 0:
		case 1:
			notes = append(notes, tabular.Printable(files[0].File)+": "+c.text)
		default:
			notes = append(notes, fmt.Sprintf("%s and %s: %s", tabular.Printable(files[0].File), count(len(files)-1, "other file"), c.text))
		}
	}
	for _, r := range rs {
		if idle := r.idle(); idle != nil && r.Options != nil && !r.hasPrior() {
			return append(notes, fmt.Sprintf("%s: the data say nothing of %q, on which all rivals tie; such a weight stays where it started.", tabular.Printable(r.File), idle))
		}
	}
	return notes
}

// idle lists the constraints that tell no structures of an observed input apart.
func (r Result) idle() (names []string) {
	for c, name := range r.Constraints {
		if !slices.ContainsFunc(r.Inputs, func(in tableau.Input) bool { return differ(in, c) && in.Total() > 0 }) {
			names = append(names, name)
		}
	}
	return names
}

func differ(in tableau.Input, constraint int) bool {
	first := in.Outputs[0].Structures[0].Violations[constraint]
	return slices.ContainsFunc(in.Outputs, func(out tableau.Output) bool {
		return slices.ContainsFunc(out.Structures, func(s tableau.Structure) bool { return s.Violations[constraint] != first })
	})
}

func (r Result) perfect() bool { return r.Categorical && r.MinP > 1-1e-5 }

func (r Result) onlyRewards() bool {
	rewards := false
	for o := range r.outcomes {
		for _, s := range o.Structures {
			if slices.Max(s.Violations) > 0 {
				return false
			}
			rewards = rewards || slices.Min(s.Violations) < 0
		}
	}
	return rewards
}
