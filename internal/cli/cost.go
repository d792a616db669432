package cli

import (
	"fmt"
	"math"
	"runtime"
	"strconv"

	"github.com/paramlearn/paramlearn/internal/prose"
	"github.com/paramlearn/paramlearn/internal/results"
	"github.com/paramlearn/paramlearn/internal/tabular"
)

// printCost is --dry-run.
func (st *study) printCost() error {
	p, out := st.Plan, st.cmd.OutOrStdout()
	if st.settings.Given("out") {
		if _, err := st.open(); err != nil {
			return err
		}
	}
	cost, err := results.Estimate(st.cmd.Context(), p)
	if err != nil {
		return err
	}
	// The tables are written on one of the same cores, while the others go on.
	cores := min(st.jobs(), runtime.GOMAXPROCS(0), len(p.Spans(1)))
	seconds := max((cost.Working+cost.Writing)/float64(cores), cost.Writing)
	if st.format() == formatCSV {
		return tabular.Table{
			Header: []string{"runs", "seconds", "cores", "core_seconds", "bytes", "peak_bytes"},
			Rows: [][]tabular.Cell{{
				tabular.Int(p.Total()), tabular.Number(seconds), tabular.Int(cores), tabular.Number(cost.Working + cost.Writing),
				tabular.Int(int(cost.Tables)), tabular.Int(int(cost.Tables + cost.Journals)),
			}},
		}.WriteCSV(out)
	}
	_, err = fmt.Fprintf(out, `%s

%s: %s x %s x %s x %s each
time: about %s on %s (%s of one core)
disk: about %s of tables with --out, and up to %s until they are whole
These are estimates from a short sample, and leave out the report.
`, st.whatIsRun(), prose.Counted(p.Total(), "run"), prose.Counted(len(p.Conditions), "condition"), prose.Counted(len(p.Learners), "learner"),
		prose.Counted(max(1, len(p.Targets)), "target"), prose.Count(p.Runs),
		duration(seconds), prose.Counted(cores, "core"), duration(cost.Working+cost.Writing), size(cost.Tables), size(cost.Tables+cost.Journals))
	return err
}

type unit struct {
	name string
	size float64
}

func duration(seconds float64) string {
	return inUnits(seconds, unit{"s", 1}, unit{"min", 60}, unit{"hours", 3600}, unit{"days", 86400})
}

func size(bytes float64) string {
	return inUnits(bytes, unit{"kB", 1e3}, unit{"MB", 1e6}, unit{"GB", 1e9}, unit{"TB", 1e12})
}

// inUnits writes two significant digits, in the largest unit of which there are two.
func inUnits(x float64, units ...unit) string {
	best := units[0]
	for _, u := range units {
		if x >= 2*u.size {
			best = u
		}
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.2g", math.Max(x/best.size, .01)), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64) + " " + best.name
}
