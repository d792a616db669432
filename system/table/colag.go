package table

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/paramlearn/paramlearn/internal/tabular"
	"github.com/paramlearn/paramlearn/system"
)

// colag reads CoLAG's two headerless formats. Rows of the ids file are grammar
// id, sentence id and structure id; the others are grammar id, force and pattern.
type colag struct {
	*builder
	hasPatterns bool
}

func newColag(b *builder, parameters []string, first *tabular.Row) *colag {
	b.Parameters = parameters
	if len(parameters) == 0 {
		b.Parameters = strings.Fields("sp hip hcp opt ns nt whm pi tm vtoi itoc ah qinv")
	}
	return &colag{b, isForce(first.Cell(1))}
}

func isForce(cell string) bool { return cell == "DEC" || cell == "Q" || cell == "IMP" }

func isID(cell string) bool {
	for i := range len(cell) {
		if cell[i]-'0' > 9 {
			return false
		}
	}
	return cell != ""
}

// colagStart finds the first row under any title, or returns -1 if the head of
// a file is not in either format.
func colagStart(head []*tabular.Row) int {
	isNumber := func(row *tabular.Row, column int) bool {
		_, err := row.Int(column)
		return err == nil
	}
	// A tidy table of two parameters that lacks its header has only 0 and 1 for ids.
	if !slices.ContainsFunc(head, func(row *tabular.Row) bool {
		grammar, _ := row.Int(0)
		sentence, _ := row.Int(1)
		return row.Filled() == 3 && isNumber(row, 0) && (isForce(row.Cell(1)) || max(grammar, sentence) > 1 && isNumber(row, 1) && isNumber(row, 2))
	}) {
		return -1
	}
	// A row with any part of a datum is no title, even if it is damaged.
	return slices.IndexFunc(head, func(row *tabular.Row) bool {
		return isNumber(row, 0) || isForce(row.Cell(1)) || isNumber(row, 1) && row.Filled() == 3
	})
}

func (c *colag) add(row *tabular.Row) error {
	if row.Filled() != 3 {
		return row.Errorf(-1, "a row of a CoLAG file has 3 cells, and this has %d; is the file complete?", row.Filled())
	}
	n := len(c.Parameters)
	id, err := readID(row, 0)
	if err != nil {
		return err
	}
	if bits.Len64(id) > n {
		return row.Errorf(0, "grammar id %d needs more than %d parameters; name them all with --parameters", id, n)
	}
	c.setGrammar(whole(system.GrammarFromID(id, n), n))

	output := row.Cell(1)
	switch {
	case c.hasPatterns && !isForce(output):
		return row.Errorf(1, "the force is %.40q; write DEC, Q or IMP", output)
	case c.hasPatterns:
		output += " " + row.Cell(2)
	case !isID(output) || output[0] == '0':
		sentence, err := readID(row, 1)
		if err != nil {
			return err
		}
		output = strconv.FormatUint(sentence, 10)
	}
	c.addDatum(c.input(""), output)
	return nil
}

func readID(row *tabular.Row, column int) (uint64, error) {
	if id, err := strconv.ParseUint(row.Cell(column), 10, 64); err == nil {
		return id, nil
	}
	id, err := row.Int(column) // as a spreadsheet may have written it
	if err == nil && id < 0 {
		err = row.Errorf(column, "the id is %d; it must be 0 or more", id)
	}
	return uint64(id), err
}
