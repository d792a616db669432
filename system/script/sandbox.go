package script

import (
	"cmp"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"go.starlark.net/starlark"
)

// A sandbox runs a script's functions on several cores, within limits.
type sandbox struct {
	program *program
	options Options
	limits  limits
	workers []*worker
	runs    atomic.Int64
	start   time.Time
	ceiling uint64 // on the heap

	mu        sync.Mutex // guards the rest, and the options' callbacks
	printed   int
	abandoned bool
}

// A worker is one Starlark thread.
type worker struct {
	*sandbox
	thread starlark.Thread
	prints []string

	callStart   uint64        // the thread's steps when the current call began
	calls       atomic.Uint64 // odd during a call
	callCeiling atomic.Uint64 // on the heap; 0 until the call has proved slow
	checkedAt   time.Duration
	closeChecks int // how many more steps are each to be checked
}

func newSandbox(p *program, options Options, limits limits) *sandbox {
	box := &sandbox{program: p, options: options, limits: limits, start: time.Now(), ceiling: heapBaseline() + limits.memory}
	const most = 1024
	for range min(cmp.Or(max(options.Jobs, 0), runtime.GOMAXPROCS(0)), most) {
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
	if err := w.program.checkFreezable(globals); err != nil {
		return nil, err
	}
	globals.Freeze()
	return globals, nil
}

// begin starts the limits of one call, and returns the function that ends it.
func (w *worker) begin() (end func()) {
	w.callStart = w.thread.Steps
	w.thread.SetMaxExecutionSteps(w.thread.Steps + checkSteps)
	w.callCeiling.Store(0)
	w.calls.Add(1)
	return func() { w.calls.Add(1) }
}
