package report

import (
	"slices"
	"strings"

	"github.com/paramlearn/paramlearn/internal/figure"
)

// Limits on what is drawn, past which a figure could not be read.
const (
	mostSeries = 60 // rows of the summary, in all
	mostLines  = 10 // learners in a panel, before each algorithm gets its own
	mostPanels = 16 // where a panel is a target, a learner or a run
)

// A series is one row of the summary: a learner under one condition.
type series struct {
	learner   string
	settings  []string // the values of the swept columns
	condition string   // those that are not the learner's, as "noise=0.1 zipf=1"
	drawn     bool

	summary
	runTotals
	curves
}

func (s *series) label() string { return join(", ", s.learner, s.condition) }

// join leaves out empty parts.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// learnerPrefix starts the name of a swept column that is a learner's setting.
// The learner's own text has its value already.
const learnerPrefix = "learner_"

// describe names the swept settings that are not the learner's, less one column.
func (r *results) describe(s *series, except string) string {
	var parts []string
	for i, name := range r.swept {
		if name != except && s.settings[i] != "" && !strings.HasPrefix(name, learnerPrefix) {
			parts = append(parts, name+"="+s.settings[i])
		}
	}
	return strings.Join(parts, " ")
}

func (r *results) drawnSeries() []*series { return r.series[:min(len(r.series), mostSeries)] }

// names numbers distinct texts in the order they first come.
type names []string

func (n *names) index(name string) int {
	i := slices.Index(*n, name)
	if i < 0 {
		i, *n = len(*n), append(*n, name)
	}
	return i
}

// A facet is the series that share a panel.
type facet struct {
	title  string
	series []*series
	styles []int // for each, its place in the legend
}

// facets gives each condition a panel, with a line for each learner. With many
// learners each algorithm gets a panel, and the legend names their settings.
func (r *results) facets() (facets []facet, legend names) {
	var learners, titles names
	for _, s := range r.drawnSeries() {
		learners.index(s.learner)
	}
	for _, s := range r.drawnSeries() {
		title, name := s.condition, s.learner
		if len(learners) > mostLines {
			algorithm, settings, _ := strings.Cut(s.learner, ":")
			title, name = join(", ", algorithm, s.condition), settings
			if name == "" {
				name = "defaults"
			}
		}
		i := titles.index(title)
		if i == len(facets) {
			facets = append(facets, facet{title: title})
		}
		facets[i].series, facets[i].styles = append(facets[i].series, s), append(facets[i].styles, legend.index(name))
	}
	return facets, legend
}

// A measure draws one thing about a series.
type measure struct {
	name string
	line func(*series) figure.Line
}

// compare draws a panel for each facet and measure. The second measure is left
// out where there is no target.
func (r *results) compare(x, y figure.Axis, always, targeted measure) figure.Figure {
	measures := []measure{always}
	if r.targeted {
		measures = append(measures, targeted)
	}
	facets, legend := r.facets()
	f := figure.Figure{X: x, Y: y, Series: legend, Columns: 2}
	for _, facet := range facets {
		for _, m := range measures {
			f.Panels = append(f.Panels, facet.panel(join(": ", facet.title, m.name), m.line))
		}
	}
	return f
}

func (f facet) panel(title string, draw func(*series) figure.Line) figure.Panel {
	panel := figure.Panel{Title: title}
	for i, s := range f.series {
		line := draw(s)
		line.Series = f.styles[i]
		panel.Marks = append(panel.Marks, line)
	}
	return panel
}
