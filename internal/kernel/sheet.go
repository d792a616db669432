package kernel

import "unsafe"

// MaxLanes is the most beliefs that one pass over a circuit serves.
const MaxLanes = 16

// A Sheet is the memory in which circuits are worked out, for several beliefs side by side. A pass for one belief
// spends its time on reading the circuit and on waiting for the level before, which further lanes share.
type Sheet struct {
	lanes, stride int // stride is the numbers in a cell: the lanes, and what pads them to whole vectors

	values, flows   []float64
	factors, shifts []float64
}

// SetLanes gives the sheet from 1 to [MaxLanes] lanes, and returns its stride: in a row, lane k of cell i is
// at i·stride + k.
func (s *Sheet) SetLanes(lanes int) (stride int) {
	if stride = (lanes + 3) &^ 3; lanes == 1 {
		stride = 1
	}
	if stride != s.stride {
		s.stride = stride
		s.reserve(&s.values, 2)
		s.reserve(&s.factors, minus+1)
		s.reserve(&s.shifts, NoVariable+1)
		for lane := range stride {
			s.values[lane], s.values[stride+lane] = 0, 1
			s.factors[plus*stride+lane], s.factors[minus*stride+lane] = 1, -1
			s.shifts[NoVariable*stride+lane] = 0
		}
	}
	s.lanes = lanes
	return stride
}

func (s *Sheet) reserve(row *[]float64, cells int) {
	if size := cells * s.stride; size > len(*row) {
		*row = append(*row, make([]float64, size-len(*row))...)
	}
}

// Value is a cell's mean in a lane, as of the last [Circuit.Run].
func (s *Sheet) Value(cell uint32, lane int) float64 { return s.values[int(cell)*s.stride+lane] }

// A quad is four lanes of a cell, in registers. The passes are written once, in quads. Where a row is narrower, the
// compiler drops the arithmetic of the lanes that are never stored.
type quad struct{ a, b, c, d float64 }

func all(x float64) quad { return quad{x, x, x, x} }

func (x quad) plus(y quad) quad  { return quad{x.a + y.a, x.b + y.b, x.c + y.c, x.d + y.d} }
func (x quad) minus(y quad) quad { return quad{x.a - y.a, x.b - y.b, x.c - y.c, x.d - y.d} }
func (x quad) inverse() quad     { return quad{1 / x.a, 1 / x.b, 1 / x.c, 1 / x.d} }
func (x quad) times(y quad) quad {
	return quad{float64(x.a * y.a), float64(x.b * y.b), float64(x.c * y.c), float64(x.d * y.d)}
}

type width interface {
	[1]float64 | [2]float64 | [4]float64
}

// A row is some neighbouring lanes of a list of cells. Like the assembly, it trusts a circuit to name only its own.
type row[W width] struct {
	first  unsafe.Pointer
	stride uintptr
}

func rowOf[W width](s *Sheet, cells []float64, lane int) row[W] {
	return row[W]{unsafe.Pointer(&cells[lane]), 8 * uintptr(s.stride)}
}

func (r row[W]) at(cell uint32) quad {
	x := (*W)(unsafe.Add(r.first, uintptr(cell)*r.stride))
	return quad{(*x)[0], (*x)[1%len(*x)], (*x)[2%len(*x)], (*x)[3%len(*x)]}
}

func (r row[W]) set(cell uint32, to quad) {
	x := (*W)(unsafe.Add(r.first, uintptr(cell)*r.stride))
	(*x)[3%len(*x)], (*x)[2%len(*x)], (*x)[1%len(*x)], (*x)[0] = to.d, to.c, to.b, to.a
}
