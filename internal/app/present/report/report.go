// Package report presents the results of run: a summary of its tallies, and a
// report of its folder. The report streams the result files and keeps only what
// it will show, so its memory does not grow with the runs or the checkpoints.
package report

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/paramlearn/paramlearn/experiment"
	"github.com/paramlearn/paramlearn/internal/app/document"
	"github.com/paramlearn/paramlearn/internal/app/store"
	"github.com/paramlearn/paramlearn/internal/app/study"
	"github.com/paramlearn/paramlearn/internal/list"
	"github.com/paramlearn/paramlearn/internal/outdir"
	"github.com/paramlearn/paramlearn/internal/prose"
	"github.com/paramlearn/paramlearn/internal/version"
)

// mostPageBytes keeps the page fit to send.
const mostPageBytes = 5_000_000

// Files reads the results in dir, and returns the page, its figures and summary.tex.
func (s Selection) Files(ctx context.Context, dir string) (outdir.Files, error) {
	r, err := load(ctx, dir, s)
	if err != nil {
		return nil, err
	}
	d, page, err := r.page()
	if err != nil {
		return nil, err
	}
	files, err := d.Files(ctx)
	if err != nil {
		return nil, err
	}
	var summary document.Document
	summary.Add("", r.tableOf(r.shareColumns(), r.timeColumns()))
	files[document.PageFile], files[store.LaTeXFile] = outdir.Bytes(page), summary.As(document.LaTeX)
	return files, nil
}

// page keeps within its size by giving up first the PDFs that it carries, and then rows of the table of targets.
func (r *results) page() (document.Document, []byte, error) {
	for lean := false; ; lean = true {
		var page bytes.Buffer
		d := r.document()
		d.Lean = lean
		err := d.Write(&page, document.HTML)
		if err != nil || page.Len() < mostPageBytes || lean && r.targetsKept <= mostPanels {
			return d, page.Bytes(), err
		}
		if lean {
			r.targetsKept /= 1 + page.Len()/mostPageBytes
		}
	}
}

// Read returns the report of the results in dir.
func Read(ctx context.Context, dir string) (document.Document, error) {
	r, err := load(ctx, dir, Selection{})
	if err != nil {
		return document.Document{}, err
	}
	return r.document(), nil
}

func (r *results) document() document.Document {
	d := document.Document{Title: r.title(), Lead: r.lead(), Notes: r.only.note()}
	if r.settings != nil && r.settings.Version != version.Version {
		d.Notes = append(d.Notes, "These results were made by paramlearn "+r.settings.Version+", and may differ from "+
			"this version's, as its changelog says. Intervals here allow for drawn targets, whether or not "+
			"summary.csv's do.")
	}
	r.showParameters(d.Add("Parameters"))
	r.showSummary(d.Add("Summary"))
	d.Add("Differences between learners", r.comparisons)
	r.showKey(d.Add("Key"))
	r.showSweep(d.Add("The sweep"))
	d.Add("Learning curves", r.curvesFigure())
	if r.targeted {
		d.Add("Outcomes", r.outcomesFigure())
		r.showErrors(d.Add("Errors by parameter"))
		d.Add("Time to learn", r.timeFigure())
		r.showTargets(d.Add("Targets"))
	} else {
		d.Add("Grammars learned", r.learnedTable())
		d.Add("Time to learn", r.timeFigure())
	}
	if !r.PlainCurves {
		r.showParameterCurves(d.Add("Each parameter's curve"))
	}
	r.showOrder(d.Add("Order of acquisition"))
	if r.traces != nil {
		d.Add("Trajectories", r.traceFigure())
	}
	r.showRerun(d.Add("To run it again"))
	return d
}

// results is what is kept of an experiment's runs.
type results struct {
	*experiment.Layout
	settings *study.Settings // nil for a folder with no record that holds
	series   []*series
	targeted bool // false for a corpus with no target

	saved         *experiment.Saved
	only          Selection
	chosen        []*series // those that it names
	facets        []facet   // of those that are drawn; where each target needs panels of its own, only the first is
	runsPerTarget int
	targets       int // in all
	chosenTargets int
	targetsKept   int      // of each series, for the table
	featured      []string // the targets that figures show one by one, the first to be shown first
	traces        []*trajectory
	comparisons   document.Table
}

func load(ctx context.Context, dir string, only Selection) (r *results, err error) {
	r = &results{only: only}
	if s, err := study.ReadRecord(dir); err == nil && s.IsRecord() && !s.Edited() {
		r.settings = s
	}
	r.saved, err = experiment.Open(ctx, dir, func(column string) bool {
		return r.settings == nil || slices.ContainsFunc(r.settings.Swept, func(swept string) bool {
			return strings.EqualFold(swept, column)
		})
	})
	if err != nil {
		return nil, err
	}
	r.Layout = &r.saved.Layout
	for _, row := range r.saved.Rows {
		r.add(row)
	}
	if err := r.chooseSeries(); err != nil {
		return nil, err
	}
	r.arrange()
	for _, read := range []func(context.Context) error{r.readRuns, r.readHistories, r.readCurves,
		r.readTrace, r.readComparisons} {
		if err := read(ctx); err != nil && !errors.Is(err, fs.ErrNotExist) { // Open has found the first two
			return nil, err
		}
	}
	return r, nil
}

func (r *results) readComparisons(ctx context.Context) error {
	const mostRows = 5000
	r.comparisons.Caption = "The learner's share of runs less the baseline's, in points, with a 95% interval. " +
		"Both heard the same data in each run, so the differences are paired. comparisons.csv has them all."
	return experiment.Comparisons.Read(ctx, r.saved, func(series int, c *experiment.Comparison) error {
		if len(r.comparisons.Rows) == mostRows {
			return io.EOF
		}
		r.row(&r.comparisons, r.series[series]).Label("baseline", c.Baseline).Label("measure", c.Measure).
			Numeral("difference", interval(c.Difference))
		return nil
	})
}

func (r *results) title() string {
	if r.settings == nil {
		return "Learning results"
	}
	return "Learning " + study.SystemName(r.settings.System.Path)
}

func (r *results) lead() string {
	runs, source := 0, "a corpus"
	var learners []string
	for _, s := range r.series {
		runs += s.Runs
		list.Index(&learners, s.Learner)
	}
	if r.targeted {
		source = prose.Counted(r.targets, "target")
	}
	lead := fmt.Sprintf("%s of %s on %s, with %s.", prose.Counted(runs, "run"),
		prose.Counted(len(learners), "learner"), source, prose.Counted(len(r.Parameters), "parameter"))
	if r.settings != nil {
		lead += fmt.Sprintf(" A run has %s. Settings: %s.",
			length(r.settings), strings.Join(inEffect(r.settings), ", "))
		lead = prose.Join(" ", lead, strings.Join(r.settings.Stages(), " "))
	}
	if len(r.chosen) > mostSeries {
		lead += fmt.Sprintf(" Most figures show the first %d of %s rows of the summary; %s.", mostSeries,
			prose.Count(len(r.chosen)), howToChoose)
	}
	return lead + " Drawn by paramlearn " + version.Version + "."
}

// damaged is the fault of a file that has been sorted or cut short.
func damaged(format string, args ...any) error {
	return fmt.Errorf("%w; delete that file, and run the experiment again to restore it", fmt.Errorf(format, args...))
}

var errOutOfOrder = damaged("this row is out of order, as if the file was sorted")
