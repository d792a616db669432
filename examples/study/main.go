// Command study reruns the study in docs/study.md. It prints the page's tables,
// and writes its figures and each experiment's summary to a folder.
//
//	go run ./examples/study [-out DIR] [rates] [colag] [input] [scripts] [stress] [scaling]
package main

import (
	"bytes"
	"context"
	"embed"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paramlearn/paramlearn/experiment"
	settings "github.com/paramlearn/paramlearn/internal/app/study"
	"github.com/paramlearn/paramlearn/internal/figure"
	"github.com/paramlearn/paramlearn/system/load"
)

//go:embed *.toml *.star
var files embed.FS

// A study is the settings that all its parts share.
type study struct {
	out       string
	tables    io.Writer
	overrides map[string]string // put in place of every file's own
	scale     scale
}

var (
	order = []string{"rates", "colag", "input", "scripts", "stress", "scaling"}
	parts = map[string]func(*study){
		"rates": (*study).rates, "colag": (*study).colag, "input": (*study).input, "scaling": (*study).scaling,
		"scripts": (*study).scripts, "stress": (*study).stress,
	}
)

func main() {
	log.SetFlags(0)
	s := &study{tables: os.Stdout, scale: fullScale}
	flag.StringVar(&s.out, "out", "study",
		"the `folder` for figures and summaries; those of an earlier run are replaced")
	flag.Parse()
	check(s.do(flag.Args()))
}

// check ends the program at any failure, as a script would, since no part of the study can go on from one.
func check(err error) {
	if err != nil {
		log.Fatal("study: ", err)
	}
}

func must[T any](result T, err error) T {
	check(err)
	return result
}

// do runs the named parts, or else all.
func (s *study) do(names []string) error {
	if len(names) == 0 {
		names = order
	}
	if i := slices.IndexFunc(names, func(name string) bool { return parts[name] == nil }); i >= 0 {
		return fmt.Errorf("there is no part %q; choose from %s", names[i], strings.Join(order, ", "))
	}
	check(os.MkdirAll(s.out, 0o777))
	for _, name := range names {
		parts[name](s)
	}
	return nil
}

// read parses one of the study's files, with some settings in place of its own.
func (s *study) read(name string, changes map[string]string) *settings.Settings {
	given := must(settings.Parse(name+".toml", must(files.ReadFile(name+".toml"))))
	for _, overrides := range []map[string]string{s.overrides, changes} {
		for name, text := range overrides {
			given.Set(name, text)
		}
	}
	return must(given.Settings())
}

// A trial is a plan and what came of it.
type trial struct {
	*experiment.Plan
	results *experiment.Results
}

// plan reads an experiment file on a built-in system.
func (s *study) plan(name string) *experiment.Plan {
	file := s.read(name, nil)
	sys := must(load.System(context.Background(), file.System.Path, load.Options{}))
	plan, _, err := file.Plan(sys, nil)
	check(err)
	return plan
}

// runFile runs one, with any more learners.
func (s *study) runFile(name string, more ...experiment.Learner) trial {
	plan := s.plan(name)
	plan.Learners = append(plan.Learners, more...)
	return s.run(name, plan)
}

// run carries out a plan and saves its summary.
func (s *study) run(name string, plan *experiment.Plan) trial {
	log.Printf("%s: %d runs", name, plan.Total())
	results := must(experiment.Run(context.Background(), plan, experiment.Options{NoCurves: true}))
	var summary bytes.Buffer
	check(results.Summary.WriteCSV(&summary))
	s.save(name+".csv", summary.Bytes())
	return trial{plan, results}
}

func (t trial) tally(condition, learner int) *experiment.Tally {
	return &t.results.Summary.Rows[condition*len(t.Learners)+learner]
}

func (s *study) save(name string, contents []byte) {
	check(os.WriteFile(filepath.Join(s.out, name), contents, 0o666))
}

func (s *study) draw(name string, f figure.Figure) {
	s.save("study-"+name+".svg", []byte(f.Drawing().SVG()))
}
