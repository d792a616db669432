package system

// maxTruthBytes bounds a TruthTable.
const maxTruthBytes = 32 << 20

// A TruthTable answers [System.Has] and [System.Violations] with one look-up.
type TruthTable struct {
	Violations []uint16 // by grammar
	Rows       []uint64 // end to end; bit g of a row is 1 if grammar g is in it
	RowStart   []int32  // by datum: where its row starts
}

// TruthTable returns the system's table, or nil if the system is too large for
// one. The caller must not change it.
func (s *System) TruthTable() *TruthTable { return s.truthTable() }

func (s *System) tabulate() *TruthTable {
	if len(s.params) > fewParameters {
		return nil
	}
	words := max(1, 1<<len(s.params)/64)
	if 8*words*len(s.diagrams) > maxTruthBytes {
		return nil
	}
	t := &TruthTable{make([]uint16, 1<<len(s.params)), make([]uint64, words*len(s.diagrams)), make([]int32, s.Len())}
	for g := range t.Violations {
		t.Violations[g] = uint16(s.Violations(Grammar(g), ^Grammar(0)))
	}
	for i, set := range s.diagrams {
		set.Tabulate(t.Rows[i*words:][:words])
	}
	for d, set := range s.setOf {
		t.RowStart[d] = set * int32(words)
	}
	return t
}

// Has reports whether a legal grammar has a datum.
func (t *TruthTable) Has(g Grammar, d Datum) bool {
	return t.Rows[int(t.RowStart[d])+int(g/64)]>>(g%64)&1 == 1
}
