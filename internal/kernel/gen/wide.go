//go:build avo

package main

import (
	. "github.com/mmcloughlin/avo/build" //nolint:revive // instructions read best unqualified
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/paramlearn/paramlearn/internal/kernel"
)

// wideVectors of AVX-512 hold 64 parameters.
const wideVectors, wideBytes = 8, 64

// drawWide keeps all the generators in registers. Its first roll is a reroll of every parameter.
func drawWide() {
	Implement("drawAVX512")
	dice, p, offsets := pointer("dice"), pointer("p"), avx512.spread(constant(offset))
	var banks [wideVectors]*wideBank
	for v := range banks {
		belief := ZMM()
		VMOVUPD(p.Offset(v*wideBytes), belief)
		banks[v] = avx512.newBank(v, dice.Offset(v*wideBytes), belief, offsets).(*wideBank)
	}
	again, rolled, tries, chosen := Load(Param("all"), GP64()), GP64(), GP64(), K()
	XORQ(rolled, rolled)
	MOVQ(operand.U32(1+kernel.Rerolls), tries)

	Label("roll")
	KMOVQ(again, chosen)
	ANDNQ(rolled, again, rolled)
	for v, b := range banks {
		own, hits, word := K(), K(), GP64()
		KSHIFTRQ(operand.U8(8*v), chosen, own)
		b.step(hits, own)
		KMOVQ(hits, word)
		SHLQ(operand.U8(8*v), word)
		ORQ(word, rolled)
	}
	violations(rolled, again)
	TESTQ(again, again)
	JZ(operand.LabelRef("done"))
	DECQ(tries)
	JNZ(operand.LabelRef("roll"))

	Label("done")
	for _, b := range banks {
		b.save()
	}
	Store(rolled, Return("rolled"))
	TESTQ(again, again)
	SETEQ(address(Return("legal")))
	VZEROUPPER()
	RET()
}

// violations is the twin of Bans.Violations. The room after the last ban is zeros, which have no support.
func violations(x, variables reg.Register) {
	bans, i, grammar, found, broken := Dereference(Param("bans")), GP64(), ZMM(), ZMM(), K()
	list := func(name string) operand.Mem { return address(bans.Field(name).Index(0)).Idx(i, 8) }
	VPBROADCASTQ(x, grammar)
	VPXORQ(found, found, found)
	XORQ(i, i)
	Label("bans")
	masked := ZMM()
	VPANDQ(list("Mask"), grammar, masked)
	VPCMPEQQ(list("Values"), masked, broken)
	VPORQ(list("Support"), found, broken, found)
	ADDQ(operand.U8(8), i)
	CMPQ(i, address(bans.Field("N")))
	JB(operand.LabelRef("bans"))
	for lanes := 4; lanes > 0; lanes /= 2 {
		VALIGNQ(operand.U8(lanes), found, found, masked)
		VPORQ(masked, found, found)
	}
	VMOVQ(found.AsX(), variables)
}

func moveWide() {
	Implement("moveAVX512")
	t, p, goal := trials{instructionSet: avx512, state: Dereference(Param("t"))}, pointer("p"), K()
	t.spreadSettings()
	KMOVQ(Load(Param("goal"), GP64()), goal)
	for v := range wideVectors {
		b := &wideBank{p: ZMM(), hits: K()}
		VMOVUPD(p.Offset(v*wideBytes), b.p)
		KSHIFTRQ(operand.U8(8*v), goal, b.hits)
		t.moveBank(b.p, b, true)
		VMOVUPD(b.p, p.Offset(v*wideBytes))
	}
	VZEROUPPER()
	RET()
}
