// Package sandbox runs Starlark scripts safely: within limits, with frozen globals, and with errors that give a
// place, a backtrace and a hint. Parse a script in a [Dialect], make a [New] sandbox, and call [Sandbox.Each] under
// [Sandbox.Watch].
package sandbox

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"go.starlark.net/starlark"

	"github.com/paramlearn/paramlearn/internal/parallel"
)

// A Sandbox runs a script's functions on several cores, within limits.
type Sandbox struct {
	program *Program
	limits  Limits
	workers []*Worker
	start   time.Time
	ceiling uint64 // on the heap

	mu        sync.Mutex // guards the rest, and the callbacks
	printer   Printer    // with no Show to drop prints
	abandoned bool
}

// A Worker is one Starlark thread.
type Worker struct {
	*Sandbox
	thread starlark.Thread
	prints []string

	function    atomic.Pointer[starlark.Function] // the last called
	callStart   uint64                            // the thread's steps when the current call began
	calls       atomic.Uint64                     // odd during a call
	callCeiling atomic.Uint64                     // on the heap; 0 until the call has proved slow
	checkedAt   time.Duration
	weighedAt   time.Duration // when it last looked at memory
	closeChecks int           // how many more steps are each to be checked
}

// ballast makes the heap look larger, at the cost of no page. Starlark allocates at nearly every step, and in a small
// heap the collector would run every few milliseconds and hold up all cores.
var ballast = sync.OnceValue(func() []byte { return make([]byte, 16<<20) })

// New returns a sandbox with so many workers, or one for each core if jobs is 0.
func New(p *Program, jobs int, show func(message string), limits Limits) *Sandbox {
	box := &Sandbox{program: p, limits: limits, start: time.Now(), ceiling: heapBaseline() + limits.Memory}
	box.printer.Show = show
	const most = 1024
	for range min(parallel.Options{Jobs: jobs}.Workers(), most) {
		w := &Worker{Sandbox: box}
		w.thread.OnMaxSteps = w.check
		w.thread.Print = func(_ *starlark.Thread, message string) {
			if len(w.prints) <= limits.Prints {
				w.prints = append(w.prints, message)
			}
		}
		box.workers = append(box.workers, w)
	}
	return box
}

// NewWorker returns the only worker of a sandbox, for a script that is called now and then over a long time. Call it
// under [Sandbox.Watch], as often as need be. It shows each print at once.
func NewWorker(p *Program, show func(message string), limits Limits) *Worker {
	w := New(p, 1, nil, limits).workers[0]
	w.thread.Print = func(_ *starlark.Thread, message string) { show(message) }
	return w
}

// A Printer shows the first of a script's prints.
type Printer struct {
	Show    func(message string)
	printed int
}

// Print shows a message, unless there have been so many already.
func (p *Printer) Print(message string, most int) {
	if p.printed < most {
		p.Show(message)
	} else if p.printed == most {
		p.Show(fmt.Sprintf("(only the first %d prints are shown)", most))
	}
	p.printed++
}

// Each runs tasks 0 to n-1 in parallel. Prints and the error are those of
// running them in order.
func (box *Sandbox) Each(n int, progress func(done, total int), task func(w *Worker, i int) error) error {
	type outcome struct {
		done   bool
		prints []string
		err    error
	}
	var (
		outcomes = make([]outcome, n)
		reported int
		failure  error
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
	loop := parallel.Options{Jobs: len(box.workers)}
	return parallel.EachWith(context.Background(), n, loop, func(index int) func(int) error { // Watch interrupts it
		w := box.workers[index]
		return func(i int) error {
			w.thread.Steps, w.prints = 0, nil
			err := task(w, i)
			report(i, outcome{true, w.prints, err})
			return err
		}
	})
}

func (box *Sandbox) print(messages []string) {
	if box.printer.Show == nil || box.abandoned {
		return
	}
	for _, message := range messages {
		box.printer.Print(message, box.limits.Prints)
	}
}

func (box *Sandbox) stop(reason string) {
	for _, w := range box.workers {
		w.thread.Cancel(reason)
	}
}

// Call calls a function of the script, within the limits.
func (w *Worker) Call(function starlark.Callable, args ...starlark.Value) (starlark.Value, error) {
	if defined, _ := function.(*starlark.Function); defined != w.function.Load() {
		w.function.Store(defined)
	}
	w.begin()
	defer w.end()
	result, err := starlark.Call(&w.thread, function, args, nil)
	return result, w.program.explain(err)
}

// AppendCalls adds the calls that are under way to a stack, the outermost first.
func (w *Worker) AppendCalls(calls starlark.CallStack) starlark.CallStack {
	for depth := w.thread.CallStackDepth() - 1; depth >= 0; depth-- {
		calls = append(calls, w.thread.CallFrame(depth))
	}
	return calls
}

// RunTopLevel returns the script's globals, frozen so that workers can share them.
func (w *Worker) RunTopLevel() (starlark.StringDict, error) {
	w.begin()
	defer w.end()
	globals, err := w.program.compiled.Init(&w.thread, w.program.library)
	if err != nil {
		return nil, w.program.explain(err)
	}
	if err := w.program.checkFreezable(globals); err != nil {
		return nil, err
	}
	globals.Freeze()
	return globals, nil
}

// begin starts the limits of one call.
func (w *Worker) begin() {
	w.callStart = w.thread.Steps
	w.thread.SetMaxExecutionSteps(w.thread.Steps + checkSteps)
	w.callCeiling.Store(0)
	w.calls.Add(1)
}

func (w *Worker) end() {
	const busy = 100 // calls; a script that is only being described makes one, and needs no ballast
	if w.calls.Add(1) == 2*busy {
		ballast()
	}
}
