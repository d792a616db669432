package script

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"go.starlark.net/starlark"
)

// MaxBytes is the size of the largest script.
const MaxBytes = 1 << 20

type limits struct {
	callSteps, inputSteps uint64
	depth                 int
	legalRuns, inputRuns  int
	totalRuns             int64
	memory                uint64
	callTime              time.Duration
	prints                int
}

var defaultLimits = limits{
	callSteps:  50_000_000,
	inputSteps: 2_000_000_000,
	depth:      2000,
	legalRuns:  1 << 17,
	inputRuns:  1 << 20,
	totalRuns:  20_000_000,
	memory:     1 << 30,
	callTime:   10 * time.Second,
	prints:     10_000,
}

const (
	checkSteps  = 4096 // between a worker's checks of its own limits
	watchPeriod = 5 * time.Millisecond
	// gracePeriod is how long a stopped script has to say where it was.
	gracePeriod = 500 * time.Millisecond
)

// A sandbox runs a script's functions on several cores, within limits.
type sandbox struct {
	program *program
	options Options
	limits  limits
	workers []*worker
	runs    atomic.Int64

	mu        sync.Mutex // guards the rest, and the options' callbacks
	printed   int
	abandoned bool
}

// A worker is one Starlark thread.
type worker struct {
	*sandbox
	thread    starlark.Thread
	callStart uint64        // the thread's steps when the current call began
	calls     atomic.Uint64 // odd during a call
	prints    []string
}

func newSandbox(p *program, options Options, limits limits) *sandbox {
	box := &sandbox{program: p, options: options, limits: limits}
	for range cmp.Or(max(options.Jobs, 0), runtime.GOMAXPROCS(0)) {
		w := &worker{sandbox: box}
		w.thread.OnMaxSteps = w.check
		w.thread.Print = func(_ *starlark.Thread, message string) {
			if len(w.prints) <= limits.prints {
				w.prints = append(w.prints, message)
			}
		}
		box.workers = append(box.workers, w)
	}
	return box
}

// each runs tasks 0 to n-1 in parallel. Prints and the error are those of
// running them in order.
func (box *sandbox) each(n int, progress func(done, total int), task func(w *worker, i int) error) error {
	type outcome struct {
		done   bool
		prints []string
		err    error
	}
	var (
		outcomes = make([]outcome, n)
		reported int
		failure  error
		failed   atomic.Bool
		next     atomic.Int64
		group    sync.WaitGroup
	)
	report := func(i int, o outcome) {
		box.mu.Lock()
		defer box.mu.Unlock()
		outcomes[i] = o
		for ; failure == nil && reported < n && outcomes[reported].done; reported++ {
			box.print(outcomes[reported].prints)
			failure, outcomes[reported].prints = outcomes[reported].err, nil
		}
		if failure != nil {
			box.stop("an earlier input failed")
		} else if progress != nil && !box.abandoned {
			progress(reported, n)
		}
	}
	for _, w := range box.workers[:min(n, len(box.workers))] {
		group.Go(func() {
			for !failed.Load() {
				i := int(next.Add(1)) - 1
				if i >= n {
					return
				}
				w.thread.Steps, w.prints = 0, nil
				err := task(w, i)
				if err != nil {
					failed.Store(true)
				}
				report(i, outcome{true, w.prints, err})
			}
		})
	}
	group.Wait()
	return failure
}

func (box *sandbox) print(messages []string) {
	if box.options.Print == nil || box.abandoned {
		return
	}
	for _, message := range messages {
		if box.printed < box.limits.prints {
			box.options.Print(message)
		} else if box.printed == box.limits.prints {
			box.options.Print(fmt.Sprintf("(only the first %d prints are shown)", box.printed))
		}
		box.printed++
	}
}

func (box *sandbox) stop(reason string) {
	for _, w := range box.workers {
		w.thread.Cancel(reason)
	}
}

func (w *worker) call(function starlark.Callable, args ...starlark.Value) (starlark.Value, error) {
	defer w.begin()()
	result, err := starlark.Call(&w.thread, function, args, nil)
	return result, w.program.explain(err)
}

// runTopLevel returns the script's globals, frozen so that workers can share them.
func (w *worker) runTopLevel() (starlark.StringDict, error) {
	defer w.begin()()
	globals, err := w.program.compiled.Init(&w.thread, library())
	if err != nil {
		return nil, w.program.explain(err)
	}
	globals.Freeze()
	return globals, nil
}

// begin starts the limits of one call, and returns the function that ends it.
func (w *worker) begin() (end func()) {
	w.callStart = w.thread.Steps
	w.thread.SetMaxExecutionSteps(w.thread.Steps + checkSteps)
	w.calls.Add(1)
	return func() { w.calls.Add(1) }
}

func (w *worker) check(thread *starlark.Thread) {
	switch {
	case thread.CallStackDepth() > w.limits.depth:
		thread.Cancel(fmt.Sprintf("calls are nested over %d deep; look for a recursion that never ends", w.limits.depth))
	case thread.Steps-w.callStart > w.limits.callSteps:
		thread.Cancel(fmt.Sprintf("stopped after %d steps; look for a loop that never ends", w.limits.callSteps))
	case thread.Steps > w.limits.inputSteps:
		thread.Cancel(fmt.Sprintf("stopped after %d steps on one input; move work that needs no parameter to the top level", w.limits.inputSteps))
	}
	thread.SetMaxExecutionSteps(thread.Steps + checkSteps)
}

// watch runs work, and stops it on the limits that counting steps cannot see:
// one step may copy a string of any size.
func (box *sandbox) watch(ctx context.Context, work func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// The collector lets garbage grow to its goal, which the host's heap sets.
	ceiling := metric("/gc/heap/goal:bytes") + box.limits.memory
	done := make(chan error, 1)
	go func() { done <- work() }()
	defer func() {
		box.mu.Lock()
		defer box.mu.Unlock()
		box.abandoned = true
	}()

	ticker := time.NewTicker(watchPeriod)
	defer ticker.Stop()
	// Time is counted in ticks, so that a suspended process uses none.
	calls, spent := make([]uint64, len(box.workers)), make([]time.Duration, len(box.workers))
	reason := ""
	for reason == "" {
		select {
		case err := <-done:
			return err
		case <-ctx.Done():
			box.stop("interrupted")
			return ctx.Err()
		case <-ticker.C:
		}
		if metric("/memory/classes/heap/objects:bytes") > ceiling {
			reason = fmt.Sprintf("stopped at %d MB of memory; look for a string or list that keeps growing", box.limits.memory>>20)
		}
		for i, w := range box.workers {
			if now := w.calls.Load(); now != calls[i] || now%2 == 0 {
				calls[i], spent[i] = now, 0
			} else if spent[i] += watchPeriod; spent[i] > box.limits.callTime {
				reason = fmt.Sprintf("stopped after %v in one call; look for a loop that never ends", box.limits.callTime)
			}
		}
	}
	box.stop(reason)
	select {
	case err := <-done:
		return err
	case <-time.After(gracePeriod):
		return fmt.Errorf("%s: %s", box.program.name, reason)
	}
}

func metric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
