package report

import (
	"math"
	"regexp"
	"strings"

	"github.com/paramlearn/paramlearn/experiment"
	"github.com/paramlearn/paramlearn/internal/app/document"
	"github.com/paramlearn/paramlearn/internal/app/present/setup"
	"github.com/paramlearn/paramlearn/internal/app/study"
	"github.com/paramlearn/paramlearn/internal/list"
	"github.com/paramlearn/paramlearn/internal/prose"
)

// Limits on what is drawn, past which a figure could not be read.
const (
	mostSeries = 60 // rows of the summary, in all
	mostPanels = 16 // where a panel is a target, a learner or a run

	howToChoose = "the command paramlearn report can draw others"
)

// A series is one row of the summary: a learner under one condition.
type series struct {
	experiment.SummaryRow
	threshold     float64
	label, legend string // its name in full, and within its facet
	changes       []int  // the updates after which a stage ends
	chosen, drawn bool

	runTotals
	curves
}

// add takes the rows of a summary in their order, which is that of the settings' conditions and learners.
func (r *results) add(row experiment.SummaryRow) *series {
	s := &series{SummaryRow: row, threshold: experiment.DefaultCondition().Threshold}
	s.label = setup.Label(r.Swept, row.Key)
	if r.settings != nil {
		conditions := r.settings.Conditions
		c := conditions[len(r.series)/len(r.settings.Learners)%len(conditions)]
		s.threshold, s.changes = c.Threshold, c.Changes()
	}
	r.series, r.targeted = append(r.series, s), !math.IsNaN(row.Shares[experiment.Correct].Value)
	return s
}

func (s *series) algorithm() string { return strings.Split(s.Learner, ":")[0] }

// labelWithout is a series' label, less the settings that some columns sweep.
func (r *results) labelWithout(s *series, columns ...int) string {
	learner := s.Learner
	for _, column := range columns {
		if name, ok := strings.CutPrefix(r.Swept[column], study.LearnerPrefix); ok {
			learner = regexp.MustCompile(":"+regexp.QuoteMeta(name)+"=(id:)?[^:]*").ReplaceAllString(learner, "")
		}
	}
	return prose.Join(", ", learner, setup.Condition(r.Swept, s.Key, columns...))
}

// row starts one of a table with the cells that name a series.
func (r *results) row(t *document.Table, s *series) *document.Table {
	return setup.Row(t, r.Swept, s.Key)
}

func (r *results) drawnSeries() []*series { return list.First(r.chosen, mostSeries) }
