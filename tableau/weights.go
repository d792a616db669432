package tableau

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"

	"github.com/paramlearn/paramlearn/internal/list"
	"github.com/paramlearn/paramlearn/internal/remedy"
	"github.com/paramlearn/paramlearn/internal/spell"
	"github.com/paramlearn/paramlearn/internal/tabular"
)

// ErrSeveralFits is wrapped by the error of a ReadWeights that needs a fit's name.
var ErrSeveralFits = errors.New("several fits")

// What headers call the columns of weights and biases.
var (
	constraintNames = []string{"constraint", "constraints"}
	weightNames     = []string{"weight", "weights"}
	varianceNames   = []string{"sigma2", "sigma^2", "sigma²", "variance"}
	spreadNames     = append([]string{"sigma"}, varianceNames...)
)

// ReadWeights reads a table of constraint and weight that covers every constraint, or the
// output of the MaxEnt Grammar Tool, and calls it name in messages. If a column named file
// tells fits apart, the weights are those of the fit named, or for "" of the only one.
// The statuses are nil unless the table has a column of them.
func (o ReadOptions) ReadWeights(t *Tableaux, name string, in io.Reader, fit string) ([]float64, []Status, error) {
	table, err := o.readConstraintTable(name, in, weightNames)
	if err != nil {
		return nil, nil, err
	}
	if err := table.keepFit(fit); err != nil {
		return nil, nil, fmt.Errorf("%s holds %w", name, err)
	}
	rows, err := t.match(table)
	if err != nil {
		return nil, nil, err
	}
	weights := make([]float64, len(rows))
	var statuses []Status
	var written []*float64
	for c, row := range rows {
		if row == nil {
			return nil, nil, fmt.Errorf("%s has no weight for constraint %q; add a row for it, with 0 to ignore it",
				name, t.Constraints[c])
		}
		if weights[c], err = requiredNumber(row, table.columns[1]); err != nil {
			return nil, nil, err
		}
		written = append(written, &weights[c])
		if column := table.header.Index("status"); column >= 0 {
			statuses = append(statuses, Status(row.Cell(column)))
		}
	}
	if table.header.Index("file") >= 0 { // a fit wrote it, so its signs are ours
		return weights, statuses, nil
	}
	return weights, statuses, o.Negative.orient(name, "weights", slices.Values(written))
}

// ReadBias reads a table of constraint, mu and sigma, and calls it name in messages. A
// column named sigma2 holds variances. The constraints that it leaves out get the zero Gaussian.
func (o ReadOptions) ReadBias(t *Tableaux, name string, in io.Reader) ([]Gaussian, error) {
	table, err := o.readConstraintTable(name, in, []string{"mu"}, spreadNames)
	if err != nil {
		return nil, err
	}
	rows, err := t.match(table)
	if err != nil {
		return nil, err
	}
	isVariance := table.header.Index(varianceNames...) >= 0
	if sigma := table.header.Index("sigma"); isVariance && sigma >= 0 {
		return nil, table.header.Errorf(sigma, "there is a column of variances too; remove one of the two")
	}
	gaussians := make([]Gaussian, len(rows))
	var means []*float64
	for c, row := range rows {
		if row == nil {
			continue
		}
		means = append(means, &gaussians[c].Mu)
		if gaussians[c].Mu, err = requiredNumber(row, table.columns[1]); err != nil {
			return nil, err
		}
		sigma, err := requiredNumber(row, table.columns[2])
		if err != nil {
			return nil, err
		}
		if isVariance && sigma > 0 {
			sigma = math.Sqrt(sigma)
		}
		if gaussians[c].Sigma = sigma; !isSigma(sigma) {
			return nil, row.Errorf(table.columns[2], "%w", errSigma(sigma))
		}
	}
	return gaussians, o.Negative.orient(name, "values of mu", slices.Values(means))
}

// A constraintTable has a row of numbers for each of some constraints.
type constraintTable struct {
	header  *tabular.Row // empty if there is none
	rows    []*tabular.Row
	columns []int // the constraint's, then the numbers'
}

