package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/paramlearn/paramlearn/internal/figure"
	"github.com/paramlearn/paramlearn/internal/page"
	"github.com/paramlearn/paramlearn/internal/prose"
)

// mostOrderRows, over all panels, keeps the figure of a large system from growing endless.
const mostOrderRows = 256

// An acquisition is when a series' runs set one parameter.
type acquisition struct {
	setAt         steps
	set, asTarget int
}

// parameterColumns are a parameter's columns in runs.csv.
type parameterColumns struct{ setAt, p1, target int }

func findParameters(f *file, parameters []string) (columns []parameterColumns) {
	for _, name := range parameters {
		columns = append(columns, parameterColumns{f.column("set_at_" + name), f.column("p1_" + name), f.column("target_" + name)})
	}
	return columns
}

func (t *runTotals) addAcquisitions(f *file, parameters []parameterColumns) {
	if t.parameters == nil {
		t.parameters = make([]acquisition, len(parameters))
	}
	for i, columns := range parameters {
		if f.text(columns.setAt) == "" {
			continue
		}
		a := &t.parameters[i]
		a.setAt.add(f.count(columns.setAt), 1)
		a.set++
		if math.Abs(f.number(columns.p1)-f.number(columns.target)) < 0.5 {
			a.asTarget++
		}
	}
}

func (r *results) orderSection() page.Section {
	table := r.newTable("Each learner's parameters in the order they were set. Shares are of all runs; a time is empty if too few runs set the parameter.",
		[]string{"parameter"}, "lower quartile", "median", "upper quartile", "set")
	if r.targeted {
		table.Header = append(table.Header, "set as in the target")
	}
	f := figure.Figure{X: figure.Axis{Label: "updates", Log: true}, Y: figure.Axis{Categories: r.parameters}}
	undrawn := 0
	for _, s := range r.drawnSeries() {
		var points figure.Points
		var rows [][]string
		for i, a := range s.parameters {
			low, median, high := a.setAt.quantile(0.25, s.runs), a.setAt.quantile(0.5, s.runs), a.setAt.quantile(0.75, s.runs)
			row := r.row(s, r.parameters[i], prose.Count(low), prose.Count(median), prose.Count(high), prose.Share(float64(a.set)/float64(s.runs)))
			if r.targeted {
				row = append(row, prose.Share(float64(a.asTarget)/float64(s.runs)))
			}
			rows = append(rows, row)
			if math.IsNaN(high) {
				high = float64(s.longest)
			}
			points.X, points.Y = append(points.X, max(median, 1)), append(points.Y, float64(i))
			points.Low, points.High = append(points.Low, max(low, 1)), append(points.High, max(high, 1))
		}
		for _, i := range earliestFirst(points.X) {
			table.Rows = append(table.Rows, rows[i])
		}
		if len(f.Panels) < mostPanels && len(f.Panels)*len(r.parameters) < mostOrderRows {
			f.Panels = append(f.Panels, figure.Panel{Title: s.label(), Marks: []figure.Mark{points}})
		} else {
			undrawn++
		}
	}
	caption := "When each parameter was set: the median and quartiles of the update from which it stays on one side with a probability at or above the threshold. " +
		"There is no dot unless over half of the runs set it, and a line runs to the end unless over three quarters do. A parameter set from the start is drawn at 1."
	if undrawn > 0 {
		caption += fmt.Sprintf(" The table has %s more.", prose.Counted(undrawn, "learner"))
	}
	return page.Section{Title: "Order of acquisition", Blocks: []page.Block{page.Figure{Name: "order", Figure: f, Caption: caption}, table}}
}

// earliestFirst orders the indices of times, in which NaN is never.
func earliestFirst(times []float64) []int {
	order := make([]int, len(times))
	for i := range order {
		order[i] = i
	}
	// Compare puts NaN lowest, so the times are negated and the order reversed.
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(-times[b], -times[a]) })
	return order
}
