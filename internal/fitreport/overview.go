package fitreport

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/paramlearn/paramlearn/internal/prose"
	"github.com/paramlearn/paramlearn/internal/tabular"
	"github.com/paramlearn/paramlearn/tableau"
)

// screenful is the most rows of predictions or structures that an overview shows.
const screenful = 30

// WriteOverview tells a reader what was found: all about one file, or a line for each of many.
func (rs Results) WriteOverview(out io.Writer) error {
	var text overview
	if len(rs) == 1 {
		text.one(rs[0])
	} else {
		text.many(rs)
	}
	_, err := text.WriteTo(out)
	return err
}

type overview struct{ bytes.Buffer }

func (o *overview) line(format string, args ...any) { fmt.Fprintf(o, format+"\n", args...) }

func (o *overview) table(t tabular.Table) { _ = t.WriteText(o) } // a Buffer cannot fail

func (o *overview) many(rs Results) {
	o.table(rs.Table(Fits))
	categorical, learned := 0, 0
	for _, r := range rs {
		if r.Categorical {
			categorical++
		}
		if r.Success() {
			learned++
		}
	}
	o.line("")
	if categorical > 0 {
		o.line("Learned %d of %s.", learned, prose.Counted(categorical, "categorical file"))
	}
	o.line("For the weights, add --show weights or --out DIR.")
}

func (o *overview) one(r Result) {
	outcomes := slices.Collect(r.outcomes)
	o.line("%s: %s, %s, total frequency %v\n", tabular.Printable(r.File), prose.Counted(len(r.Inputs), "input"), prose.Counted(len(outcomes), "output"), tabular.Number(r.Observations))
	o.table(Results{r}.Table(Weights))
	o.predictions(outcomes)
	if r.HasStructures() {
		o.structures(outcomes, r.Observations > 0)
	}
	if r.Observations > 0 {
		o.measures(r)
	}
	if r.Options != nil {
		o.search(r)
	}
}

func (o *overview) predictions(outcomes []outcome) {
	o.line("")
	if n := len(outcomes); n > screenful {
		outcomes = worstFitted(outcomes)
		which := "worst fitted"
		if math.IsNaN(outcomes[0].observed) {
			which = "first"
		}
		o.line("The %d %s of %s (--show predictions has all):", screenful, which, prose.Counted(n, "output"))
	}
	header, _ := Predictions.layout()
	table := tabular.Table{Header: header}
	for _, out := range outcomes {
		table.Rows = append(table.Rows, out.appendPrediction(nil))
	}
	o.table(table)
}

// worstFitted picks a screenful. Inputs with nothing observed come last, and ties keep their order.
func worstFitted(outcomes []outcome) (worst []outcome) {
	miss := func(o outcome) float64 { return math.Abs(o.observed - o.predicted.P) }
	for _, o := range outcomes {
		at := len(worst)
		for at > 0 && cmp.Less(miss(worst[at-1]), miss(o)) {
			at--
		}
		worst = slices.Insert(worst, at, o)
		worst = worst[:min(len(worst), screenful)]
	}
	return worst
}

// structures shows how the outputs that matter are analysed.
func (o *overview) structures(outcomes []outcome, anyObserved bool) {
	const likely = 0.05
	table := tabular.Table{Header: []string{"input", "output", "hidden", "p_given_output"}}
	for _, out := range outcomes {
		if out.Frequency == 0 && (anyObserved || out.predicted.P < likely) {
			continue
		}
		floor := min(likely, slices.Max(out.predicted.Structures))
		for k, p := range out.predicted.Structures {
			if p >= floor && len(table.Rows) < screenful {
				table.Rows = append(table.Rows, []tabular.Cell{tabular.Text(out.input), tabular.Text(out.Name), tabular.Text(out.Structures[k].Name), tabular.Number(p)})
			}
		}
	}
	which, kind := "Likely", "likely"
	if len(table.Rows) == screenful {
		which = "The first likely"
	}
	if anyObserved {
		kind = "observed"
	}
	o.line("\n%s structures of the %s outputs (--show structures has all):", which, kind)
	o.table(table)
}

func (o *overview) measures(r Result) {
	rounded := math.Round(r.LogLikelihood*1e4)/1e4 + 0 // adding 0 turns −0 into 0
	o.line("\nLog likelihood %.4f, AIC %.2f, BIC %.2f.", rounded, r.AIC(), r.BIC())
	if r.hasPrior() {
		o.line("Objective, with the prior, %.4f.", r.Objective)
	}
	switch {
	case r.Success():
		o.line("Learned: every observed output has probability %.4f or more.", math.Floor(r.MinP*1e4)/1e4)
	case r.Categorical:
		o.line("Not learned: an observed output has probability %v, which is under %v.", tabular.Number(r.MinP), tableau.SuccessThreshold)
	}
}

func (o *overview) search(r Result) {
	if r.Starts > 1 {
		o.line("%d of %d starts reached this fit.", r.Reached, r.Starts)
	}
	switch iterations := prose.Counted(r.Iterations, "iteration"); r.Stop {
	case tableau.StopGradient:
		o.line("Converged after %s: the gradient is zero.", iterations)
	case tableau.StopPrecision:
		o.line("Converged after %s: no step improves the fit.", iterations)
	case tableau.StopLimit:
		o.line("Stopped at the limit of %s, before converging.", iterations)
	case tableau.StopUpdates:
		o.line("Stopped after %s.", prose.Counted(r.Iterations, "update"))
	}
}

func (r Result) hasPrior() bool {
	return r.Options != nil && (r.Options.Prior.Gaussians != nil || r.Options.Prior.L1 > 0)
}
