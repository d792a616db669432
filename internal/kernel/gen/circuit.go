//go:build avo

package main

import (
	"unsafe"

	. "github.com/mmcloughlin/avo/build" //nolint:revive // instructions read best unqualified
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/paramlearn/paramlearn/internal/kernel"
)

// The offsets of the fields of an Edge, which begins with those of a Gate.
const (
	lo, hi         = int(unsafe.Offsetof(kernel.Gate{}.Lo)), int(unsafe.Offsetof(kernel.Gate{}.Hi))
	variable, from = int(unsafe.Offsetof(kernel.Gate{}.Variable)), int(unsafe.Offsetof(kernel.Edge{}.From))
	factor, ends   = int(unsafe.Offsetof(kernel.Edge{}.Factor)), int(unsafe.Offsetof(kernel.Edge{}.Ends))
)

// A pass is the twin of a loop over a sheet, for cells of so many vectors.
type pass struct {
	vectors        int
	circuit, sheet gotypes.Component
	ones           reg.VecVirtual
	label          func(name string) operand.LabelRef
}

// forEachStride has a copy of a loop for each stride, to keep a level's chances or slopes in registers.
func forEachStride(name string, loop func(pass)) {
	Implement(name)
	p := pass{0, Dereference(Param("c")), Dereference(Param("s")), loadVector(constant(1)), nil}
	for p.vectors = 1; p.vectors*width <= kernel.MaxLanes; p.vectors++ {
		p.label = labels(p.vectors)
		CMPQ(address(p.sheet.Field("stride")), operand.U8(p.vectors*width))
		JNE(p.label("wider"))
		loop(p)
		VZEROUPPER()
		RET()
		at(p.label("wider"))
	}
	UD2()
}

func (p pass) row(name string) reg.Register { return Load(p.sheet.Field(name).Base(), GP64()) }

func (p pass) cellBytes() operand.U32 { return operand.U32(p.vectors * vectorBytes) }

// cell returns the first vector of the cell of a row that a 32-bit number names.
func (p pass) cell(row reg.Register, number operand.Op) operand.Mem {
	offset := GP64()
	IMUL3L(p.cellBytes(), number, offset.As32())
	return operand.Mem{Base: row, Index: offset, Scale: 1}
}

// each does something for every vector of a cell, given its number and its offset.
func (p pass) each(do func(v, offset int)) {
	for v := range p.vectors {
		do(v, v*vectorBytes)
	}
}

// zeros returns a register for each vector of a cell.
func (p pass) zeros() (cell []reg.VecVirtual) {
	p.each(func(v, _ int) {
		cell = append(cell, YMM())
		p.clear(cell[v])
	})
	return cell
}

func (p pass) clear(v reg.VecVirtual) { VXORPD(p.ones, p.ones, v) }

// over loops through a slice of the circuit. The body may jump to the label "continue" and the slice's name.
func (p pass) over(name string, size uintptr, body func(element operand.Mem)) {
	element := operand.Mem{Base: Load(p.circuit.Field(name).Base(), GP64())}
	end := Load(p.circuit.Field(name).Len(), GP64())
	IMUL3Q(operand.U32(size), end, end)
	ADDQ(element.Base, end)
	JMP(p.label("more" + name))
	at(p.label("next" + name))
	body(element)
	at(p.label("continue" + name))
	ADDQ(operand.U8(size), element.Base)
	at(p.label("more" + name))
	CMPQ(element.Base, end)
	JB(p.label("next" + name))
}

func (p pass) run() {
	p.ascend()
	CMPQ(address(p.circuit.Field("Edges").Len()), operand.U8(0))
	JEQ(p.label("done"))
	p.descend()
	at(p.label("done"))
}

