package report

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paramlearn/paramlearn/internal/figure"
	"github.com/paramlearn/paramlearn/internal/page"
)

const (
	mostTrajectories = 12
	mostParameters   = 16 // in a trajectory
)

// A trajectory is one run's belief over time.
type trajectory struct {
	series     *series
	target     string
	run        int
	parameters []curve
}

// readTrace keeps the first runs of the first targets, and reads no further.
func (r *results) readTrace(ctx context.Context) error {
	if _, err := os.Stat(filepath.Join(r.dir, "trace.csv")); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return r.read(ctx, "trace.csv", func(f *file) {
		target, run, update := f.column("target"), f.column("run"), f.column("update")
		var parameters []int
		for _, name := range r.parameters[:min(len(r.parameters), mostParameters)] {
			parameters = append(parameters, f.column("p1_"+name))
		}
		lastRun := max(1, mostTrajectories/(len(r.series)*r.targets))
		var last struct {
			series      *series
			run, update int
		}
		f.eachRow(func(s *series) bool {
			number, at := f.count(run), f.count(update)
			begins := at == 0 && (last.series == nil || last.update > 0 || r.someEndAtOnce)
			if goesOn := s == last.series && number == last.run && at > last.update; !begins && !goesOn {
				f.outOfOrder()
			}
			last.series, last.run, last.update = s, number, at
			if number > lastRun {
				return len(r.traces) < len(r.series)*r.targets*lastRun
			}
			i := slices.IndexFunc(r.traces, func(t *trajectory) bool {
				return t.series == s && t.run == number && t.target == f.text(target)
			})
			if i < 0 {
				if i = len(r.traces); i == mostTrajectories {
					return false
				}
				r.traces = append(r.traces, &trajectory{s, strings.Clone(f.text(target)), number, make([]curve, len(parameters))})
			}
			for p, column := range parameters {
				r.traces[i].parameters[p].reach(at, f.number(column))
			}
			return true
		})
	})
}

func (r *results) traceSection() page.Section {
	section := page.Section{Title: "Trajectories"}
	if len(r.traces) == 0 {
		return section
	}
	f := figure.Figure{X: r.timeAxis(), Y: figure.Share("probability of the value 1"), Columns: 3}
	f.Series = r.parameters[:len(r.traces[0].parameters)]
	for _, t := range r.traces {
		panel := figure.Panel{Title: join(", ", t.series.label(), t.target, fmt.Sprint("run ", t.run))}
		for p, parameter := range t.parameters {
			line := figure.Line{Series: p}
			line.X, line.Y = parameter.along(f.X).totals(1)
			panel.Marks = append(panel.Marks, line)
		}
		f.Panels = append(f.Panels, panel)
	}
	caption := "Each parameter over the course of single runs: the first runs of the first targets."
	if len(f.Series) < len(r.parameters) {
		caption += fmt.Sprintf(" Only the first %d parameters are drawn.", len(f.Series))
	}
	section.Blocks = []page.Block{page.Figure{Name: "trajectories", Figure: f, Caption: caption + " trace.csv has every run."}}
	return section
}
