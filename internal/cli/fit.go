package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/paramlearn/paramlearn/internal/fitreport"
	"github.com/paramlearn/paramlearn/tableau"
)

type fitFlags struct {
	*tableauFlags
	options  tableau.Options
	method   string
	batch    tableau.Batch
	sgd      tableau.SGD
	gaussian tableau.Gaussian
	bias     string
}

func newFit() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit FILE...",
		Short: "Fit MaxEnt weights to tableaux",
		Long: `Fit the weights of a MaxEnt grammar to each file of tableaux, with or without
hidden structure.

A file has the columns input, output, hidden (optional) and frequency, then one
for each constraint. The formats of OTSoft, maxent.ot, hgR and
Hidden-Structure-MaxEnt are read as they are, from CSV, TSV or xlsx; - is
standard input.

There is no prior unless you give one. Hidden structure has local optima, so
such a file gets several starts, and the best is kept.`,
		Example: `  paramlearn fit examples/clusters.csv --sigma 10
  paramlearn fit examples/stress.csv --sigma 10 --out results
  paramlearn fit languages/*.csv --format csv
  paramlearn fit examples/stress.csv --method sgd --rate 0.1 --epochs 200`,
		Args: tableauFiles(false),
	}
	f := fitFlags{options: tableau.DefaultOptions()}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Float64Var(&f.gaussian.Sigma, "sigma", 0, "standard deviation of a Gaussian prior on every weight (default: no prior)")
	flags.Float64Var(&f.gaussian.Mu, "mu", 0, "mean of that prior (default 0)")
	flags.StringVar(&f.bias, "bias", "", "`file` of constraint, mu and sigma, which overrides --mu and --sigma")
	flags.Float64Var(&f.options.Prior.L1, "l1", 0, "add this times the sum of the weights' sizes to the objective")
	flags.Float64Var(&f.options.Init, "init", f.options.Init, "every weight's value at the first start")
	flags.BoolVar(&f.options.AllowNegative, "allow-negative", false, "let weights go below 0")
	flags.IntVar(&f.options.Starts, "starts", 0, fmt.Sprintf("starts, all but the first random (default: %d for batch with hidden structure, else 1)", tableau.DefaultStarts))
	flags.Uint64Var(&f.options.Seed, "seed", f.options.Seed, "the seed of the random starts, and of sgd's data")
	addChoiceFlag(cmd, &f.method, "method", "batch", "all data at once, or the online learner of Prickett et al. (2019)", "batch", "sgd")
	flags.IntVar(&f.batch.MaxIterations, "iterations", tableau.DefaultIterations, "batch: the most iterations of one start")
	flags.Float64Var(&f.sgd.Rate, "rate", tableau.DefaultRate, "sgd: the learning rate")
	flags.IntVar(&f.sgd.Updates, "updates", 0, fmt.Sprintf("sgd: data to hear (default: %d, or %d epochs if that is more)", tableau.DefaultUpdates, tableau.DefaultEpochs))
	flags.IntVar(&f.sgd.Epochs, "epochs", 0, "sgd: the same, in passes over the observed outputs")
	addChoiceFlag(cmd, &f.sgd.Order, "order", "", "sgd: shuffle, sample or listed (default: shuffle, or sample if frequencies differ)", tableau.Shuffle, tableau.Sample, tableau.Listed)
	flags.IntVar(&f.options.Jobs, "jobs", 0, "workers (default: all cores)")
	f.tableauFlags = addTableauFlags(cmd, fitreport.Fits)
	cmd.MarkFlagsMutuallyExclusive("updates", "epochs")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := cmp.Or(f.settle(cmd), checkStdin(append([]string{f.bias}, paths...)...)); err != nil {
			return usage(err)
		}
		results, err := f.fitAll(cmd, paths)
		if err != nil {
			return err
		}
		return f.report(cmd, results)
	}
	return cmd
}

// settle refuses any flag that would otherwise be ignored.
func (f *fitFlags) settle(cmd *cobra.Command) error {
	flags := cmd.Flags()
	for _, name := range []string{"sigma", "starts", "iterations", "rate", "updates", "epochs"} {
		if value := flags.Lookup(name).Value.String(); flags.Changed(name) && (value == "0" || value[0] == '-') {
			return fmt.Errorf("--%s is %s; it must be above 0", name, value)
		}
	}
	f.options.Method = f.batch
	foreign, other := []string{"rate", "updates", "epochs", "order"}, "sgd"
	if f.method == "sgd" {
		f.options.Method, foreign, other = f.sgd, []string{"iterations"}, "batch"
	}
	if i := slices.IndexFunc(foreign, flags.Changed); i >= 0 {
		return fmt.Errorf("--%s needs --method %s", foreign[i], other)
	}
	if flags.Changed("mu") && !flags.Changed("sigma") {
		return errors.New("--mu needs --sigma, to say how strongly weights are drawn to it")
	}
	if f.options.Init < 0 && !f.options.AllowNegative {
		return errors.New("a negative --init needs --allow-negative")
	}
	return cmp.Or(f.gaussian.Check(), f.options.Check())
}

func (f *fitFlags) fitAll(cmd *cobra.Command, paths []string) ([]fitreport.Result, error) {
	var bias []byte // read once, since it may be a stream
	if f.bias != "" {
		var err error
		if bias, err = readSmallFile(cmd, f.bias); err != nil {
			return nil, err
		}
	}
	bar := newProgressBar(cmd, "fitting")
	defer bar.close()
	options, jobs := f.options, cmp.Or(f.options.Jobs, runtime.GOMAXPROCS(0))
	options.Jobs = max(1, jobs/len(paths))
	if len(paths) == 1 {
		options.Progress = bar.update
		// Most of what one file allocates stays in use, so collecting it early only costs time.
		defer debug.SetGCPercent(debug.SetGCPercent(400))
	}

	results, failures := make([]fitreport.Result, len(paths)), make([]error, len(paths))
	var group errgroup.Group
	group.SetLimit(jobs)
	var done atomic.Int64
	var failed atomic.Bool
	// Files that have begun are finished, so the first bad one is always the one reported.
	for i := 0; i < len(paths) && !failed.Load(); i++ {
		group.Go(func() error {
			if results[i], failures[i] = f.fitFile(cmd, paths[i], bias, options); failures[i] != nil {
				failed.Store(true)
			}
			bar.update(int(done.Add(1)), len(paths))
			return nil
		})
	}
	return results, cmp.Or(group.Wait(), cmd.Context().Err(), cmp.Or(failures...))
}

func (f *fitFlags) fitFile(cmd *cobra.Command, path string, bias []byte, options tableau.Options) (fitreport.Result, error) {
	t, err := f.read(cmd, path)
	if err != nil {
		return fitreport.Result{}, err
	}
	if f.bias != "" {
		if options.Prior.Gaussians, err = t.ReadBias(inputName(f.bias), bytes.NewReader(bias), f.gaussian); err != nil {
			return fitreport.Result{}, fmt.Errorf("%w (fitting %s)", err, inputName(path))
		}
	} else if f.gaussian.Sigma > 0 {
		options.Prior.Gaussians = slices.Repeat([]tableau.Gaussian{f.gaussian}, len(t.Constraints))
	}
	fit, err := t.Fit(cmd.Context(), options)
	if err != nil {
		return fitreport.Result{}, fmt.Errorf("%s: %w", inputName(path), err)
	}
	return fitreport.NewResult(path, t, fit, &options), nil
}
