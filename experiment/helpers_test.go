package experiment

import (
	"bytes"
	"io"
	"os"
	"testing"

	"github.com/paramlearn/paramlearn/system"
	"github.com/paramlearn/paramlearn/system/load"
)

func TestMain(m *testing.M) {
	_ = os.Setenv("PARAMLEARN_CACHE", "off")
	m.Run()
}

// must returns a result that has no reason to fail.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

var loaded = map[string]*system.System{}

// planOf returns a plan under the default condition, with changes.
func planOf(tb testing.TB, name, targets string, runs int, change func(*Condition), learners ...string) *Plan {
	if loaded[name] == nil {
		loaded[name] = must(load.System(tb.Context(), name, load.Options{}))
	}
	sys, c := loaded[name], DefaultCondition()
	if change != nil {
		change(&c)
	}
	return &Plan{
		System: sys, Learners: must(Learners(learners...)), Targets: must(sys.Targets(targets, 1)),
		Conditions: []Condition{c}, Runs: runs,
	}
}

func run(tb testing.TB, p *Plan) *Results {
	tb.Helper()
	results, err := Run(tb.Context(), p, Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return results
}

// files returns the four result tables, one after another.
func files(tb testing.TB, p *Plan, shards, jobs int) string {
	var all, runs, curves, trace bytes.Buffer
	tables, summary := NewTables(p, &runs, &curves, &trace), NewSummary(p)
	err := Execute(tb.Context(), p, p.Spans(shards), Options{Jobs: jobs}, func(b *Batch) error {
		summary.Add(b)
		return tables.Add(b)
	})
	if err != nil || tables.Flush() != nil || summary.WriteCSV(&all) != nil {
		tb.Fatal(err)
	}
	must(all.ReadFrom(io.MultiReader(&runs, &curves, &trace)))
	return all.String()
}
