package diagram

import (
	"math/bits"
	"slices"

	"github.com/paramlearn/paramlearn/internal/list"
)

// Circuits within these bounds repay a variable order of their own: smaller
// ones are quick as they are, and larger ones take too long to reorder.
const (
	minReordered, maxReordered = 32, 4096 // nodes
	maxReorderedVariables      = 16
)

// A stack is a diagram laid out for swapping neighbouring variables. Every path
// has a node in every layer, and so no edge skips one.
type stack struct {
	layers []layer
	leaves []Node
	// Scratch for finding the nodes of a layer that is being made, by their lo.
	first, next []int32
	spare       [][2]int32
}

// A layer's nodes each lead to two of the layer below, or to one twice over.
type layer struct {
	variable uint32
	nodes    [][2]int32
	tests    int // the nodes whose two edges differ
}

// reordered returns the same functions under a variable order that makes them
// smaller, found by sifting (Rudell 1993). It moves the roots to match, and
// returns the order from the top.
func reordered(d Diagram, roots []uint32, order []int) (Diagram, []int) {
	support := d.Support()
	if len(d) < minReordered || len(d) > maxReordered || bits.OnesCount64(support) > maxReorderedVariables {
		return d, order
	}
	order = slices.DeleteFunc(slices.Clone(order), func(v int) bool { return support>>v&1 == 0 })
	s := newStack(d, roots, order)
	for _, v := range order {
		s.sift(slices.IndexFunc(s.layers, func(l layer) bool { return l.variable == uint32(v) }))
	}
	for i, l := range s.layers {
		order[i] = int(l.variable)
	}
	return s.diagram(roots), order
}

// newStack lays out a diagram. The top layer has one node for each root.
func newStack(d Diagram, roots []uint32, order []int) *stack {
	s, cut := new(stack), roots
	places := make([]int32, len(d)) // 1 + where a node is in the next cut
	for _, v := range order {
		l := layer{variable: uint32(v)}
		var below []uint32
		for _, at := range cut {
			edges := [2]uint32{at, at}
			if n := d[at]; n.Variable == l.variable {
				edges, l.tests = [2]uint32{n.Lo, n.Hi}, l.tests+1
			}
			for _, child := range edges {
				if places[child] == 0 {
					below = append(below, child)
					places[child] = int32(len(below))
				}
			}
			l.nodes = append(l.nodes, [2]int32{places[edges[0]] - 1, places[edges[1]] - 1})
		}
		clear(places)
		s.layers, cut = append(s.layers, l), below
	}
	s.leaves = list.Map(cut, func(at uint32) Node { return d[at] })
	return s
}

// sift tries a layer's variable at every depth, and leaves it at the best.
func (s *stack) sift(depth int) {
	best, growth, least := depth, 0, 0
	move := func(to int) {
		for depth != to {
			if depth < to {
				growth, depth = growth+s.swap(depth), depth+1
			} else {
				growth, depth = growth+s.swap(depth-1), depth-1
			}
			if growth < least {
				best, least = depth, growth
			}
		}
	}
	move(len(s.layers) - 1)
	move(0)
	move(best)
}

// swap exchanges the variables of a layer and the next, and returns how many
// more tests that takes.
func (s *stack) swap(depth int) (growth int) {
	upper, lower := &s.layers[depth], &s.layers[depth+1]
	width := len(s.leaves)
	if depth+2 < len(s.layers) {
		width = len(s.layers[depth+2].nodes)
	}
	s.first, s.next = slices.Grow(s.first[:0], width)[:width], s.next[:0]
	clear(s.first)
	made := layer{variable: upper.variable, nodes: s.spare[:0]}
	growth, upper.tests = -upper.tests-lower.tests, 0
	for i, edges := range upper.nodes {
		lo, hi := lower.nodes[edges[0]], lower.nodes[edges[1]]
		upper.nodes[i] = [2]int32{s.intern(&made, lo[0], hi[0]), s.intern(&made, lo[1], hi[1])}
		if upper.nodes[i][0] != upper.nodes[i][1] {
			upper.tests++
		}
	}
	upper.variable, s.spare, *lower = lower.variable, lower.nodes, made
	return growth + upper.tests + lower.tests
}

func (s *stack) intern(l *layer, lo, hi int32) int32 {
	for at := s.first[lo]; at != 0; at = s.next[at-1] {
		if l.nodes[at-1][1] == hi {
			return at - 1
		}
	}
	l.nodes, s.next = append(l.nodes, [2]int32{lo, hi}), append(s.next, s.first[lo])
	if lo != hi {
		l.tests++
	}
	s.first[lo] = int32(len(l.nodes))
	return s.first[lo] - 1
}

// diagram drops the nodes that test nothing, and says where the roots went.
func (s *stack) diagram(roots []uint32) Diagram {
	d, below := Diagram(s.leaves), make([]uint32, len(s.leaves))
	for i := range below {
		below[i] = uint32(i)
	}
	for _, l := range slices.Backward(s.layers) {
		places := make([]uint32, len(l.nodes))
		for i, edges := range l.nodes {
			places[i] = below[edges[0]]
			if edges[0] != edges[1] {
				places[i], d = uint32(len(d)), append(d, Node{below[edges[0]], below[edges[1]], l.variable})
			}
		}
		below = places
	}
	copy(roots, below)
	return d
}
