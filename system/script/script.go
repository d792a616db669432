// Package script reads a system from a Starlark script.
//
// Grammars are never listed. The script's functions are given a grammar whose
// parameters are undecided, and are run once for each way of answering the
// parameters that they read. Cost follows what an input touches, not 2^n.
//
// A script has no files, network or clock, and its globals are frozen once its
// top level has run, so its meaning does not depend on the number of workers.
package script

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"go.starlark.net/starlark"

	"github.com/paramlearn/paramlearn/system"
)

// Options are the settings of [Read]. The zero value is ready to use.
type Options struct {
	// Jobs is the number of workers; 0 means one for each core.
	Jobs int
	// Progress is told how many inputs have been traced.
	Progress func(done, total int)
	// Print receives what the script prints, in the order of its inputs.
	Print func(message string)
}

// Read runs a script and returns the system that it defines. Messages call the
// script by name.
//
// A script that passes a limit inside one of Starlark's built-in functions
// cannot be interrupted: Read returns, and its goroutine ends with that call.
func Read(ctx context.Context, name string, source []byte, options Options) (*system.Definition, error) {
	return read(ctx, name, source, options, defaultLimits)
}

func read(ctx context.Context, name string, source []byte, options Options, limits limits) (*system.Definition, error) {
	p, err := parse(name, source)
	if err != nil {
		return nil, err
	}
	box := newSandbox(p, options, limits)
	var definition *system.Definition
	if err := box.watch(ctx, func() (err error) {
		definition, err = define(box)
		return err
	}); err != nil {
		return nil, err
	}
	return definition, nil
}

func define(box *sandbox) (*system.Definition, error) {
	var d *declarations
	err := box.each(1, nil, func(w *worker, _ int) (err error) {
		d, err = declare(w)
		return err
	})
	if err != nil {
		return nil, err
	}

	d.Legal = make([][]system.Partial, len(d.bans))
	err = box.each(len(d.bans), nil, func(w *worker, i int) (err error) {
		d.Legal[i], err = d.traceLegal(w, d.bans[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	legality, err := system.NewLegality(len(d.Parameters), d.Legal)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.name, err)
	}

	mappings := make([][]system.Mapping, len(d.inputs))
	err = box.each(len(d.inputs), box.options.Progress, func(w *worker, i int) (err error) {
		mappings[i], err = d.traceInput(w, legality, i)
		return err
	})
	if err != nil {
		return nil, err
	}
	d.Mappings = slices.Concat(mappings...)
	return &d.Definition, nil
}

// traceLegal returns the partial grammars that a legal function accepts.
func (d *declarations) traceLegal(w *worker, ban starlark.Callable) ([]system.Partial, error) {
	var accepted []system.Partial
	g := newGrammar(d.Parameters, d.positions, nil)
	for runs := 1; g.next(); runs++ {
		if runs > w.limits.legalRuns {
			return nil, d.errorIn(ban, "legal reads so many parameters together that it takes over %d runs; "+
				"make it a list with one function for each ban: legal = [lambda g: …, lambda g: …]", w.limits.legalRuns)
		}
		result, err := w.call(ban, g)
		if err != nil {
			return nil, fmt.Errorf("%w\n  for the grammar %s", err, g.conditions())
		}
		switch result.(type) {
		case starlark.Bool, starlark.Int:
		default:
			return nil, d.errorIn(ban, "legal returned %s for the grammar %s; return True or False", brief(result), g.conditions())
		}
		if result.Truth() {
			accepted = append(accepted, g.read)
		}
	}
	return accepted, nil
}

// traceInput returns one mapping for each output that an input can have.
func (d *declarations) traceInput(w *worker, legality *system.Legality, input int) ([]system.Mapping, error) {
	var (
		mappings []system.Mapping
		outputs  []string
		byOutput = map[string]int{}
		g        = newGrammar(d.Parameters, d.positions, legality)
	)
	runs := 0
	for g.next() {
		if runs++; runs > w.limits.inputRuns {
			return nil, d.errorIn(d.generate, "generate reads so many parameters for the input %q that it takes over %d runs; "+
				"read a parameter only where it matters, or split the input into smaller ones", d.Inputs[input], w.limits.inputRuns)
		}
		result, err := w.call(d.generate, g, d.inputs[input])
		if err == nil {
			outputs, err = d.outputs(outputs[:0], result)
		}
		if err != nil {
			return nil, fmt.Errorf("%w\n  for the input %q and the grammar %s", err, d.Inputs[input], g.conditions())
		}
		for _, output := range outputs {
			i, known := byOutput[output]
			if !known {
				if !utf8.ValidString(output) {
					return nil, d.errorIn(d.generate, "the output %q holds part of a character; %s", output, bytesHint)
				}
				i, byOutput[output] = len(mappings), len(mappings)
				mappings = append(mappings, system.Mapping{Input: input, Output: output})
			}
			mappings[i].Grammars = append(mappings[i].Grammars, g.read)
		}
	}
	if w.runs.Add(int64(runs)) > w.limits.totalRuns {
		return nil, d.errorIn(d.generate, "generate takes over %d runs in all; use fewer inputs, or read a parameter only where it matters", w.limits.totalRuns)
	}
	if d.Weighted {
		return mappings, d.weigh(w, mappings)
	}
	return mappings, nil
}

// outputs appends the strings that generate returned. They are trimmed, as the
// cells of tables and corpora are.
func (d *declarations) outputs(outputs []string, result starlark.Value) ([]string, error) {
	switch result := result.(type) {
	case starlark.NoneType:
		return outputs, nil
	case starlark.String:
		return append(outputs, strings.TrimSpace(string(result))), nil
	case *starlark.List, starlark.Tuple, *starlark.Set:
		items := starlark.Iterate(result)
		defer items.Done()
		for item := starlark.Value(nil); items.Next(&item); {
			output, ok := item.(starlark.String)
			if !ok {
				return nil, d.errorIn(d.generate, `generate returned a %s that holds %s; each output is one string, such as " ".join(words)`, result.Type(), brief(item))
			}
			outputs = append(outputs, strings.TrimSpace(string(output)))
		}
		return outputs, nil
	}
	return nil, d.errorIn(d.generate, "generate returned %s; return a string, a list of strings, or None", brief(result))
}

func (d *declarations) weigh(w *worker, mappings []system.Mapping) error {
	for i := range mappings {
		m := &mappings[i]
		result, err := w.call(d.frequency, d.inputs[m.Input], starlark.String(m.Output))
		if err == nil {
			var isNumber bool
			m.Frequency, isNumber = starlark.AsFloat(result)
			if !isNumber || m.Frequency < 0 || math.IsNaN(m.Frequency) || math.IsInf(m.Frequency, 0) {
				err = d.errorIn(d.frequency, "frequency returned %s; return a number, 0 or more", brief(result))
			}
		}
		if err != nil {
			return fmt.Errorf("%w\n  for the input %q and the output %q", err, d.Inputs[m.Input], m.Output)
		}
	}
	return nil
}
