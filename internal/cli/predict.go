package cli

import (
	"bytes"
	"errors"

	"github.com/spf13/cobra"

	"github.com/paramlearn/paramlearn/internal/fitreport"
	"github.com/paramlearn/paramlearn/tableau"
)

func newPredict() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "predict FILE --weights FILE",
		Short: "Apply MaxEnt weights to tableaux",
		Long: `Give the probability of each output and hidden structure under some weights,
and the log likelihood of whatever the file observes.

The tableaux are in any format that fit reads, and need no frequencies. The
weights are a table of constraint and weight, or the weights.csv of a fit.`,
		Example: `  paramlearn fit examples/clusters.csv --sigma 10 --out results
  paramlearn predict examples/clusters.csv --weights results/weights.csv
  paramlearn predict wugs.xlsx --weights results/weights.csv --format csv`,
		Args: tableauFiles(true),
	}
	weightsPath := cmd.Flags().String("weights", "", "`file` of constraint and weight")
	weightsOf := cmd.Flags().String("weights-of", "", "which `fit` to take from a weights.csv that holds several (default: that of FILE)")
	_ = cmd.MarkFlagRequired("weights") // fails only for a flag that is missing
	flags := addTableauFlags(cmd, fitreport.Predictions)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := checkStdin(paths[0], *weightsPath); err != nil {
			return err
		}
		t, err := flags.read(cmd, paths[0])
		if err != nil {
			return err
		}
		file, err := readSmallFile(cmd, *weightsPath)
		if err != nil {
			return err
		}
		weights, err := t.ReadWeights(inputName(*weightsPath), bytes.NewReader(file), *weightsOf)
		if *weightsOf == "" && errors.Is(err, tableau.ErrSeveralFits) {
			weights, err = t.ReadWeights(inputName(*weightsPath), bytes.NewReader(file), paths[0])
		}
		if err != nil {
			return err
		}
		prediction, err := t.Predict(weights)
		if err != nil {
			return err
		}
		fit := &tableau.Fit{Prediction: prediction, Weights: weights, Objective: -prediction.LogLikelihood}
		return flags.report(cmd, fitreport.Results{fitreport.NewResult(paths[0], t, fit, nil)})
	}
	return cmd
}
