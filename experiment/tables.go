package experiment

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/paramlearn/paramlearn/internal/disk"
	"github.com/paramlearn/paramlearn/internal/list"
	"github.com/paramlearn/paramlearn/internal/outdir"
	"github.com/paramlearn/paramlearn/internal/tabular"
	"github.com/paramlearn/paramlearn/system"
)

// Save carries out a plan and streams its tables into a folder that is new or
// empty. The command can draw a report from them.
func Save(ctx context.Context, p *Plan, dir string, options Options) (*Summary, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	if entries, _ := disk.ReadDir(dir); len(entries) > 0 {
		return nil, fmt.Errorf("%s is not empty; choose another folder, or delete it", dir)
	}
	stage := outdir.NewStage(dir, dir)
	defer stage.Discard()
	summary, err := p.Tabulate(stage.Create, func(emit func(*Batch) error) error {
		return Execute(ctx, p, p.Spans(1), options, emit)
	})
	if err != nil {
		return nil, err
	}
	return summary, stage.Commit(Summaries.File)
}

// A Feed emits all of a plan's batches in order, wherever they were done.
type Feed func(emit func(*Batch) error) error

// Tabulate streams the plan's tables to the files that create makes.
func (p *Plan) Tabulate(create func(file string) io.Writer, feed Feed) (*Summary, error) {
	layout, summary := p.Layout(), NewSummary(p)
	createIf := func(wanted bool, file string) io.Writer {
		if wanted {
			return create(file)
		}
		return io.Discard
	}
	t := tables{
		plan: p, runs: Runs.to(create(Runs.File), layout), curves: Curves.to(create(Curves.File), layout),
		trace:    Traces.to(createIf(p.Trace, Traces.File), layout),
		mistakes: mistakeTable.to(createIf(len(p.Targets) > 0, MistakesFile), layout),
		made:     map[[2]system.Grammar]bool{},
	}
	err := feed(func(b *Batch) error {
		summary.Add(b)
		t.add(b)
		return cmp.Or(t.runs.Err(), t.curves.Err(), t.trace.Err())
	})
	if err := cmp.Or(err, t.runs.Flush(), t.curves.Flush(), t.trace.Flush(), t.mistakes.Flush()); err != nil {
		return nil, err
	}
	return summary, cmp.Or(
		Comparisons.to(createIf(len(p.Learners) > 1, Comparisons.File), layout).writeAll(summary.Comparisons()),
		nameTable.to(createIf(len(p.System.Names()) > 0, NamesFile), layout).writeAll(nameRows(p.System)),
		layout.Key.WriteCSV(create(ParametersFile)),
		summary.WriteCSV(create(Summaries.File)))
}

type tables struct {
	plan   *Plan
	runs   *writer[RunRow]
	curves *writer[CurveRow]
	trace  *writer[TraceRow]
	joiner curveJoiner

	mistakes *writer[[]string]
	made     map[[2]system.Grammar]bool // by target and learned grammar
}

func (t *tables) add(b *Batch) {
	p, run := t.plan, RunRow{}
	keys := list.Map(list.Indices(len(p.Learners)), func(learner int) Key { return p.key(b.Condition, learner) })
	if len(p.Targets) > 0 {
		run.Target = p.System.Label(p.Targets[b.Target])
		run.TargetValues = strings.Split(run.Target, "")[1:] // a label is g and a digit for each
	}
	for _, r := range b.Results {
		run.Key, run.Result = keys[r.Learner], r
		run.Algorithm, run.Learned = p.Learners[r.Learner].Algorithm.Name(), p.System.Label(r.Learned)
		if run.Target != "" {
			run.Outcome = r.Outcome.String()
			if mistake := [2]system.Grammar{p.Targets[b.Target], r.Learned}; !r.Correct() && !t.made[mistake] {
				t.made[mistake] = true
				t.mistakes.write(mistakeRow(p.System, mistake[0], mistake[1]))
			}
		}
		t.runs.write(run)
		for _, snapshot := range r.Trace {
			t.trace.write(TraceRow{run.Key, run.Target, r.Run, snapshot})
		}
	}
	for _, curve := range t.joiner.add(b, p.Runs) {
		for i := range curve.Updates {
			t.curves.write(CurveRow{keys[curve.Learner], run.Target, curve.At(i)})
		}
	}
}

// A writer streams one table as CSV.
type writer[R any] struct {
	csvCells
	Table[R]
	layout *Layout
	row    R // kept here, or each would be allocated
}

func (t Table[R]) to(out io.Writer, l *Layout) *writer[R] {
	w := &writer[R]{csvCells: csvCells{tabular.NewWriter(out)}, Table: t, layout: l}
	w.Header(t.header(l)...)
	return w
}

func (w *writer[R]) write(row R) {
	w.row = row
	w.columns(w.layout, w.csvCells, &w.row)
	w.EndRow()
}

func (w *writer[R]) writeAll(rows []R) error {
	for _, row := range rows {
		w.write(row)
	}
	return w.Flush()
}

type csvCells struct{ *tabular.Writer }

func (c csvCells) label(_ string, x *string)   { c.Text(*x) }
func (c csvCells) whole(_ string, x *int)      { c.Int(*x) }
func (c csvCells) number(_ string, x *float64) { c.Number(*x) }

func (c csvCells) update(_ string, x *int) {
	if *x == Never {
		c.Empty()
	} else {
		c.Int(*x)
	}
}
