package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/paramlearn/paramlearn/internal/app/task"
	"github.com/paramlearn/paramlearn/internal/list"
)

func tableauCommands() []*cobra.Command {
	oneFile := oneArgument("a file of tableaux, or - for standard input")
	return []*cobra.Command{
		onTask(new(task.Fit), &cobra.Command{
			Use:   "fit FILE...",
			Short: "Fit MaxEnt weights to tableaux",
			Long: `Fit the weights of a MaxEnt grammar to each file of tableaux, with or without
hidden structure, and give their standard errors.

A file has the columns input, output, hidden (optional) and frequency, then one
for each constraint. The formats of OTSoft, OT-Help, maxent.ot, hgR, GLaPL and
Hidden-Structure-MaxEnt are read as they are, from CSV, TSV or a workbook; - is
standard input.

There is no prior unless you give one. Hidden structure has local optima, so
such a file gets several starts, and the best is kept.`,
			Example: `  paramlearn fit examples/clusters.csv --sigma 10
  paramlearn fit examples/clusters.csv --drop each --out results
  paramlearn fit examples/clusters.csv --sigma 0.3,1,3,10 --folds 10
  paramlearn fit languages/*.csv --format csv
  paramlearn fit examples/stress.csv --method sgd --rate 0.1 --epochs 200`,
			Args: func(cmd *cobra.Command, paths []string) error { return oneFile(cmd, list.First(paths, 1)) },
			PreRun: func(_ *cobra.Command, paths []string) {
				if len(paths) == 1 { // most of what one file allocates stays in use, so collecting early is a waste
					debug.SetGCPercent(400)
				}
			},
		}),
		onTask(new(task.Predict), &cobra.Command{
			Use:   "predict FILE --weights FILE",
			Short: "Apply MaxEnt weights to tableaux",
			Long: `Give the probability of each output and hidden structure under some weights,
and the log likelihood of whatever the file observes.

The tableaux are in any format that fit reads, and need no frequencies. The
weights are a table of constraint and weight, the weights.csv of a fit, or the
output of the MaxEnt Grammar Tool.`,
			Example: `  paramlearn fit examples/clusters.csv --sigma 10 --out results
  paramlearn predict examples/clusters.csv --weights results/weights.csv
  paramlearn predict wugs.xlsx --weights results/weights.csv --temperature best`,
			Args: oneFile,
		}),
	}
}
