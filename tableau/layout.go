package tableau

import (
	"slices"
	"strings"

	"github.com/paramlearn/paramlearn/internal/tabular"
)

// What headers call the columns that are not constraints.
var (
	inputNames     = []string{"input", "inputs", "UR"}
	outputNames    = []string{"output", "outputs", "candidate", "candidates", "SR"}
	hiddenNames    = []string{"hidden", "structure", "HR"}
	frequencyNames = []string{"frequency", "freq", "count", "probability", "prob", "p"}
	ignoredNames   = []string{"note", "notes", "comment", "comments", "remark", "remarks", "gloss"}
)

const wantedHeader = `the columns input, output and frequency, then one for each constraint; or OTSoft's three empty cells, then the constraints`

// otsoftColumns is the number of unnamed columns that start an OTSoft file.
const otsoftColumns = 3

// A layout says what each column holds. A missing one is -1.
type layout struct {
	tabular.Header
	input, output, hidden, frequency int
	constraints                      []int
	otsoft                           bool
}

func namesItsColumns(row *tabular.Row) bool {
	return row.Index(inputNames...) >= 0 && row.Index(outputNames...) >= 0
}

func isOTSoftHeader(row *tabular.Row) bool {
	return slices.IndexFunc(row.Cells, func(cell string) bool { return cell != "" }) >= otsoftColumns
}

func findLayout(r *tabular.Reader) (layout, error) {
	// Named columns come first, since a title off to the right looks like OTSoft's header.
	header, err := r.FindHeader(wantedHeader, namesItsColumns)
	otsoft := isMissingHeader(err)
	if otsoft {
		header, err = r.FindHeader(wantedHeader, isOTSoftHeader)
		// The rows of a nested file start with three empty cells too.
		if err == nil && slices.ContainsFunc(r.Head(), func(row *tabular.Row) bool { return row.Line < header.Line && row.Filled() > otsoftColumns }) {
			err = r.Head()[0].Errorf(-1, "%w; it needs %s", tabular.ErrNoHeader, wantedHeader)
		}
	}
	if err != nil {
		return layout{}, err
	}
	l := layout{Header: header, otsoft: otsoft, constraints: header.Columns()}
	if otsoft {
		l.input = l.constraints[0] - otsoftColumns
		l.output, l.frequency, l.hidden = l.input+1, l.input+2, -1
	} else if err := l.assignRoles(); err != nil {
		return layout{}, err
	}
	l.constraints = slices.DeleteFunc(l.constraints, func(column int) bool {
		return slices.Contains(ignoredNames, strings.ToLower(header.Cell(column)))
	})
	if len(l.constraints) == 0 {
		return layout{}, header.Errorf(header.Len(), "there are no constraints; add a column for each")
	}
	seen := map[string]int{}
	for _, column := range l.constraints {
		name := header.Cell(column) // letter case counts: *N is not *n
		if earlier, ok := seen[spelling(name)]; ok {
			return layout{}, header.Errorf(column, "constraint %q is already in column %d; rename or remove one", name, earlier+1)
		}
		seen[spelling(name)] = column
	}
	return l, nil
}

func (l *layout) assignRoles() error {
	for _, role := range []struct {
		column *int
		names  []string
	}{{&l.input, inputNames}, {&l.output, outputNames}, {&l.hidden, hiddenNames}, {&l.frequency, frequencyNames}} {
		// A name as short as "p" may be a constraint's, so it counts only when no other does.
		long, short := role.names[:len(role.names)-1], role.names[len(role.names)-1]
		if *role.column = l.Index(long...); *role.column < 0 {
			*role.column = l.Index(short)
		}
		l.constraints = slices.DeleteFunc(l.constraints, func(column int) bool { return column == *role.column })
		for _, column := range l.constraints {
			if slices.Contains(long, strings.ToLower(l.Cell(column))) {
				return l.Errorf(column, "both %q and %q could be the %s column; rename or remove one", l.Cell(*role.column), l.Cell(column), long[0])
			}
		}
	}
	return nil
}

// names gives the cells of row that are in the constraints' columns.
func (l *layout) names(row *tabular.Row) []string {
	names := make([]string, len(l.constraints))
	for i, column := range l.constraints {
		names[i] = row.Cell(column)
	}
	return names
}

// isHeading reports that row only names an input or output for the rows below.
func (l *layout) isHeading(row *tabular.Row) bool {
	if l.hidden >= 0 && row.Cell(l.hidden) != "" || l.hidden < 0 && row.Cell(l.output) != "" {
		return false
	}
	return !slices.ContainsFunc(l.constraints, func(column int) bool { return !isBlank(row.Cell(column)) })
}
