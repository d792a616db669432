// Package report presents the results of run: a summary of its tallies, and a
// report of its folder. The report streams the result files and keeps only what
// it will show, so its memory does not grow with the runs or the checkpoints.
package report

import (
	"bytes"
	"context"

	"github.com/paramlearn/paramlearn/internal/app/document"
	"github.com/paramlearn/paramlearn/internal/app/store"
	"github.com/paramlearn/paramlearn/internal/outdir"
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
	r.showSweep(d.Add("The sweep"))
	d.Add("Learning curves", r.curvesFigure())
	d.Add("Differences between learners", r.comparisons)
	r.showKey(d.Add("Key"))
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
