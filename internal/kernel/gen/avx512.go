//go:build avo

package main

import (
	. "github.com/mmcloughlin/avo/build" //nolint:revive // instructions read best unqualified
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var avx512 = instructionSet{8, ZMM, func(index int, dice operand.Mem, p, offsets reg.VecVirtual) bank {
	b := &wideBank{index, dice, p, offsets, ZMM(), ZMM(), K()}
	VMOVUPD(dice, b.s0)
	VMOVUPD(dice.Offset(secondHalf), b.s1)
	return b
}}

// A wideBank has eight lanes, and registers enough for its generators.
type wideBank struct {
	index      int
	dice       operand.Mem
	p, offsets reg.VecVirtual
	s0, s1     reg.VecVirtual
	hits       reg.OpmaskVirtual
}

// step is the twin of hit, in all lanes or in those of a mask.
func (b *wideBank) step(hits reg.OpmaskVirtual, mask ...operand.Op) {
	masked := func(instruction func(...operand.Op), operands ...operand.Op) {
		last := len(operands) - 1
		instruction(append(append(operands[:last:last], mask...), operands[last])...)
	}
	const xorOfThree = operand.U8(0x96)
	threshold, x := ZMM(), ZMM()
	VADDPD(b.p, b.offsets, threshold)
	VPSLLQ(offsetShift, threshold, threshold)
	VPADDQ(b.s0, b.s1, x)
	masked(VPCMPGTQ, x, threshold, hits)
	VPXORQ(b.s0, b.s1, x)
	masked(VPROLQ, operand.U8(24), b.s0, b.s0)
	masked(VPROLQ, operand.U8(37), x, b.s1)
	VPSLLQ(operand.U8(16), x, threshold)
	masked(VPTERNLOGQ, xorOfThree, x, threshold, b.s0)
}

func (b *wideBank) roll() { b.step(b.hits) }

func (b *wideBank) reroll(again reg.GPVirtual) {
	chosen, fresh := K(), K()
	KMOVW(again.As32(), chosen)
	KSHIFTRW(operand.U8(8*b.index), chosen, chosen)
	b.step(fresh, chosen)
	KANDNW(b.hits, chosen, b.hits)
	KORW(fresh, b.hits, b.hits)
}

func (b *wideBank) drawn(word reg.Register) { KMOVW(b.hits, word) }

func (b *wideBank) choose(ifOne, ifZero ending, p reg.VecVirtual) {
	ifZero(p)
	ifOne(b.hits, p)
}

func (b *wideBank) save() {
	VMOVUPD(b.s0, b.dice)
	VMOVUPD(b.s1, b.dice.Offset(secondHalf))
}
