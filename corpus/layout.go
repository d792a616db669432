package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/paramlearn/paramlearn/internal/remedy"
	"github.com/paramlearn/paramlearn/internal/spell"
	"github.com/paramlearn/paramlearn/internal/tabular"
)

// absent is the place of a column that a table lacks.
const absent = -1

// maxCount keeps every total finite.
const maxCount = 1e15

// A layout says where in a row each part is.
type layout struct {
	input, count int
	outputs      []int
	check        func(*tabular.Row) error
	unread       []unreadColumn // only if no column is known to hold the counts
}

// Check reports a fault that shows without reading the table.
func (o Options) Check() error {
	if len(o.Columns) > 0 {
		if _, err := newLayout(o.Columns, o.Count); err != nil {
			return remedy.By("columns", "", err)
		}
	}
	return o.reading().Check()
}

func (o Options) reading() tabular.Options {
	return tabular.Options{Sheet: o.Sheet, Encoding: o.Encoding}
}

func findLayout(table *tabular.Reader, options Options) (*layout, error) {
	if len(options.Columns) > 0 {
		return namedLayout(options)
	}
	isHeader := func(row *tabular.Row) bool { return row.Index("output") >= 0 }
	header, err := table.FindHeader(`a column "output"`, isHeader)
	if errors.Is(err, tabular.ErrNoHeader) {
		err = remedy.By("columns", "output,count", fmt.Errorf(
			`%w. Rename the column of sentences "output" or, if the file has no header, name its columns`, err))
	}
	if err != nil {
		return nil, err
	}
	l, err := newLayout(header.Cells, options.Count)
	if err != nil {
		return nil, header.Errorf(absent, "%w", err)
	}
	if len(l.outputs) > 1 {
		return nil, header.Errorf(l.outputs[1], `"output" already names column %d; rename one`, l.outputs[0]+1)
	}
	l.check = func(row *tabular.Row) error {
		return cmp.Or(header.Check(row), header.CheckText(row, l.input, l.outputs[0]))
	}
	return l, nil
}

func namedLayout(options Options) (*layout, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	l, _ := newLayout(options.Columns, options.Count) // just checked
	named := len(options.Columns)
	l.check = func(row *tabular.Row) error {
		if row.Len() < named || row.Filled() > named {
			return remedy.By("columns", "", row.Errorf(absent, "the row has %d cells, but the columns named are %d; "+
				"quote text that holds a comma, and give every column a name", row.Filled(), named))
		}
		if slices.EqualFunc(row.Cells[:named], options.Columns, strings.EqualFold) {
			return remedy.By("columns", "", row.Errorf(absent, "the file has a header; do not name its columns"))
		}
		return nil
	}
	return l, nil
}

func newLayout(names []string, count string) (*layout, error) {
	l := &layout{input: absent, count: absent}
	wanted := countName(names, count)
	for column, name := range names {
		var single *int
		switch name = strings.TrimSpace(name); {
		case strings.EqualFold(name, "output"):
			l.outputs = append(l.outputs, column)
			continue
		case strings.EqualFold(name, "input"):
			single = &l.input
		case wanted != "" && strings.EqualFold(name, wanted):
			single = &l.count
		default:
			l.unread = append(l.unread, unreadColumn{name: name, column: column})
			continue
		}
		if *single != absent {
			return nil, fmt.Errorf("columns %d and %d are both named %q; rename one", *single+1, column+1, name)
		}
		*single = column
	}
	switch {
	case l.outputs == nil:
		return nil, errors.New(`no column is named "output"; give that name to the one that holds the sentences`)
	case l.count == absent && wanted != "":
		others := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return name == "" || strings.EqualFold(name, "output") || strings.EqualFold(name, "input")
		})
		return nil, fmt.Errorf("there is no column of counts named %q; %s", count, spell.Hint(count, others))
	case l.count != absent || count != "":
		l.unread = nil
	}
	return l, nil
}

func (l *layout) read(cells *tabular.Row) (row Row, err error) {
	if err := l.check(cells); err != nil {
		return Row{}, err
	}
	row = Row{Line: cells.Line, Input: cells.Cell(l.input), Output: cells.Cell(l.outputs[0]), Count: 1}
	for _, column := range l.outputs[1:] {
		row.Output += " " + cells.Cell(column)
	}
	for i := range l.unread {
		l.unread[i].tally(cells)
	}
	if l.count == absent {
		return row, nil
	}
	if err := cells.CheckOwnCount(l.count); err != nil {
		return Row{}, err
	}
	if row.Count, err = cells.Number(l.count); err == nil && (row.Count < 0 || row.Count > maxCount) {
		err = cells.Errorf(l.count, "the count is %g; use a number from 0 to %g", row.Count, maxCount)
	}
	return row, err
}