// keepFit drops the rows of other fits. Its error says what the table holds.
func (t *constraintTable) keepFit(fit string) error {
	file := t.header.Index("file")
	if file < 0 {
		return nil
	}
	fits := list.Map(t.rows, func(row *tabular.Row) string { return row.Cell(file) })
	switch fits = slices.Compact(fits); {
	case slices.Contains(fits, fit):
		t.rows = slices.DeleteFunc(t.rows, func(row *tabular.Row) bool { return row.Cell(file) != fit })
	case len(fits) > 1:
		return remedy.By("weights-of", fits[0],
			fmt.Errorf("%w, and none of %q; name one: %s", ErrSeveralFits, fit, spell.Hint(fit, fits)))
	case fit != "":
		return fmt.Errorf("no fit of %q; name no fit to use its only one, of %q", fit, fits[0])
	}
	return nil
}

// readConstraintTable takes the columns by any of their names or, with no header, in order.
func (o ReadOptions) readConstraintTable(name string, in io.Reader, numbers ...[]string) (*constraintTable, error) {
	r, err := o.open(name, in)
	if err != nil {
		return nil, err
	}
	names := append([][]string{constraintNames}, numbers...)
	table := &constraintTable{header: &tabular.Row{}, columns: []int{0, 1, 2}[:len(names)]}
	wanted := list.Map(names, func(choices []string) string { return choices[0] })
	check := func(row *tabular.Row) error {
		if row.Filled() != len(names) {
			return row.Errorf(min(row.Filled(), len(names)),
				"a row needs just the columns %q, or else a header that names them", wanted)
		}
		return nil
	}
	header, err := r.FindHeader(fmt.Sprintf("the columns %q", wanted), tabular.Naming(names...))
	if err == nil {
		table.columns = list.Map(names, func(choices []string) int { return header.Index(choices...) })
		table.header, err = header.Row, header.CheckDistinct()
		check = func(row *tabular.Row) error { return header.Check(row) }
	}
	if err != nil && !errors.Is(err, tabular.ErrNoHeader) {
		return nil, err
	}
	for r.Next() {
		row := *r.Row()
		row.Cells = slices.Clone(row.Cells)
		table.rows = append(table.rows, &row)
	}
	if r.Err() == nil && table.rows == nil {
		return nil, fmt.Errorf("%s has no rows; it needs the columns %q", name, wanted)
	}
	table.keepToolWeights()
	for _, row := range table.rows {
		if err := check(row); err != nil {
			return nil, err
		}
	}
	return table, r.Err()
}

// toolPrior is what the MaxEnt Grammar Tool adds to a constraint's name.
var toolPrior = regexp.MustCompile(`\s*\(mu=[^,()]*,\s*sigma\^2=[^,()]*\)$`)

// keepToolWeights finds the weights in the MaxEnt Grammar Tool's output, which also holds its predictions.
func (t *constraintTable) keepToolWeights() {
	var weights []*tabular.Row
	for _, row := range t.rows {
		if name := row.Cell(t.columns[0]); toolPrior.MatchString(name) {
			row.Cells[t.columns[0]] = toolPrior.ReplaceAllString(name, "")
			weights = append(weights, row)
		}
	}
	if weights != nil {
		t.rows = weights
	}
}

// match gives each constraint's row, or nil. A row may use the abbreviation.
func (t *Tableaux) match(table *constraintTable) ([]*tabular.Row, error) {
	index := t.index()
	rows, column := make([]*tabular.Row, len(t.Constraints)), table.columns[0]
	for _, row := range table.rows {
		name := row.Cell(column)
		c, known := index[tabular.Tidy(name)]
		if !known {
			return nil, row.Errorf(column, "the tableaux have no constraint %q; %s",
				name, spell.Hint(name, t.Constraints))
		}
		if rows[c] != nil {
			return nil, row.Errorf(column, "constraint %q is already on line %d; remove one", name, rows[c].Line)
		}
		rows[c] = row
	}
	return rows, nil
}
