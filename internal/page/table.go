package page

import "slices"

// A Table can be sorted by any column, and filtered by those named learner and
// target. It shows a screenful of rows at a time.
type Table struct {
	Caption string
	Header  []string
	Rows    [][]string
	Labels  int  // the leading columns that hold words; the rest hold numbers
	Fixed   bool // the rows have one order, and are all shown
}

const rowsAtOnce = 25

// FirstRows are in the HTML itself, for a reader with no JavaScript.
func (t Table) FirstRows() [][]string {
	if t.Fixed {
		return t.Rows
	}
	return t.Rows[:min(len(t.Rows), rowsAtOnce)]
}

// Packed is a table as tables.js reads it. Most cells of a long table repeat,
// so each distinct text is stored once.
type Packed struct {
	Texts      []string `json:"texts"`
	Cells      []int    `json:"cells"` // indices into Texts, row after row
	RowsAtOnce int      `json:"rowsAtOnce"`
}

func (t Table) Pack() Packed {
	packed := Packed{Texts: []string{}, Cells: []int{}, RowsAtOnce: rowsAtOnce}
	indices := map[string]int{}
	for _, text := range slices.Concat(t.Rows...) {
		index, ok := indices[text]
		if !ok {
			index = len(packed.Texts)
			indices[text] = index
			packed.Texts = append(packed.Texts, text)
		}
		packed.Cells = append(packed.Cells, index)
	}
	return packed
}
