package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/paramlearn/paramlearn/internal/page"
	"github.com/paramlearn/paramlearn/internal/prose"
)

// A tally sums some runs on one target.
type tally struct {
	target                    string
	runs, correct, identified int
	identifiedAt              int // over the runs that identified it
	accuracy, pLanguage       float64
	mistake                   string // the commonest wrong grammar
}

func (t *tally) mean(sum float64) float64 { return sum / float64(t.runs) }

func (t *tally) meanIdentifiedAt() float64 { return float64(t.identifiedAt) / float64(t.identified) }

// byHardness puts first the target least often identified, then the slowest,
// then the one with the lowest p_language.
func byHardness(a, b *tally) int {
	return cmp.Or(
		cmp.Compare(a.mean(float64(a.identified)), b.mean(float64(b.identified))),
		cmp.Compare(b.meanIdentifiedAt(), a.meanIdentifiedAt()),
		cmp.Compare(a.mean(a.pLanguage), b.mean(b.pLanguage)),
		cmp.Compare(a.target, b.target))
}

// A targetList keeps a series' hardest targets. A target's runs come together.
type targetList struct {
	tallies []*tally
	count   int
	learned map[string]int // on the last target, the grammars not known to be correct
}

// mostTargetRows are kept, over all series.
const mostTargetRows = 50_000

func (l *targetList) current(target string, keep int) *tally {
	if l.count == 0 || l.tallies[len(l.tallies)-1].target != target {
		l.closeTarget()
		if len(l.tallies) >= 2*keep {
			l.trim(keep)
		}
		l.tallies, l.learned = append(l.tallies, &tally{target: strings.Clone(target)}), nil
		l.count++
	}
	return l.tallies[len(l.tallies)-1]
}

func (l *targetList) countLearned(grammar string) {
	if l.learned == nil {
		l.learned = map[string]int{}
	}
	l.learned[strings.Clone(grammar)]++
}

// commonest lists the grammars counted, the most frequent first.
func (l *targetList) commonest() []string {
	return slices.SortedFunc(maps.Keys(l.learned), func(a, b string) int {
		return cmp.Or(l.learned[b]-l.learned[a], cmp.Compare(a, b))
	})
}

func (l *targetList) closeTarget() {
	if len(l.learned) > 0 {
		l.tallies[len(l.tallies)-1].mistake = l.commonest()[0]
	}
}

func (l *targetList) trim(keep int) {
	slices.SortFunc(l.tallies, byHardness)
	l.tallies = l.tallies[:min(keep, len(l.tallies))]
}

func (l *targetList) finish(keep int) {
	l.closeTarget()
	l.trim(keep)
}

// hardestTargets pools some series, and returns a figure's worth of targets.
func hardestTargets(pooled []*series) (targets []string) {
	sums := map[string]*tally{}
	for _, s := range pooled {
		for _, t := range s.targets.tallies {
			sum := cmp.Or(sums[t.target], &tally{target: t.target})
			sum.runs += t.runs
			sum.identified += t.identified
			sum.identifiedAt += t.identifiedAt
			sum.pLanguage += t.pLanguage
			sums[t.target] = sum
		}
	}
	for _, t := range slices.SortedFunc(maps.Values(sums), byHardness)[:min(len(sums), mostPanels)] {
		targets = append(targets, t.target)
	}
	return targets
}

func (r *results) targetsSection() page.Section {
	section := page.Section{Title: "Hardest targets"}
	if !r.targeted || r.targets < 2 {
		return section
	}
	caption := "Hardest first: least often identified, then slowest. The time is the mean over the runs that identified the target; " +
		"p_language and accuracy are means at the end."
	if r.targets > r.targetsKept {
		caption += fmt.Sprintf(" Each row of the summary has its %s hardest targets here; runs.csv has all %s.", prose.Count(r.targetsKept), prose.Count(r.targets))
	}
	table := r.newTable(caption, []string{"target", "commonest mistake"}, "runs", "correct", "identified", "mean identified at", "p_language", "accuracy")
	type entry struct {
		*tally
		series *series
	}
	var entries []entry
	for _, s := range r.series {
		for _, t := range s.targets.tallies[:min(len(s.targets.tallies), r.targetsKept)] {
			entries = append(entries, entry{t, s})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return byHardness(a.tally, b.tally) })
	for _, e := range entries {
		table.Rows = append(table.Rows, r.row(e.series, e.target, e.mistake, prose.Count(e.runs),
			prose.Share(e.mean(float64(e.correct))), prose.Share(e.mean(float64(e.identified))),
			prose.Count(e.meanIdentifiedAt()), prose.Share(e.mean(e.pLanguage)), prose.Share(e.mean(e.accuracy))))
	}
	section.Blocks = []page.Block{table, r.targetsFigure()}
	return section
}

// learnedSection stands in for the outcomes where there is no target.
func (r *results) learnedSection() page.Section {
	const mostGrammars = 20
	section := page.Section{Title: "Grammars learned"}
	if r.targeted {
		return section
	}
	table := r.newTable(fmt.Sprintf("The most probable grammar at the end of a run: up to %d for each learner. The digits are %s.",
		mostGrammars, strings.Join(r.parameters, ", ")), []string{"grammar"}, "runs", "share")
	for _, s := range r.series {
		grammars := s.targets.commonest()
		for _, grammar := range grammars[:min(len(grammars), mostGrammars)] {
			runs := s.targets.learned[grammar]
			table.Rows = append(table.Rows, r.row(s, grammar, prose.Count(runs), prose.Share(float64(runs)/float64(s.runs))))
		}
	}
	section.Blocks = []page.Block{table}
	return section
}
