package tableau

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/paramlearn/paramlearn/internal/spell"
	"github.com/paramlearn/paramlearn/internal/tabular"
)

// ErrSeveralFits is wrapped by the error of a ReadWeights that needs a fit's name.
var ErrSeveralFits = errors.New("several fits")

// ReadWeights reads a table of constraint and weight that covers every
// constraint, and calls it name in messages. If a column named file tells
// fits apart, the weights are those of the fit named, or for "" of the only one.
func (t *Tableaux) ReadWeights(name string, in io.Reader, fit string) ([]float64, error) {
	table, err := readConstraintTable(name, in, "weight")
	if err != nil {
		return nil, err
	}
	if err := table.keepFit(fit); err != nil {
		return nil, fmt.Errorf("%s holds %w", name, err)
	}
	rows, err := t.match(table)
	if err != nil {
		return nil, err
	}
	weights := make([]float64, len(rows))
	for c, row := range rows {
		if row == nil {
			return nil, fmt.Errorf("%s has no weight for constraint %q; add a row for it, with 0 to ignore it", name, t.Constraints[c])
		}
		if weights[c], err = requiredNumber(row, table.columns[1]); err != nil {
			return nil, err
		}
	}
	return weights, nil
}

// ReadBias reads a table of constraint, mu and sigma, and calls it name in
// messages. The constraints that it leaves out get others.
func (t *Tableaux) ReadBias(name string, in io.Reader, others Gaussian) ([]Gaussian, error) {
	table, err := readConstraintTable(name, in, "mu", "sigma")
	if err != nil {
		return nil, err
	}
	rows, err := t.match(table)
	if err != nil {
		return nil, err
	}
	gaussians := slices.Repeat([]Gaussian{others}, len(rows))
	for c, row := range rows {
		if row == nil {
			continue
		}
		g := &gaussians[c]
		if g.Mu, err = requiredNumber(row, table.columns[1]); err != nil {
			return nil, err
		}
		if g.Sigma, err = requiredNumber(row, table.columns[2]); err != nil {
			return nil, err
		}
		if !isSigma(g.Sigma) {
			return nil, row.Errorf(table.columns[2], "%w", errSigma(g.Sigma))
		}
	}
	return gaussians, nil
}

// A constraintTable has a row of numbers for each of some constraints.
type constraintTable struct {
	rows    []*tabular.Row
	columns []int // the constraint's, then the numbers'
	file    int
}

// keepFit drops the rows of other fits. Its error says what the table holds.
func (t *constraintTable) keepFit(fit string) error {
	if t.file < 0 {
		return nil
	}
	var fits []string
	for _, row := range t.rows {
		fits = append(fits, row.Cell(t.file))
	}
	switch fits = slices.Compact(fits); {
	case slices.Contains(fits, fit):
		t.rows = slices.DeleteFunc(t.rows, func(row *tabular.Row) bool { return row.Cell(t.file) != fit })
	case len(fits) > 1:
		return fmt.Errorf("%w, and none of %q; name one with --weights-of: %s", ErrSeveralFits, fit, spell.Hint(fit, fits))
	case fit != "":
		return fmt.Errorf("no fit of %q; leave out --weights-of to use its only one, of %q", fit, fits[0])
	}
	return nil
}

// readConstraintTable takes the columns by name or, with no header, in order.
func readConstraintTable(name string, in io.Reader, numbers ...string) (*constraintTable, error) {
	r, err := tabular.NewReader(name, in)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	names := append([]string{"constraint"}, numbers...)
	table := &constraintTable{columns: []int{0, 1, 2}[:len(names)], file: -1}
	check := func(row *tabular.Row) error {
		if row.Filled() != len(names) {
			return row.Errorf(min(row.Filled(), len(names)), "a row needs just the columns %q, or else a header that names them", names)
		}
		return nil
	}
	header, err := r.FindHeader(fmt.Sprintf("the columns %q", names), func(row *tabular.Row) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return row.Index(name) < 0 })
	})
	if err == nil {
		for i, name := range names {
			table.columns[i] = header.Index(name)
		}
		table.file, check, err = header.Index("file"), header.Check, header.CheckDistinct()
	}
	if err != nil && !isMissingHeader(err) {
		return nil, err
	}
	for r.Next() {
		row := *r.Row()
		if err := check(&row); err != nil {
			return nil, err
		}
		row.Cells = slices.Clone(row.Cells)
		table.rows = append(table.rows, &row)
	}
	if r.Err() == nil && table.rows == nil {
		return nil, fmt.Errorf("%s has no rows; it needs the columns %q", name, names)
	}
	return table, r.Err()
}

// match gives each constraint's row, or nil. A row may use the abbreviation.
func (t *Tableaux) match(table *constraintTable) ([]*tabular.Row, error) {
	index := map[string]int{}
	for _, names := range [][]string{t.Abbreviations, t.Constraints} {
		for c, name := range names {
			index[spelling(name)] = c
		}
	}
	delete(index, "")
	rows, column := make([]*tabular.Row, len(t.Constraints)), table.columns[0]
	for _, row := range table.rows {
		name := row.Cell(column)
		c, known := index[spelling(name)]
		if !known {
			return nil, row.Errorf(column, "the tableaux have no constraint %q; %s", name, spell.Hint(name, t.Constraints))
		}
		if rows[c] != nil {
			return nil, row.Errorf(column, "constraint %q is already on line %d; remove one", name, rows[c].Line)
		}
		rows[c] = row
	}
	return rows, nil
}
