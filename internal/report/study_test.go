package report

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A study is a made-up folder of results, of any size, with a sweep of noise.
type study struct{ noises, learners, targets, runs, checkpoints, parameters int }

func (s study) write(tb testing.TB) string {
	dir := tb.TempDir()
	each := func(prefix string) string {
		var names strings.Builder
		for p := range s.parameters {
			fmt.Fprintf(&names, ",%sp%d", prefix, p)
		}
		return names.String()
	}
	create := func(name, header string) *bufio.Writer {
		file, err := os.Create(filepath.Join(dir, name))
		if err != nil {
			tb.Fatal(err)
		}
		tb.Cleanup(func() { _ = file.Close() })
		out := bufio.NewWriter(file)
		fmt.Fprintln(out, header+",noise")
		return out
	}
	summary := create("summary.csv", "learner,runs,correct,identified,converged,median_identified_at,median_converged_at,accuracy,"+
		"correct_low,correct_high,identified_low,identified_high,converged_low,converged_high")
	runs := create("runs.csv", "learner,target,run,updates,accuracy,p_language,converged_at,identified_at,learned,outcome"+each("p1_")+each("target_")+each("set_at_"))
	curves := create("curves.csv", "learner,target,update,accuracy,p_language,accuracy_sd,p_language_sd")
	ones := strings.Repeat(",1", 2*s.parameters)
	for noise := range s.noises {
		for learner := range s.learners {
			name := fmt.Sprintf("%s:rate=0.%d", []string{"npl", "edl", "maxent"}[learner%3], learner/3+1)
			share := 0.9 - 0.7*float64(noise+learner)/float64(s.noises+s.learners)
			fmt.Fprintf(summary, "%s,%d,%g,.5,.7,50,40,.9,%g,%g,.4,.6,.6,.8,0.%d\n", name, s.targets*s.runs, share, share-0.05, share+0.05, noise)
			for target := range s.targets {
				for run := range s.runs {
					mixed := (target*31 + run*17 + learner*7) * 2654435761 >> 8
					at := mixed % s.checkpoints
					fmt.Fprintf(runs, "%s,g%0*b,%d,%d,0.%03d,0.%03d,%d,%d,g%0*b,%s%s%s,0.%d\n", name, s.parameters, target, run+1, s.checkpoints-1,
						mixed%997, mixed%991, at/2, at, s.parameters, mixed%(1<<min(s.parameters, 30)), outcomes[mixed%5], ones, strings.Repeat(fmt.Sprint(",", at), s.parameters), noise)
				}
				for update := range s.checkpoints {
					mean := 1 - math.Exp(-float64(update*(1+learner+target%3))/float64(s.checkpoints))
					fmt.Fprintf(curves, "%s,g%0*b,%d,%.9f,%.9f,0.1,0.2,0.%d\n", name, s.parameters, target, update, mean, mean*mean, noise)
				}
			}
		}
	}
	for _, out := range []*bufio.Writer{summary, runs, curves} {
		if err := out.Flush(); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}

func TestPageStaysUnder5MB(t *testing.T) {
	for name, s := range map[string]study{
		"CoLAG":       {1, 10, 3072, 1, 2, 13},
		"long labels": {1, 1, 45_000, 1, 1, 64},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			html := render(t, s.write(t))["report.html"]
			if len(html) > 5e6 {
				t.Errorf("the page has %d bytes", len(html))
			}
			if complete := !strings.Contains(string(html), "hardest targets here"); complete != (name == "CoLAG") {
				t.Errorf("the page says that it has every target: %v", complete)
			}
		})
	}
}

func BenchmarkRender(b *testing.B) {
	for name, s := range map[string]study{
		"small":       {1, 3, 8, 10, 101, 3},
		"runs":        {1, 1, 1, 1_000_000, 101, 13},
		"targets":     {1, 10, 3072, 1, 101, 13},
		"checkpoints": {1, 1, 1, 1, 100_000, 13},
		"sweep":       {3, 24, 500, 2, 101, 13},
	} {
		b.Run(name, func(b *testing.B) {
			dir, size := s.write(b), 0
			for b.Loop() {
				size = len(render(b, dir)["report.html"])
			}
			b.ReportMetric(float64(size), "page-bytes")
		})
	}
}
