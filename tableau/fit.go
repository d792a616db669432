package tableau

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const (
	// DefaultStarts is how many starts Batch makes on ambiguous data.
	DefaultStarts = 30
	// maxStarts bounds the memory that their results take.
	maxStarts = 100_000
)

// restartRanges bound the weights of the later starts, in turn. Large weights
// commit to an analysis, and small ones let the data choose; either can be the
// only way to the best fit.
var restartRanges = [...]float64{10, 1, 3}

// Options say how to fit. Begin from DefaultOptions.
type Options struct {
	// Method is Batch{} if nil.
	Method Method
	Prior  Prior
	// Init is every weight's value at the first start.
	Init          float64
	AllowNegative bool
	// Starts is by default DefaultStarts for Batch on ambiguous data, and else 1.
	Starts int
	// Seed sets the later starts, and the order of SGD's data.
	Seed uint64
	// Jobs is how many starts run at once, by default one a core. It changes no result.
	Jobs int
	// Progress, if not nil, is called after each start, from any goroutine.
	Progress func(done, starts int)
}

// DefaultOptions are those of the command: Batch, no prior, and weights that start at 1.
func DefaultOptions() Options { return Options{Method: Batch{}, Init: 1, Seed: 1} }

// A Method is Batch or SGD.
type Method interface {
	check() error
	defaultStarts(*Tableaux) int
	prepare(*fitting) climber
}

// A climber takes one start to its end. Several may run at once.
type climber func(context.Context, *start) error

// A Stop is why a method stopped.
type Stop string

const (
	StopGradient  Stop = "converged"       // the gradient is zero, within tolerance
	StopPrecision Stop = "no improvement"  // no step lowers the objective by more than rounding error
	StopLimit     Stop = "iteration limit" // the weights are not yet the best
	StopUpdates   Stop = "updates done"    // SGD always runs to its end
)

// A Fit is the best that any start reached.
type Fit struct {
	*Prediction
	Weights []float64
	// Objective is minus the log likelihood, plus the prior's penalty.
	Objective float64
	// Reached of the Starts ended with this objective.
	Starts, Reached int
	// Stop and Iterations are those of the first start that did.
	Stop       Stop
	Iterations int
}

// A fitting is what all starts share.
type fitting struct {
	*Tableaux
	Options
	totalFrequency, leastFrequency float64
}

type start struct {
	weights    []float64
	random     *rand.Rand
	objective  float64
	stop       Stop
	iterations int
}

// Check finds the faults in options that do not depend on the tableaux.
func (o Options) Check() error {
	switch {
	case !inRange(o.Init):
		return fmt.Errorf("weights start at %v; they must lie within ±%v", o.Init, maxSize)
	case o.Init < 0 && !o.AllowNegative:
		return fmt.Errorf("weights start at %v, but negative weights are not allowed", o.Init)
	case o.Starts < 0 || o.Starts > maxStarts:
		return fmt.Errorf("the number of starts is %d; it must be from 1 to %d", o.Starts, maxStarts)
	case o.Jobs < 0:
		return errNegative("the number of jobs", o.Jobs)
	}
	if err := o.Prior.check(); err != nil || o.Method == nil {
		return err
	}
	return o.Method.check()
}

func errNegative(what string, n int) error {
	return fmt.Errorf("%s is %d; it must be above 0", what, n)
}

// Fit finds the weights that minimise the objective.
func (t *Tableaux) Fit(ctx context.Context, options Options) (*Fit, error) {
	f, err := newFitting(t, options)
	if err != nil {
		return nil, err
	}
	climb := f.Method.prepare(f)
	starts := make([]start, cmp.Or(f.Starts, f.Method.defaultStarts(t)))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(f.Jobs, runtime.GOMAXPROCS(0)))
	var done atomic.Int64
	for i := range starts {
		group.Go(func() error {
			starts[i] = f.start(i)
			err := climb(ctx, &starts[i])
			if f.Progress != nil {
				f.Progress(int(done.Add(1)), len(starts))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return f.best(starts), nil
}

func newFitting(t *Tableaux, options Options) (*fitting, error) {
	if err := cmp.Or(t.check(), options.Check()); err != nil {
		return nil, err
	}
	if g := options.Prior.Gaussians; g != nil && len(g) != len(t.Constraints) {
		return nil, fmt.Errorf("there are %d Gaussians for %d constraints", len(g), len(t.Constraints))
	}
	if options.Method == nil {
		options.Method = Batch{}
	}
	f := &fitting{Tableaux: t, Options: options, leastFrequency: math.Inf(1)}
	for _, out := range t.observed() {
		f.totalFrequency += out.Frequency
		f.leastFrequency = min(f.leastFrequency, out.Frequency)
	}
	if f.totalFrequency < 1/maxSize {
		return nil, errors.New("nothing is observed; give some output a number above 0 in a column named frequency")
	}
	return f, nil
}

// start depends only on the seed and i, so more starts never give a worse fit.
func (f *fitting) start(i int) start {
	s := start{weights: slices.Repeat([]float64{f.Init}, len(f.Constraints)), random: rand.New(rand.NewPCG(f.Seed, uint64(i)))}
	if i > 0 {
		restartRange := restartRanges[i%len(restartRanges)]
		for c := range s.weights {
			if s.weights[c] = restartRange * s.random.Float64(); f.AllowNegative {
				s.weights[c] = 2*s.weights[c] - restartRange
			}
		}
	}
	return s
}

// best takes the first start among those that tie, so that rounding does not choose.
func (f *fitting) best(starts []start) *Fit {
	least := slices.MinFunc(starts, func(a, b start) int { return cmp.Compare(a.objective, b.objective) }).objective
	margin := 1e-4*min(1, f.leastFrequency) + 1e-9*math.Abs(least)
	tied := slices.DeleteFunc(slices.Clone(starts), func(s start) bool { return s.objective > least+margin })
	s := tied[0]
	fit := &Fit{Prediction: f.predict(s.weights), Weights: s.weights, Starts: len(starts), Reached: len(tied), Stop: s.stop, Iterations: s.iterations}
	fit.Objective = f.Prior.penalty(s.weights) - fit.LogLikelihood
	return fit
}
