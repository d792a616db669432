package experiment

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/paramlearn/paramlearn/internal/parallel"
	"github.com/paramlearn/paramlearn/system"
)

// A History is one run of an evolution.
type History struct {
	Lineage, Learner int // indices into the evolution
	Run              int // from 1
}

// A Generation is the children of a history at the end of their learning. Number 0 is the given population.
type Generation struct {
	History
	Number int
	// Prior is the mean of the children's beliefs, as in [Result.Prior].
	Prior []float64
	// Grammars are the shares of the children's most probable grammars. A child draws one among any that tie.
	Grammars system.Mixture

	adults []adult // nil where they are not kept
}

// Execute does the generations of an evolution that has passed [Evolution.Check], and calls emit with each in order,
// from the caller's goroutine. A generation is valid only during that call. Unless after is nil, the work starts
// after that one, which must be a decoded resting point: see [Evolution.Append].
//
// A child's data and draws depend only on the seed, the run, the generation and its number, and on the adults.
func (e *Evolution) Execute(
	ctx context.Context, after *Generation, options Options, emit func(*Generation) error,
) error {
	x := evolver{Evolution: e, loop: parallel.Options{Jobs: options.Jobs}, emit: emit, progress: options.Progress}
	x.nurseries = make([]nursery, x.loop.Workers())
	if after != nil {
		x.done = e.indexOf(after) + 1
	}
	for x.done < e.Total() {
		next := e.generationAt(x.done)
		var err error
		switch l := &e.Lineages[next.Lineage]; {
		case next.Number > 0:
			err = x.oneHistory(ctx, after)
		case l.isSmall() && e.Runs > 1:
			err = x.manyHistories(ctx, next.History)
		default:
			err = x.oneHistory(ctx, e.first(next.History))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isSmall reports whether a history has too few children to share among cores, and can be held whole.
func (l *Lineage) isSmall() bool {
	return l.Children <= 256 && l.Children*l.Generations <= 1<<15 && l.Children*l.Generations*l.Updates <= 1<<24
}

// generationAt returns the one with an index in the order of the result tables, with only its place filled in.
func (e *Evolution) generationAt(index int) *Generation {
	i := sort.SearchInts(e.starts, index+1) - 1
	within, length := index-e.starts[i], e.Lineages[i].Generations+1
	history := within / length
	return &Generation{History: History{i, history / e.Runs, 1 + history%e.Runs}, Number: within % length}
}

// indexOf returns a generation's place in the order of the result tables, from 0.
func (e *Evolution) indexOf(g *Generation) int {
	return e.starts[g.Lineage] + (g.Learner*e.Runs+g.Run-1)*(e.Lineages[g.Lineage].Generations+1) + g.Number
}

// first is a history's generation 0. One adult with all its grammars stands for its endless speakers.
func (e *Evolution) first(h History) *Generation {
	founders := e.founders[h.Lineage]
	g := &Generation{History: h, Prior: make([]float64, e.System.Key().Width()), Grammars: founders}
	founders.Prior(g.Prior)
	g.adults = make([]adult, 1)
	g.adults[0].hold(founders)
	return g
}

// An evolver is an evolution under way.
type evolver struct {
	*Evolution
	loop      parallel.Options
	nurseries []nursery // by worker
	done      int       // generations
	emit      func(*Generation) error
	progress  func(done, total int)
}

func (x *evolver) pass(g *Generation) error {
	x.done++
	x.show(0, 1)
	return x.emit(g)
}

// show counts a part of the next generation as done.
func (x *evolver) show(part, of int) {
	if x.progress != nil {
		x.progress(progressSteps*x.done+progressSteps*part/of, progressSteps*x.Total())
	}
}

// oneHistory shares each generation's children among the cores.
func (x *evolver) oneHistory(ctx context.Context, from *Generation) error {
	loop := x.loop
	if x.progress != nil {
		loop.Progress = x.show
	}
	return x.history(ctx, from, x.nurseries, loop, x.pass)
}

// manyHistories gives each core whole histories, from one on.
func (x *evolver) manyHistories(ctx context.Context, h History) error {
	histories := make([][]Generation, min(x.Runs-h.Run+1, 8*len(x.nurseries)))
	err := parallel.EachWith(ctx, len(histories), x.loop, func(worker int) func(int) error {
		return func(i int) error {
			first := x.first(History{h.Lineage, h.Learner, h.Run + i})
			return x.history(ctx, first, x.nurseries[worker:][:1], parallel.Options{Jobs: 1},
				func(g *Generation) error {
					histories[i] = append(histories[i], Generation{g.History, g.Number, g.Prior, g.Grammars, nil})
					return nil
				})
		}
	})
	for _, history := range histories {
		for i := 0; i < len(history) && err == nil; i++ {
			err = x.pass(&history[i])
		}
	}
	return err
}

// history emits the generations after one, and that too if it is the first. Two sets of adults take turns.
func (e *Evolution) history(ctx context.Context, last *Generation, nurseries []nursery, loop parallel.Options,
	emit func(*Generation) error,
) error {
	if last.Number == 0 {
		if err := emit(last); err != nil {
			return err
		}
	}
	l := &e.Lineages[last.Lineage]
	var spare []adult
	for last.Number < l.Generations {
		resize(&spare, l.Children)
		g := &Generation{History: last.History, Number: last.Number + 1, adults: spare}
		if err := e.raise(ctx, g, last, nurseries, loop); err != nil {
			return cmp.Or(ctx.Err(), fmt.Errorf("learner %q, in generation %d of run %d%s: %w",
				e.Learners[g.Learner].Label, g.Number, g.Run, e.plan.describeSwept(g.Lineage), err))
		}
		if err := emit(g); err != nil {
			return err
		}
		last, spare = g, last.adults
	}
	return nil
}

// raise fills in a generation. Its sums are over fixed groups of children, and so do not depend on the cores.
func (e *Evolution) raise(ctx context.Context, g, last *Generation, nurseries []nursery, loop parallel.Options) error {
	l, width := &e.Lineages[g.Lineage], len(last.Prior)
	size := min(max(16*blockSize/l.Updates, 1), 64)
	sums := make([]float64, width*ceilDiv(l.Children, size))
	err := parallel.EachWith(ctx, len(sums)/width, loop, func(worker int) func(int) error {
		n := &nurseries[worker]
		err := n.prepare(e, g.History)
		return func(group int) error {
			for child := group * size; child < min((group+1)*size, l.Children) && err == nil; child++ {
				err = n.raise(ctx, g, last, child, sums[group*width:][:width])
			}
			return err
		}
	})
	if err != nil {
		return err
	}
	g.Prior = make([]float64, width)
	for i, sum := range sums {
		g.Prior[i%width] += sum
	}
	for i := range g.Prior {
		g.Prior[i] /= float64(l.Children)
	}
	counts := map[system.Grammar]float64{}
	for i := range g.adults {
		counts[g.adults[i].grammar]++
	}
	for _, grammar := range slices.SortedFunc(maps.Keys(counts), e.System.Compare) {
		g.Grammars = append(g.Grammars,
			system.Hypothesis{Grammar: grammar, Probability: counts[grammar] / float64(l.Children)})
	}
	return nil
}
