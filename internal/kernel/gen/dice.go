//go:build avo

package main

import (
	. "github.com/mmcloughlin/avo/build" //nolint:revive,staticcheck // instructions read best unqualified
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// secondHalf is the offset of s1 in Dice.
const secondHalf = 8 * 64

// roll is the twin of Dice.next: it advances four generators, and sets all the
// bits of each lane of hits whose number is below that lane of p.
func roll(s0, s1 reg.VecVirtual, p, ones operand.Op, hits reg.VecVirtual) {
	const lessThan = operand.U8(1)
	VPADDQ(s0, s1, hits)
	VPSRLQ(operand.U8(12), hits, hits)
	VPOR(ones, hits, hits)
	VSUBPD(ones, hits, hits)
	VCMPPD(lessThan, p, hits, hits)

	shifted := YMM()
	VPXOR(s0, s1, s1)
	VPSHUFB(rotate24, s0, s0)
	VPSLLQ(operand.U8(16), s1, shifted)
	VPXOR(s1, s0, s0)
	VPXOR(shifted, s0, s0)
	VPSLLQ(operand.U8(37), s1, shifted)
	VPSRLQ(operand.U8(64-37), s1, s1)
	VPOR(shifted, s1, s1)
}

// pack gathers a bit from each lane of the vectors.
func pack(vectors []reg.VecVirtual, word reg.GPVirtual) {
	VMOVMSKPD(vectors[0], word.As32())
	for i, v := range vectors[1:] {
		nibble := GP32()
		VMOVMSKPD(v, nibble)
		SHLL(operand.U8(width*(i+1)), nibble)
		ORL(nibble, word.As32())
	}
}

// rollVectors fills one byte of every roll at a time, so that eight generators
// stay in registers.
func rollVectors() {
	Implement("rollVectors")
	dice, p := pointer("dice"), pointer("p")
	remaining := Load(Param("n"), GP64())
	rolls := Load(Param("rolls").Base(), GP64())
	count := Load(Param("rolls").Len(), GP64())
	ones, i := loadVector(one), GP64()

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
	hits, word := []reg.VecVirtual{YMM(), YMM()}, GP64()
	for v := range s0 {
		roll(s0[v], s1[v], p.Offset(v*vectorBytes), ones, hits[v])
	}
	pack(hits, word)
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
