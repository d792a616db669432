package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/paramlearn/paramlearn/experiment"
	"github.com/paramlearn/paramlearn/internal/app/document"
	"github.com/paramlearn/paramlearn/internal/figure"
	"github.com/paramlearn/paramlearn/internal/prose"
)

const (
	mostHistories = 1000 // of one learner on one target
	steadyShare   = 0.8  // of runs, which must follow an order for it to be stated
	never         = math.MaxInt
)

// A history is the update at which a run set each parameter for good to the target's value, or never.
type history []int

// readHistories goes through the runs again, now that the targets to follow are known.
func (r *results) readHistories(ctx context.Context) error {
	facet, _ := r.firstFacet()
	followed := r.followed()
	for _, s := range facet.series {
		s.histories = map[string][]history{}
	}
	isFollowed := func(row *experiment.RunRow) bool {
		return row.Result.Run <= mostHistories && slices.Contains(followed, row.Target)
	}
	return experiment.Runs.Skimming(isFollowed).Read(ctx, r.saved, func(series int, row *experiment.RunRow) error {
		s, i := r.series[series], slices.Index(followed, row.Target)
		if s.histories == nil || !isFollowed(row) {
			return nil
		}
		h := history(slices.Clone(row.Result.SetAt))
		for p, update := range h {
			wrong := r.targeted && r.Key.Distribution(row.Result.Prior, p)[r.value(row.Target, p)] <
				slices.Max(r.Key.Distribution(row.Result.Prior, p))
			if update == experiment.Never || wrong {
				h[p] = never
			}
		}
		s.histories[followed[i]] = append(s.histories[followed[i]], h)
		return nil
	})
}

// quartiles are NaN where too few runs set the parameter.
func quartiles(runs []history, parameter int) (low, median, high float64, set int) {
	var times steps
	for _, h := range runs {
		if h[parameter] != never {
			times.add(h[parameter], 1)
			set++
		}
	}
	return times.quantile(0.25, len(runs)), times.quantile(0.5, len(runs)), times.quantile(0.75, len(runs)), set
}

// steadyOrder finds groups of parameters such that the steady share of runs, or more, set all of each group before
// any of the next. Medians alone would not do: they can fall in an order that no run followed.
func steadyOrder(runs []history) (groups [][]int, unset []int, followers int) {
	following := runs
	// admit keeps as many of some demands as enough runs meet together, beginning with those most often met.
	admit := func(n int, meets func(h history, demand int) bool) (kept, refused []int) {
		among := func(runs []history, demand int) []history {
			return slices.DeleteFunc(slices.Clone(runs), func(h history) bool { return !meets(h, demand) })
		}
		demands, support := make([]int, n), make([]int, n)
		for d := range n {
			demands[d], support[d] = d, len(among(following, d))
		}
		slices.SortStableFunc(demands, func(a, b int) int { return support[b] - support[a] })
		for _, d := range demands {
			if left := among(following, d); float64(len(left)) >= steadyShare*float64(len(runs)) {
				following, kept = left, append(kept, d)
			} else {
				refused = append(refused, d)
			}
		}
		return slices.Sorted(slices.Values(kept)), slices.Sorted(slices.Values(refused))
	}
	set, unset := admit(len(runs[0]), func(h history, p int) bool { return h[p] != never })
	medians := make([]float64, len(runs[0]))
	for _, p := range set {
		_, medians[p], _, _ = quartiles(runs, p)
	}
	slices.SortStableFunc(set, func(a, b int) int { return cmp.Compare(medians[a], medians[b]) })
	lasts, _ := admit(len(set), func(h history, last int) bool {
		earlier := func(a, b int) int { return cmp.Compare(h[a], h[b]) }
		return last == len(set)-1 ||
			h[slices.MaxFunc(set[:last+1], earlier)] < h[slices.MinFunc(set[last+1:], earlier)]
	})
	first := 0
	for _, last := range lasts {
		groups, first = append(groups, slices.Sorted(slices.Values(set[first:last+1]))), last+1
	}
	return groups, unset, len(following)
}

// orderCells tell the steady order of some runs.
func (r *results) orderCells(runs []history) (order, followedBy, unreliable string) {
	list := func(parameters []int) string {
		var names []string
		for _, p := range parameters {
			names = append(names, r.Parameters[p])
		}
		return strings.Join(names, ", ")
	}
	groups, unset, followers := steadyOrder(runs)
	var stages []string
	for _, group := range groups {
		stages = append(stages, list(group))
		if len(group) > 1 {
			stages[len(stages)-1] = "{" + list(group) + "}"
		}
	}
	if groups != nil {
		followedBy = outOf(followers, len(runs))
	}
	return strings.Join(stages, " → "), followedBy, list(unset)
}

func (r *results) orderBlocks() []document.Block {
	facet, legend := r.firstFacet()
	value := "one value"
	if r.targeted {
		value = "the target's value"
	}
	orders := r.newTable(fmt.Sprintf("An order is stated only as finely as %s of the runs followed all of it. "+
		"Parameters in braces were set between the same checkpoints, or in no steady order.",
		prose.Percent(steadyShare)),
		"target", "order", "not reliably set", "runs in this order")
	times := r.newTable("The updates by which a quarter, a half and three quarters of the runs had set each "+
		"parameter; empty if no more than that ever did.",
		"target", "parameter", "lower quartile", "median", "upper quartile", "runs that set it")
	orders.Labels, times.Labels = orders.Labels+1, times.Labels+2
	f := figure.Figure{Y: r.parameterAxis(), Series: legend}
	f.X = figure.Axis{Label: "updates", Log: true, Events: r.stageEvents()}
	for _, target := range r.followed() {
		panel, name := figure.Panel{Title: r.name(target)}, cmp.Or(r.named(target), "none")
		for at, s := range facet.series {
			runs, points := s.histories[target], figure.Points{Series: facet.styles[at]}
			if runs == nil {
				continue
			}
			order, followedBy, unset := r.orderCells(runs)
			orders.Add(r.cells(s, []string{name, order, unset}, followedBy)...)
			for p, parameter := range r.Parameters {
				low, median, high, set := quartiles(runs, p)
				times.Add(r.cells(s, []string{name, parameter},
					prose.Count(low), prose.Count(median), prose.Count(high), outOf(set, len(runs)))...)
				if math.IsNaN(high) {
					high = float64(s.longest)
				}
				apart := 0.6 * ((float64(at)+0.5)/float64(len(facet.series)) - 0.5)
				points.X, points.Y = append(points.X, max(median, 1)), append(points.Y, float64(p)+apart)
				points.Low, points.High = append(points.Low, max(low, 1)), append(points.High, max(high, 1))
			}
			panel.Marks = append(panel.Marks, points)
		}
		f.Panels = append(f.Panels, panel)
	}
	text := "A parameter is set once " + value + " keeps a probability of at least the threshold to the end of the " +
		"run."
	if r.targeted {
		text += " Each target has its own order, and a parameter that its language does not show need never be set."
	}
	text += r.leftOut(len(r.followed()))
	if r.runsPerTarget > mostHistories {
		text += " These are the first " + prose.Counted(mostHistories, "run") + "."
	}
	return []document.Block{document.Text(text), orders, document.Figure{Name: "order", Figure: f,
		Caption: "When each parameter was set: the median and quartiles. Where lines overlap, runs may differ in " +
			"their order. There is no dot unless over half of the runs set it, and a line runs to the end unless " +
			"over three quarters do. A parameter set from the start is drawn at 1."}, times}
}