func (p pass) ascend() {
	values, factors, chances := p.row("values"), p.row("factors"), Load(Param("p"), GP64())
	next := operand.Mem{Base: GP64()}
	LEAQ(operand.Mem{Base: values, Disp: 2 * int(p.cellBytes())}, next.Base)
	p.over("Leaves", 8, func(leaf operand.Mem) {
		x := avx2.spread(leaf)
		p.each(func(_, offset int) { VMOVUPD(x, next.Offset(offset)) })
		ADDQ(p.cellBytes(), next.Base)
	})
	level, p0, p1 := GP32(), p.zeros(), p.zeros()
	MOVL(operand.U32(kernel.NoVariable), level)
	p.over("Gates", unsafe.Sizeof(kernel.Gate{}), func(gate operand.Mem) {
		CMPL(gate.Offset(variable), level)
		JEQ(p.label("sameLevel"))
		MOVL(gate.Offset(variable), level)
		chance := p.cell(chances, level)
		kept := operand.Mem{Base: factors, Index: chance.Index, Scale: 2}
		p.each(func(v, offset int) {
			VMOVUPD(chance.Offset(offset), p1[v])
			VSUBPD(p1[v], p.ones, p0[v])
			VMOVUPD(p0[v], kept.Offset(offset))
			VMOVUPD(p1[v], kept.Offset(offset+int(p.cellBytes())))
		})
		at(p.label("sameLevel"))
		low, high := p.cell(values, gate.Offset(lo)), p.cell(values, gate.Offset(hi))
		p.each(func(v, offset int) {
			x, y := YMM(), YMM()
			VMULPD(low.Offset(offset), p0[v], x)
			VMULPD(high.Offset(offset), p1[v], y)
			VADDPD(x, y, x)
			VMOVUPD(x, next.Offset(offset))
		})
		ADDQ(p.cellBytes(), next.Base)
	})
}

func (p pass) descend() {
	values, flows, factors, shifts := p.row("values"), p.row("flows"), p.row("factors"), p.row("shifts")
	gate, seed := operand.Mem{Base: GP64()}, operand.Mem{Base: GP64()}
	LEAQ(p.cell(flows, address(p.circuit.Field("Gates").Len())), gate.Base)
	MOVQ(gate.Base, seed.Base)
	p.over("Roots", 4, func(root operand.Mem) {
		mean := p.cell(values, root)
		p.each(func(_, offset int) {
			x := YMM()
			VDIVPD(mean.Offset(offset), p.ones, x)
			VMOVUPD(x, seed.Offset(offset))
		})
		ADDQ(p.cellBytes(), seed.Base)
	})
	flow, slope := p.zeros(), p.zeros()
	p.over("Edges", unsafe.Sizeof(kernel.Edge{}), func(edge operand.Mem) {
		above, chance := p.cell(flows, edge.Offset(from)), p.cell(factors, edge.Offset(factor))
		p.each(func(v, offset int) {
			x := loadVector(above.Offset(offset))
			VMULPD(chance.Offset(offset), x, x)
			VADDPD(x, flow[v], flow[v])
		})
		CMPL(edge.Offset(ends), operand.U8(kernel.EndsGate))
		JB(p.label("continueEdges"))
		SUBQ(p.cellBytes(), gate.Base)
		low, high := p.cell(values, edge.Offset(lo)), p.cell(values, edge.Offset(hi))
		p.each(func(v, offset int) {
			VMOVUPD(flow[v], gate.Offset(offset))
			x := loadVector(high.Offset(offset))
			VSUBPD(low.Offset(offset), x, x)
			VMULPD(flow[v], x, x)
			VADDPD(x, slope[v], slope[v])
			p.clear(flow[v])
		})
		CMPL(edge.Offset(ends), operand.U8(kernel.EndsGate))
		JEQ(p.label("continueEdges"))
		shift := p.cell(shifts, edge.Offset(variable))
		kept := operand.Mem{Base: factors, Index: shift.Index, Scale: 2}
		p.each(func(v, offset int) {
			x := loadVector(kept.Offset(offset))
			VMULPD(kept.Offset(offset+int(p.cellBytes())), x, x)
			VMULPD(slope[v], x, x)
			VMOVUPD(x, shift.Offset(offset))
			p.clear(slope[v])
		})
	})
}
