// Package fitreport turns MaxEnt fits into tables, a plot and text to read.
package fitreport

import (
	"context"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/paramlearn/paramlearn/internal/figure"
	"github.com/paramlearn/paramlearn/internal/outdir"
	"github.com/paramlearn/paramlearn/internal/tabular"
	"github.com/paramlearn/paramlearn/tableau"
)

// A Result is the fit of one file.
type Result struct {
	File string
	*tableau.Tableaux
	*tableau.Fit
	// Options is nil if the weights were given, not fitted.
	Options *tableau.Options

	notes []string // of each kind, and empty where there is nothing to say
}

// NewResult takes t over. Once the notes are made it lets go of the violations,
// which fill most of the memory and are in no table.
func NewResult(file string, t *tableau.Tableaux, fit *tableau.Fit, options *tableau.Options) Result {
	r := Result{File: file, Tableaux: t, Fit: fit, Options: options}
	r.notes = []string{r.repeatsNote(), r.loneNote(), r.signNote(), r.searchNote(), r.sizeNote(), r.idleNote()}
	for o := range r.outcomes {
		for k := range o.Structures {
			o.Structures[k].Violations = nil
		}
	}
	return r
}

// Results are reported together. There is at least one.
type Results []Result

// A Kind is one of the tables, and the name of its file.
type Kind string

const (
	Fits        Kind = "fits"
	Weights     Kind = "weights"
	Predictions Kind = "predictions"
	Structures  Kind = "structures"
)

// Kinds lists them all.
var Kinds = []Kind{Fits, Weights, Predictions, Structures}

// A rowSource yields a result's rows, less the column "file". Each overwrites the last.
type rowSource func(r Result, yield func([]tabular.Cell) bool)

func (s rowSource) of(r Result) iter.Seq[[]tabular.Cell] {
	return func(yield func([]tabular.Cell) bool) { s(r, yield) }
}

func (k Kind) layout() (header []string, rows rowSource) {
	switch k {
	case Weights:
		return []string{"constraint", "weight"}, Result.weightRows
	case Predictions:
		return []string{"input", "output", "observed", "predicted", "frequency"}, Result.predictionRows
	case Structures:
		return []string{"input", "output", "hidden", "p_given_input", "p_given_output", "frequency"}, Result.structureRows
	}
	return []string{"log_likelihood", "objective", "min_p", "success", "aic", "bic", "observations", "starts", "starts_at_best", "iterations", "stop"}, Result.fitRows
}

func (r Result) fitRows(yield func([]tabular.Cell) bool) {
	row := make([]tabular.Cell, 11)
	if r.Observations > 0 {
		copy(row, []tabular.Cell{
			tabular.Number(r.LogLikelihood), tabular.Number(r.Objective), tabular.Number(r.MinP), {},
			tabular.Number(r.AIC()), tabular.Number(r.BIC()),
		})
	}
	if r.Categorical {
		row[3] = tabular.Text(strings.ToUpper(strconv.FormatBool(r.Success()))) // R reads only capitals as logical
	}
	row[6] = tabular.Number(r.Observations)
	if r.Options != nil {
		copy(row[7:], []tabular.Cell{tabular.Int(r.Starts), tabular.Int(r.Reached), tabular.Int(r.Iterations), tabular.Text(string(r.Stop))})
	}
	yield(row)
}

func (r Result) weightRows(yield func([]tabular.Cell) bool) {
	for c, name := range r.Constraints {
		if !yield([]tabular.Cell{tabular.Text(name), tabular.Number(r.Weights[c])}) {
			return
		}
	}
}

// An outcome is an output with its prediction.
type outcome struct {
	input string
	*tableau.Output
	predicted *tableau.OutputPrediction
	observed  float64 // its share of the input, and NaN if the input has nothing observed
}

func (r Result) outcomes(yield func(outcome) bool) {
	for i, in := range r.Inputs {
		total := in.Total()
		for j := range in.Outputs {
			if !yield(outcome{in.Name, &in.Outputs[j], &r.Outputs[i][j], in.Outputs[j].Frequency / total}) {
				return
			}
		}
	}
}

func (o outcome) appendPrediction(row []tabular.Cell) []tabular.Cell {
	return append(row, tabular.Text(o.input), tabular.Text(o.Name), tabular.Number(o.observed), tabular.Number(o.predicted.P), tabular.Number(o.Frequency))
}

func (r Result) predictionRows(yield func([]tabular.Cell) bool) {
	var row []tabular.Cell
	for o := range r.outcomes {
		if row = o.appendPrediction(row[:0]); !yield(row) {
			return
		}
	}
}

func (r Result) structureRows(yield func([]tabular.Cell) bool) {
	var row []tabular.Cell
	for o := range r.outcomes {
		for k, p := range o.predicted.Structures {
			row = append(row[:0], tabular.Text(o.input), tabular.Text(o.Name), tabular.Text(o.Structures[k].Name),
				tabular.Number(p*o.predicted.P), tabular.Number(p), tabular.Number(o.Frequency))
			if !yield(row) {
				return
			}
		}
	}
}

// WriteCSV streams one of the tables.
func (rs Results) WriteCSV(out io.Writer, kind Kind) error {
	header, rows := kind.layout()
	w := tabular.NewWriter(out)
	w.Header(append([]string{"file"}, header...)...)
	for _, r := range rs {
		for row := range rows.of(r) {
			w.Text(r.File)
			w.Cells(row...)
			w.EndRow()
		}
	}
	return w.Flush()
}

// Table is one of the tables for a terminal, where a single file goes unnamed.
func (rs Results) Table(kind Kind) tabular.Table {
	header, rows := kind.layout()
	skip := 0
	if len(rs) == 1 {
		skip = 1
	}
	table := tabular.Table{Header: append([]string{"file"}, header...)[skip:]}
	for _, r := range rs {
		for row := range rows.of(r) {
			table.Rows = append(table.Rows, append([]tabular.Cell{tabular.Text(r.File)}, row...)[skip:])
		}
	}
	return table
}

// Files are the tables, and the plot if anything was observed.
func (rs Results) Files(ctx context.Context) (outdir.Streams, error) {
	files := outdir.Streams{}
	if points := rs.points(); points.X != nil {
		plot, err := figure.Render(ctx, map[string]figure.Figure{"observed-predicted": {
			X:      figure.Share("Observed share of the input"),
			Y:      figure.Share("Predicted probability"),
			Panels: []figure.Panel{{Marks: []figure.Mark{figure.Diagonal{}, points}}},
			Width:  figure.ColumnWidth,
			Square: true,
		}})
		if err != nil {
			return nil, err
		}
		files = plot.Streams()
	}
	for _, kind := range Kinds {
		if kind == Structures && !slices.ContainsFunc(rs, Result.HasStructures) {
			continue
		}
		files[string(kind)+".csv"] = func(out io.Writer) error { return rs.WriteCSV(out, kind) }
	}
	return files, ctx.Err()
}

// points has one for each output, but none that another would hide.
func (rs Results) points() figure.Points {
	const resolution = 200
	points, taken := figure.Points{Open: true}, map[[2]int]bool{}
	for _, r := range rs {
		for o := range r.outcomes {
			if math.IsNaN(o.observed) {
				continue
			}
			if spot := [2]int{int(o.observed * resolution), int(o.predicted.P * resolution)}; !taken[spot] {
				taken[spot] = true
				points.X, points.Y = append(points.X, o.observed), append(points.Y, o.predicted.P)
			}
		}
	}
	return points
}
