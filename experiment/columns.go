package experiment

import (
	"cmp"
	"slices"

	"github.com/paramlearn/paramlearn/internal/tabular"
)

// columns are those of the result tables that depend on the plan.
type columns struct {
	plan               *Plan
	weighted, withheld bool
}

func newColumns(p *Plan) columns { return columns{p, p.HasWeights(), p.Withholds()} }

// HasWeights reports whether the results have an accuracy_weighted.
func (p *Plan) HasWeights() bool {
	return p.Corpus != nil || slices.ContainsFunc(p.Conditions, p.weighted)
}

// Withholds reports whether the results have an accuracy_withheld.
func (p *Plan) Withholds() bool {
	return slices.ContainsFunc(p.Conditions, func(c Condition) bool { return c.Withhold > 0 })
}

// Tag returns the cell of a swept column for a condition and a learner.
func (p *Plan) Tag(column string, condition, learner int) string {
	return cmp.Or(p.Conditions[condition].Tags[column], p.Learners[learner].Tags[column])
}

func (c columns) perParameter(prefix string) (names []string) {
	for _, parameter := range c.plan.System.Parameters() {
		names = append(names, prefix+parameter)
	}
	return names
}

func (c columns) accuracies() (names []string) {
	if c.weighted {
		names = append(names, "accuracy_weighted")
	}
	if c.withheld {
		names = append(names, "accuracy_withheld")
	}
	return names
}

func (c columns) writeAccuracies(w *tabular.Writer, m Measures) {
	if c.weighted {
		w.Number(m.Weighted)
	}
	if c.withheld {
		w.Number(m.Withheld)
	}
}

// endRow adds the swept settings.
func (c columns) endRow(w *tabular.Writer, condition, learner int) {
	for _, column := range c.plan.Swept {
		w.Text(c.plan.Tag(column, condition, learner))
	}
	w.EndRow()
}
