//go:build avo

package main

import (
	. "github.com/mmcloughlin/avo/build" //nolint:revive // instructions read best unqualified
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rollVectors fills one byte of every roll at a time, so that eight generators
// stay in registers.
func rollVectors() {
	Implement("rollVectors")
	dice, p := pointer("dice"), pointer("p")
	remaining := Load(Param("n"), GP64())
	rolls := Load(Param("rolls").Base(), GP64())
	count := Load(Param("rolls").Len(), GP64())
	offsets, i := loadVector(constant(offset)), GP64()

	MOVQ(count, i)
	Label("clear")
	MOVQ(operand.U32(0), operand.Mem{Base: rolls, Index: i, Scale: 8, Disp: -8})
	DECQ(i)
	JNZ(operand.LabelRef("clear"))

	Label("byte")
	var s0, s1 [2]reg.VecVirtual
	for v := range s0 {
		s0[v], s1[v] = loadVector(dice.Offset(v*vectorBytes)), loadVector(dice.Offset(secondHalf+v*vectorBytes))
	}
	Label("roll")
	hits, word, upper := YMM(), GP64(), GP64()
	for v, nibble := range []reg.GPVirtual{word, upper} {
		roll(s0[v], s1[v], p.Offset(v*vectorBytes), offsets, hits)
		VMOVMSKPD(hits, nibble.As32())
	}
	SHLQ(operand.U8(width), upper)
	ORQ(upper, word)
	BZHIQ(remaining, word, word)
	MOVB(word.As8(), operand.Mem{Base: rolls, Index: i, Scale: 8})
	INCQ(i)
	CMPQ(i, count)
	JB(operand.LabelRef("roll"))

	for v := range s0 {
		VMOVDQU(s0[v], dice.Offset(v*vectorBytes))
		VMOVDQU(s1[v], dice.Offset(secondHalf+v*vectorBytes))
	}
	XORQ(i, i)
	INCQ(rolls)
	ADDQ(operand.U8(2*vectorBytes), dice.Base)
	ADDQ(operand.U8(2*vectorBytes), p.Base)
	SUBQ(operand.U8(2*width), remaining)
	JG(operand.LabelRef("byte"))
	VZEROUPPER()
	RET()
}
