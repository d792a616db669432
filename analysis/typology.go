package analysis

import (
	"iter"
	"math/bits"

	"github.com/paramlearn/paramlearn/internal/parallel"
	"github.com/paramlearn/paramlearn/system"
)

// A typology is the table of which legal grammar has which group of data.
// Within it a grammar goes by its place in order of label.
type typology struct {
	analyst
	grammars   []system.Grammar
	place      map[system.Grammar]int
	neighbours [][]int  // by grammar: the legal ones that differ in one parameter
	has        []bitset // by grammar: its groups
	members    []bitset // by group: its grammars
}

func (a analyst) newTypology() (*typology, error) {
	sys, groups := a.System, a.groups
	grammars, err := sys.Legal().All()
	if err != nil {
		return nil, err
	}
	t := &typology{
		analyst: a, grammars: grammars, place: make(map[system.Grammar]int, len(grammars)),
		neighbours: make([][]int, len(grammars)), has: make([]bitset, len(grammars)),
	}
	for i, g := range grammars {
		t.place[g], t.has[i] = i, newBitset(len(groups))
	}
	for i, g := range grammars {
		for parameter, p := range sys.Key() {
			for v := range p.Words {
				if j, legal := t.place[sys.With(g, parameter, v)]; legal && j != i {
					t.neighbours[i] = append(t.neighbours[i], j)
				}
			}
		}
	}
	t.members, err = parallel.Map(a.ctx, len(groups), a.loop, func(k int) (bitset, error) {
		members, forced := newBitset(len(grammars)), groups[k].Forced
		for i, g := range grammars {
			if forced.Contains(g) && sys.Has(g, groups[k].example) {
				members.add(i)
			}
		}
		return members, nil
	})
	if err != nil {
		return nil, err
	}
	for k, members := range t.members {
		for i := range members.all() {
			t.has[i].add(k)
		}
	}
	return t, nil
}

type bitset []uint64

func newBitset(n int) bitset { return make(bitset, (n+63)/64) }

func (b bitset) add(i int) { b[i/64] |= 1 << (i % 64) }

func (b bitset) contains(i int) bool { return b[i/64]>>(i%64)&1 == 1 }

func (b bitset) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
