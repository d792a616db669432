package report

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/paramlearn/paramlearn/internal/tabular"
)

// A file is a result file being read. It keeps the first fault, after which
// next reports false.
type file struct {
	reader *tabular.Reader
	header tabular.Header
	row    *tabular.Row
	err    error

	ctx     context.Context
	results *results
	naming  []int // the columns that name a row's series
	key     []byte
}

// read opens one of the folder's files for scan.
func (r *results) read(ctx context.Context, name string, scan func(*file)) error {
	reader, err := tabular.Open(filepath.Join(r.dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s has no %s; give the --out folder of a finished run, or finish this one with run or merge", r.dir, name)
	} else if err != nil {
		return err
	}
	defer reader.Close()
	header, err := reader.FindHeader(`a column "learner"`, func(row *tabular.Row) bool { return row.Index("learner") >= 0 })
	if err != nil {
		return err
	}
	f := &file{reader: reader, header: header, ctx: ctx, results: r}
	scan(f)
	if f.err != nil {
		return f.err
	}
	return reader.Err()
}

func (f *file) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (f *file) next() bool {
	if f.err != nil || !f.reader.Next() {
		return false
	}
	f.row = f.reader.Row()
	f.fail(f.header.Check(f.row))
	if f.row.Line%4096 == 0 {
		f.fail(f.ctx.Err())
	}
	return f.err == nil
}

// optional is the index of a column, or -1. The same letter case wins, since
// parameters may differ by that alone.
func (f *file) optional(name string) int {
	if column := slices.Index(f.header.Cells, name); column >= 0 {
		return column
	}
	return f.header.Index(name)
}

func (f *file) column(name string) int {
	column := f.optional(name)
	if column < 0 {
		f.fail(f.header.Errorf(-1, "there is no column %q; the report needs the file as run wrote it", name))
	}
	return column
}

// prefixed returns what follows prefix in the names of the columns that have it.
func (f *file) prefixed(prefix string) (names []string) {
	for _, cell := range f.header.Cells {
		if strings.HasPrefix(strings.ToLower(cell), prefix) {
			names = append(names, cell[len(prefix):])
		}
	}
	return names
}

// text is a cell of the current row, where R's NA is empty too.
func (f *file) text(column int) string {
	if cell := f.row.Cell(column); cell != "NA" {
		return cell
	}
	return ""
}

// number is NaN for an empty cell.
func (f *file) number(column int) float64 {
	if f.text(column) == "" {
		return math.NaN()
	}
	x, err := f.row.Number(column)
	f.fail(err)
	return x
}

// count reads a whole number that is not negative.
func (f *file) count(column int) int {
	n, err := f.row.Int(column)
	f.fail(err)
	if n < 0 {
		f.fail(f.row.Errorf(column, "%d is negative; the report needs the file as run wrote it", n))
	}
	return max(n, 0)
}

// setting is a cell with any number spelt one way, as a program that saved the
// file again may not have: R writes 1e-04, and Excel may write 0,0001.
func (f *file) setting(column int) string {
	text := f.text(column)
	if strings.Trim(text, "0123456789") != "" { // a seed may have more digits than a float
		if x, err := f.row.Number(column); err == nil {
			return strconv.FormatFloat(x, 'f', -1, 64)
		}
	}
	return text
}

// seriesKey joins the row's learner and condition. The next call overwrites it.
func (f *file) seriesKey(cell func(column int) string) []byte {
	if f.naming == nil {
		f.naming = []int{f.column("learner")}
		for _, name := range f.results.swept {
			if !strings.HasPrefix(name, learnerPrefix) {
				f.naming = append(f.naming, f.column(name))
			}
		}
	}
	f.key = f.key[:0]
	for _, column := range f.naming {
		f.key = append(append(f.key, cell(column)...), 0)
	}
	return f.key
}

// eachRow calls visit with the series of each row, until it returns false.
func (f *file) eachRow(visit func(*series) bool) {
	asSpelt := map[string]*series{} // spares parsing the settings of every row
	for f.next() {
		s := asSpelt[string(f.seriesKey(f.text))]
		if s == nil {
			s = f.results.byKey[string(f.seriesKey(f.setting))]
			asSpelt[string(f.seriesKey(f.text))] = s
		}
		if s == nil {
			f.fail(f.row.Errorf(-1, "summary.csv has no row for this learner and these settings; keep the files of one run together"))
		}
		if f.err != nil || !visit(s) {
			return
		}
	}
}

// outOfOrder is for the files whose curves are read point by point.
func (f *file) outOfOrder() {
	f.fail(f.row.Errorf(-1, "this row is out of order, as if the file was sorted; %s", restore))
}

const restore = "delete that file, and give the run command again to restore it"
