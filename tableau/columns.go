package tableau

// A column sums up a constraint's counts in one tableau, leaving out those that are 0.
type column struct {
	constraint, rows int
	// The sum and squares are measured from the first count, so that a large constant cannot swamp the rest.
	first, sum, squares float64
}

// columns yields each input with the columns that it violates, which the next overwrites.
func (t *Tableaux) columns(yield func(Input, []column) bool) {
	places := make([]int, len(t.Constraints))
	var columns []column
	for _, in := range t.Inputs {
		columns = columns[:0]
		for _, out := range in.Outputs {
			for _, s := range out.Structures {
				for _, v := range s.Violations {
					at := places[v.Constraint]
					if at >= len(columns) || columns[at].constraint != v.Constraint {
						at, places[v.Constraint] = len(columns), len(columns)
						columns = append(columns, column{constraint: v.Constraint, first: v.Count})
					}
					c := &columns[at]
					step := v.Count - c.first
					c.rows, c.sum, c.squares = c.rows+1, c.sum+step, c.squares+step*step
				}
			}
		}
		if !yield(in, columns) {
			return
		}
	}
}
