package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/paramlearn/paramlearn/experiment"
	"github.com/paramlearn/paramlearn/internal/app/document"
	"github.com/paramlearn/paramlearn/internal/app/study"
	"github.com/paramlearn/paramlearn/internal/prose"
	"github.com/paramlearn/paramlearn/internal/tabular"
	"github.com/paramlearn/paramlearn/system"
)

// Summary is the short account of a study, from the tallies of its runs.
func Summary(st *study.Study, summary *experiment.Summary) document.Document {
	r := &results{Layout: st.Plan.Layout(), settings: st.Settings}
	for i := range summary.Rows {
		r.add(summary.Rows[i].Row()).outcomes = summary.Rows[i].Outcomes
	}
	d := document.Document{Title: r.title(), Lead: WhatIsRun(st), Data: []document.Data{{Write: summary.WriteCSV}}}
	d.Add("", r.parameterBlocks()...)
	d.Add("", r.summaryBlocks()...)
	d.Add("", r.commonMistakes(st.System, summary)...)
	return d
}

// commonMistakes tell the one that each row made most, if it made any twice on a target.
func (r *results) commonMistakes(sys *system.System, summary *experiment.Summary) []document.Block {
	table := r.newTable("", "target", "runs", "mistake")
	for i, s := range r.series {
		if m := summary.Rows[i].CommonestMistake(); m.Runs > 1 {
			table.Add(slices.Concat(r.cells(s, []string{sys.Named(m.Target)}, outOf(m.Runs, r.settings.Runs)),
				tabular.Texts(sys.Contrast(m.Learned, m.Target)))...)
		}
	}
	if table.Rows == nil {
		return nil
	}
	return []document.Block{document.Text("A mistake that the learner made most often on one target:"), table}
}

// WhatIsRun is two lines about a study's plan.
func WhatIsRun(st *study.Study) string {
	p := st.Plan
	on := "each of " + prose.Counted(len(p.Targets), "target")
	switch len(p.Targets) {
	case 0:
		on = "a corpus of " + prose.Counted(len(p.Corpus.Data), "distinct datum")
	case 1:
		on = "the target " + p.System.Named(p.Targets[0])
	}
	return fmt.Sprintf("%s (%s): %s of %s on %s.\nSettings: %s.", st.SystemName(),
		prose.Counted(len(p.System.Parameters()), "parameter"), prose.Counted(p.Runs, "run"), length(st.Settings), on,
		strings.Join(details(st), ", ")) + strings.Join(append([]string{""}, st.Settings.Stages()...), "\n")
}

// length is that of a run.
func length(s *study.Settings) string {
	unit, n := "update", s.Conditions[0].Updates
	if s.Given("epochs") {
		unit, n = "epoch", s.Conditions[0].Epochs
	}
	if lengths := s.Values(unit + "s"); len(lengths) > 1 {
		return strings.Join(lengths, " or ") + " " + unit + "s"
	}
	return prose.Counted(n, unit)
}

// inEffect lists the settings that shape what is heard and how it is judged, unless they are off.
func inEffect(s *study.Settings) (details []string) {
	for name := range strings.FieldsSeq("only withhold zipf mix noise settle criterion threshold seed") {
		if values := strings.Join(s.Values(name), " or "); values != "" && values != "0" && values != "mean" {
			details = append(details, settingName(name)+" "+values)
		}
	}
	// In an experiment file, a line of noise that is added at the end becomes the last learner's.
	expectsNoise := func(l study.Learner) bool { return strings.Contains(l.String(), ":noise=") }
	clean := slices.Equal(s.Values("noise"), []string{"0"}) && len(s.Stages()) == 0
	if clean && slices.ContainsFunc(s.Learners, expectsNoise) {
		details = append(details, "no input noise (a learner's noise is only what it expects)")
	}
	return details
}

func details(st *study.Study) (details []string) {
	p, s := st.Plan, st.Settings
	if st.Corpus != nil && len(st.Corpus.Unmatched) > 0 {
		matched, unmatched := st.Corpus.Tokens()
		details = append(details, prose.Percent(unmatched/(matched+unmatched))+" of the tokens left out as no "+
			"grammar's")
	}
	order := p.OrderOf(p.Conditions[0])
	if !slices.ContainsFunc(p.Conditions, func(c experiment.Condition) bool { return p.OrderOf(c) != order }) {
		details = append(details, "order "+order.String())
	}
	details = append(details, inEffect(s)...)
	if p.System.Weighted() && s.FrequenciesUnknown {
		details = append(details, "frequencies unknown to the learners")
	}
	if p.Corpus != nil && len(p.Targets) > 0 {
		details = append(details, "data from a corpus")
	}
	return details
}

