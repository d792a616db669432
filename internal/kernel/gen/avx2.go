//go:build avo

package main

import (
	. "github.com/mmcloughlin/avo/build" //nolint:revive // instructions read best unqualified
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var avx2 = instructionSet{width, YMM, func(index int, dice operand.Mem, p, offsets reg.VecVirtual) bank {
	return &narrowBank{index, dice, p, offsets, YMM()}
}}

// A narrowBank has four lanes, and keeps its generators in memory.
type narrowBank struct {
	index            int
	dice             operand.Mem
	p, offsets, hits reg.VecVirtual
}

// roll is the twin of hit: it advances four generators, and sets all the
// bits of a lane of hits with the probability in that lane of p.
func roll(s0, s1 reg.VecVirtual, p operand.Op, offsets, hits reg.VecVirtual) {
	shifted := YMM()
	VADDPD(p, offsets, hits)
	VPSLLQ(offsetShift, hits, hits)
	VPADDQ(s0, s1, shifted)
	VPCMPGTQ(shifted, hits, hits)

	VPXOR(s0, s1, s1)
	VPSHUFB(rotate24, s0, s0)
	VPSLLQ(operand.U8(16), s1, shifted)
	VPXOR(s1, s0, s0)
	VPXOR(shifted, s0, s0)
	VPSLLQ(operand.U8(37), s1, shifted)
	VPSRLQ(operand.U8(64-37), s1, s1)
	VPOR(shifted, s1, s1)
}

func (b *narrowBank) roll() {
	s0, s1 := loadVector(b.dice), loadVector(b.dice.Offset(secondHalf))
	roll(s0, s1, b.p, b.offsets, b.hits)
	VMOVDQU(s0, b.dice)
	VMOVDQU(s1, b.dice.Offset(secondHalf))
}

func (b *narrowBank) reroll(again reg.GPVirtual) {
	masks, nibble := GP64(), GP64()
	RORXQ(operand.U8((64+width*b.index-5)%64), again, nibble)
	ANDQ(operand.U32(15*vectorBytes), nibble)
	LEAQ(nibbleMasks, masks)
	unchosen := operand.Mem{Base: masks, Index: nibble, Scale: 1}
	// There is no register to spare for the earlier hits.
	earlier := AllocLocal(vectorBytes)
	VMOVDQU(b.hits, earlier)
	s0, s1, kept := loadVector(b.dice), loadVector(b.dice.Offset(secondHalf)), YMM()
	roll(s0, s1, b.p, b.offsets, b.hits)
	VMOVDQU(unchosen, kept)
	VBLENDVPD(kept, earlier, b.hits, b.hits)
	VBLENDVPD(kept, b.dice, s0, s0)
	VBLENDVPD(kept, b.dice.Offset(secondHalf), s1, s1)
	VMOVDQU(s0, b.dice)
	VMOVDQU(s1, b.dice.Offset(secondHalf))
}

func (b *narrowBank) drawn(word reg.Register) { VMOVMSKPD(b.hits, word) }

func (b *narrowBank) choose(ifOne, ifZero ending, p reg.VecVirtual) {
	other := YMM()
	ifZero(p)
	ifOne(other)
	VBLENDVPD(b.hits, other, p, p)
}

func (*narrowBank) save() {}
