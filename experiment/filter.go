package experiment

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/paramlearn/paramlearn/internal/lookup"
	"github.com/paramlearn/paramlearn/internal/sandbox"
	"github.com/paramlearn/paramlearn/system"
)

// A Filter is a Starlark expression over input, output and words, which is True for the data that may be heard.
// The empty Filter lets all pass.
type Filter string

func parseFilter(text string) (Filter, error) {
	f := Filter(strings.TrimSpace(text))
	if _, err := f.compile(); err != nil {
		return "", fmt.Errorf("must be an expression over input, output and words, such as len(words) <= 3 (%w)", err)
	}
	return f, nil
}

func (f Filter) compile() (*sandbox.Program, error) {
	if _, err := new(syntax.FileOptions).ParseExpr("only", string(f), 0); err != nil {
		return nil, withoutPlace(err)
	}
	program, err := sandbox.Dialect{}.Parse("only", []byte("only = lambda input, output, words: (\n"+f+"\n)"))
	return program, withoutPlace(err)
}

var placeInFilter = regexp.MustCompile(`^only(:\d+)*: |(?s)\n.*`)

// withoutPlace drops the line and the backtrace, which tell nothing about one expression.
func withoutPlace(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(placeInFilter.ReplaceAllString(err.Error(), ""))
}

// passing tells for each of a system's data whether it may be heard.
func (f Filter) passing(sys *system.System) ([]bool, error) {
	program, err := f.compile()
	if err != nil {
		return nil, err
	}
	if sys.InputsHidden() && len(program.Mentions["input"]) > 1 {
		return nil, errors.New("reads input, but the system's inputs are hidden; use output and words, or show them")
	}
	box, passes := sandbox.New(program, 1, nil, sandbox.DefaultLimits), make([]bool, sys.Len())
	return passes, box.Watch(context.Background(), func() error {
		return box.Each(1, nil, func(w *sandbox.Worker, _ int) error {
			globals, err := w.RunTopLevel()
			for d := 0; d < len(passes) && err == nil; d++ {
				input, output := sys.Input(system.Datum(d)), sys.Output(system.Datum(d))
				if passes[d], err = askFilter(w, globals["only"].(starlark.Callable), input, output); err != nil {
					err = fmt.Errorf("fails on %s: %w", lookup.Quote(input, output), withoutPlace(err))
				}
			}
			return err
		})
	})
}

func askFilter(w *sandbox.Worker, only starlark.Callable, input, output string) (bool, error) {
	result, err := w.Call(only, starlark.String(input), starlark.String(output), sandbox.WordsOf(output))
	passes, isBool := result.(starlark.Bool)
	if err == nil && !isBool {
		err = fmt.Errorf(`it gives %s; make it True or False, as in "Adv" in words`, sandbox.Brief(result))
	}
	return bool(passes), err
}