// parameterBlocks lead for a corpus, which need not be any one grammar's.
func (r *results) parameterBlocks() []document.Block {
	if !r.Corpus {
		return nil
	}
	table, what := r.newTable(""), "being 1"
	for _, slot := range r.Key.Slots() {
		table.Header = append(table.Header, r.Key.Heading(slot))
		if r.Key.Heading(slot) != r.Parameters[slot.Parameter] {
			what = "the value named (or else of 1)"
		}
	}
	for _, s := range r.series {
		row := r.cells(s, nil)
		for i, slot := range r.Key.Slots() {
			cell := prose.Share(s.Prior[i])
			if s.Prior[i] >= .001 { // a value that is out of the running does not vary
				cell += leaning(r.Key.Distribution(s.Prior, slot.Parameter), s.threshold)
			}
			row = append(row, tabular.Text(cell))
		}
		table.Add(row...)
	}
	return []document.Block{document.Text("Each parameter's mean probability of " + what + " at the end. " +
		"One short of the threshold is variable, or undecided if it favours no value:"), table}
}

// leaning is the remark on a parameter whose values have some probabilities.
func leaning(values []float64, threshold float64) string {
	switch most := slices.Max(values); {
	case most-slices.Min(values) < .001:
		return " undecided"
	case most < threshold:
		return " variable"
	}
	return ""
}

// A column is one of the summary's, with its entry in the key.
type column struct {
	shown         bool
	name, meaning string
	cell          func(*series) string
}

func (r *results) shareColumns() []column {
	share := func(v experiment.Verdict) func(*series) string {
		return func(s *series) string { return interval(s.Shares[v]) }
	}
	accuracy, heard := "an accuracy", "the corpus"
	if r.Corpus {
		accuracy = "a weighted accuracy, over tokens,"
	}
	if r.settings != nil && slices.Contains(r.settings.Values("criterion"), experiment.Worst.String()) {
		accuracy += " (under the criterion worst, on each datum)"
	}
	if r.targeted {
		heard = "the target"
	}
	return []column{
		{r.targeted, "correct",
			"runs whose most probable grammar at the end, however unsure, has the target's language",
			share(experiment.Correct)},
		{r.targeted, "identified", "runs that end giving that language a probability of at least the threshold",
			share(experiment.Identified)},
		{
			true, "converged", "runs that end with " + accuracy + " of at least the threshold",
			share(experiment.Converged),
		},
		{true, "accuracy", "the mean chance, at the end, that the learner's grammar has a datum of " + heard,
			func(s *series) string { return prose.Share(s.Accuracy) }},
		{r.Weighted, "weighted", "the same, with each datum counted as often as it is heard",
			func(s *series) string { return prose.Share(s.Weighted) }},
		{r.Withheld, "withheld", "the same, for the data that were never heard",
			func(s *series) string { return prose.Share(s.Withheld) }},
	}
}

func (r *results) timeColumns() []column {
	return []column{
		{r.targeted, "identified at", "", func(s *series) string { return prose.Count(s.MedianIdentifiedAt) }},
		{true, "converged at", "", func(s *series) string { return prose.Count(s.MedianConvergedAt) }},
	}
}

// interval is padded so that the shares of a column line up.
func interval(s experiment.Share) string {
	if math.IsNaN(s.Value) {
		return ""
	}
	bounds := "[" + prose.Hundredths(s.Low) + ", " + prose.Hundredths(s.High) + "]"
	return fmt.Sprintf("%s%% %-12s", prose.Hundredths(s.Value), bounds)
}

func (r *results) tableOf(columns ...[]column) document.Table {
	shown := slices.DeleteFunc(slices.Concat(columns...), func(c column) bool { return !c.shown })
	table := r.newTable("")
	for _, c := range shown {
		table.Header = append(table.Header, c.name)
	}
	for _, s := range r.series {
		row := r.cells(s, nil)
		for _, c := range shown {
			row = append(row, tabular.Numeral(cmp.Or(c.cell(s), "-")))
		}
		table.Add(row...)
	}
	return table
}

func (r *results) summaryBlocks() []document.Block {
	var key document.Terms
	for _, c := range r.shareColumns() {
		if c.shown {
			key.Add(c.name, c.meaning)
		}
	}
	key.Add("... at", `the median update from which that held; "-" unless over half the runs got there`)
	tables := []document.Block{r.tableOf(r.shareColumns(), r.timeColumns())}
	if r.targeted {
		var outcomes []column
		for o := range system.Undecided + 1 {
			outcomes = append(outcomes, column{true, o.String(), "", func(s *series) string {
				return prose.Count(s.outcomes[o])
			}})
		}
		tables = []document.Block{r.tableOf(r.shareColumns()), r.tableOf(r.timeColumns(), outcomes)}
		key.Add("same, ...", "runs by how the language that they end with relates to the target's")
		key.Add("undecided", "runs whose most probable grammars tie, and have different languages")
	}
	about := fmt.Sprintf("Shares are of %s a row, with 95%% intervals in brackets.",
		prose.Counted(r.series[0].Runs, "run"))
	if r.series[0].Population > 0 {
		about += " The targets were drawn at random, so the intervals are for all legal grammars."
	}
	return append(tables, key, document.Text(about))
}
