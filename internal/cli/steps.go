package cli

import (
	"bufio"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/paramlearn/paramlearn/experiment"
	"github.com/paramlearn/paramlearn/internal/prose"
	"github.com/paramlearn/paramlearn/internal/tabular"
)

// printSteps shows the first updates of each learner's first run.
func (st *study) printSteps() error {
	p := st.Plan
	if len(p.Targets) > 1 {
		st.say("This is the first of %s; choose another with --target.", prose.Counted(len(p.Targets), "target"))
	}
	if len(p.Conditions) > 1 {
		st.say("This is the first of %s; choose another with flags.", prose.Counted(len(p.Conditions), "condition"))
	}
	if st.format() == formatCSV {
		return st.printStepsCSV()
	}
	out := bufio.NewWriter(st.cmd.OutOrStdout())
	for learner, l := range p.Learners {
		steps, err := st.steps(learner)
		if err != nil {
			return err
		}
		source := "the corpus"
		if len(p.Targets) > 0 {
			source = "the target " + named(p.System, p.Targets[0])
		}
		fmt.Fprintf(out, "%s on %s, run 1:\n\n", tabular.Printable(l.Label), source)
		_ = st.stepTable(steps).WriteText(out) // kept for Flush
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, "Each number is the probability that a parameter is 1; the posterior is that given the datum.")
	return out.Flush()
}

func (st *study) steps(learner int) (steps []experiment.Step, err error) {
	for step, err := range st.Plan.Steps(learner) {
		if err == nil {
			err = st.cmd.Context().Err()
		}
		if err != nil {
			return nil, err
		}
		if steps = append(steps, step); len(steps) == st.settings.Int("steps") {
			break
		}
	}
	return steps, nil
}

// stepTable gives each update a few rows, so that a parameter's values stand in one column.
func (st *study) stepTable(steps []experiment.Step) tabular.Table {
	sys := st.Plan.System
	table := tabular.Table{Header: append([]string{"update", "datum", ""}, sys.Parameters()...)}
	for _, step := range steps {
		lead := []tabular.Cell{tabular.Int(step.Update), tabular.Text(sys.Output(step.Datum))}
		if input := sys.Input(step.Datum); input != "" {
			lead[1] = tabular.Text(input + " -> " + sys.Output(step.Datum))
		}
		add := func(name string, cell func(parameter int) string) {
			row := []tabular.Cell{lead[0], lead[1], tabular.Text(name)}
			for i := range step.Before {
				row = append(row, tabular.Text(cell(i)))
			}
			table.Rows, lead = append(table.Rows, row), make([]tabular.Cell, 2)
		}
		add("before", func(i int) string { return mean(step.Before[i]) })
		if step.Drawn != nil {
			verdict := map[bool]string{true: "has it", false: "lacks it"}[sys.Has(*step.Drawn, step.Datum)]
			add("drawn, "+verdict, func(i int) string { return fmt.Sprint(step.Drawn.Value(i)) })
		}
		if step.Posterior != nil {
			add("posterior", func(i int) string { return mean(step.Posterior[i]) })
		}
		add("after", func(i int) string { return mean(step.After[i]) })
	}
	return table
}

func (st *study) printStepsCSV() error {
	p, sys, w := st.Plan, st.Plan.System, tabular.NewWriter(st.cmd.OutOrStdout())
	header := strings.Fields("learner target update input output drawn drawn_has_datum")
	for _, prefix := range []string{"before_", "posterior_", "after_"} {
		for _, parameter := range sys.Parameters() {
			header = append(header, prefix+parameter)
		}
	}
	w.Header(header...)
	target := ""
	if len(p.Targets) > 0 {
		target = sys.Label(p.Targets[0])
	}
	for learner, l := range p.Learners {
		steps, err := st.steps(learner)
		if err != nil {
			return err
		}
		for _, step := range steps {
			w.Text(l.Label)
			w.Text(target)
			w.Int(step.Update)
			w.Text(sys.Input(step.Datum))
			w.Text(sys.Output(step.Datum))
			if step.Drawn == nil {
				w.Empty()
				w.Empty()
			} else {
				w.Text(sys.Label(*step.Drawn))
				w.Int(map[bool]int{true: 1}[sys.Has(*step.Drawn, step.Datum)])
			}
			for _, values := range [][]float64{step.Before, step.Posterior, step.After} {
				if values == nil {
					values = slices.Repeat([]float64{math.NaN()}, len(step.Before))
				}
				for _, x := range values {
					w.Number(x)
				}
			}
			w.EndRow()
		}
	}
	return w.Flush()
}
