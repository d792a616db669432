package system

// maxTruthBytes bounds a TruthTable.
const maxTruthBytes = 32 << 20

// A TruthTable answers [System.Has] and [System.IsLegal] with one look-up. Bit g
// of a row says whether grammar g belongs to it.
type TruthTable struct {
	Legal []uint64 // one row
	Rows  []uint64 // rows as long as Legal, end to end
	RowOf []int32  // by datum
}

// TruthTable returns the system's table, or nil if the system is too large for
// one. The caller must not change it.
func (s *System) TruthTable() *TruthTable { return s.truthTable() }

func (s *System) tabulate() *TruthTable {
	if len(s.Params) > fewParameters {
		return nil
	}
	words := max(1, 1<<len(s.Params)/64)
	if 8*words*len(s.Sets) > maxTruthBytes {
		return nil
	}
	t := &TruthTable{make([]uint64, words), make([]uint64, words*len(s.Sets)), s.SetOf}
	s.LegalSet.Tabulate(t.Legal)
	for i, set := range s.Sets {
		set.Tabulate(t.Rows[i*words:][:words])
	}
	return t
}

// IsLegal reports whether a grammar is legal.
func (t *TruthTable) IsLegal(g Grammar) bool { return t.Legal[g/64]>>(g%64)&1 == 1 }

// Has reports whether a legal grammar has a datum.
func (t *TruthTable) Has(g Grammar, d Datum) bool {
	return t.Rows[int(t.RowOf[d])*len(t.Legal)+int(g/64)]>>(g%64)&1 == 1
}
