// Package report turns a folder of results into a page, figures and a LaTeX
// table. It streams the result files and keeps only what it will show, so its
// memory does not grow with the number of runs, targets or checkpoints.
package report

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"github.com/paramlearn/paramlearn/internal/outdir"
	"github.com/paramlearn/paramlearn/internal/page"
	"github.com/paramlearn/paramlearn/internal/prose"
	"github.com/paramlearn/paramlearn/internal/version"
)

// Render reads the results in dir and returns report.html, summary.tex and the
// files of figures/.
func Render(ctx context.Context, dir string) (outdir.Files, error) {
	r, err := load(ctx, dir)
	if err != nil {
		return nil, err
	}
	settings, err := os.ReadFile(filepath.Join(dir, "experiment.toml"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for {
		files, err := r.page(settings).Render(ctx)
		if err != nil {
			return nil, err
		}
		if len(files["report.html"]) < mostPageBytes || r.targetsKept <= mostPanels {
			files["summary.tex"] = latex(r.summaryTable())
			return files, nil
		}
		r.targetsKept /= 2
	}
}

// mostPageBytes keeps the page fit to send. The table of targets gives way.
const mostPageBytes = 5_000_000

func (r *results) page(settings []byte) page.Page {
	return page.Page{
		Title: title(settings),
		Lead:  r.lead(),
		Sections: []page.Section{
			r.summarySection(),
			r.sweepSection(),
			r.curvesSection(),
			r.outcomesSection(),
			r.learnedSection(),
			r.timeSection(),
			r.targetsSection(),
			r.orderSection(),
			r.traceSection(),
			settingsSection(settings),
		},
	}
}

// results is what the report keeps of a folder.
type results struct {
	dir         string
	swept       []string // the columns of settings that vary
	series      []*series
	byKey       map[string]*series
	parameters  []string
	targets     int  // the most that any series has
	targetsKept int  // of each series, for the table
	targeted    bool // false for a corpus with no target
	hardest     []string
	traces      []*trajectory

	firstGap, widestGap int // between the first curve's checkpoints
}

func load(ctx context.Context, dir string) (*results, error) {
	r := &results{dir: dir}
	for _, read := range []func(context.Context) error{r.readSummary, r.readRuns, r.readCurves, r.readTrace} {
		if err := read(ctx); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func title(settings []byte) string {
	var experiment struct{ System string }
	if toml.Unmarshal(settings, &experiment) != nil || experiment.System == "" {
		return "Learning results"
	}
	return "Learning " + filepath.Base(experiment.System)
}

func (r *results) lead() string {
	runs, learners := 0, map[string]bool{}
	for _, s := range r.series {
		runs += s.runs
		learners[s.learner] = true
	}
	source := "a corpus"
	if r.targeted {
		source = prose.Counted(r.targets, "target")
	}
	lead := fmt.Sprintf("%s of %s on %s, with %s. Drawn by paramlearn %s.",
		prose.Counted(runs, "run"), prose.Counted(len(learners), "learner"), source, prose.Counted(len(r.parameters), "parameter"), version.Version)
	if len(r.series) > mostSeries {
		lead += fmt.Sprintf(" The figures show the first %d of the summary's %s rows.", mostSeries, prose.Count(len(r.series)))
	}
	return lead
}

func settingsSection(settings []byte) page.Section {
	const mostBytes = 100_000
	section := page.Section{Title: "Settings"}
	if len(settings) > mostBytes {
		settings = append(settings[:mostBytes], "…"...)
	}
	if len(settings) > 0 {
		section.Blocks = []page.Block{
			page.Text("This is experiment.toml. Give it to paramlearn run to get the same results."),
			page.Code(settings),
		}
	}
	return section
}
