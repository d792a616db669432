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
	"slices"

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
	if err := d.checkLoopedBans(); err != nil {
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
