//go:build avo

package main

import (
	. "github.com/mmcloughlin/avo/build" //nolint:revive,staticcheck // instructions read best unqualified
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/paramlearn/paramlearn/internal/kernel"
)

// trials holds the registers that all sizes of the loop share.
type trials struct {
	state             gotypes.Component // the kernel.Trials
	dice              operand.Mem
	data, left        reg.Register
	violations, rows  reg.Register
	lastGrammar       reg.Register
	counter, drawn    reg.GPVirtual
	ones              reg.VecVirtual
	rate, least, most operand.Mem
}

func address(c gotypes.Component) operand.Mem {
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// runVectors has a loop for each number of vectors, to keep the belief in registers.
func runVectors() {
	Implement("runVectors")
	t := trials{state: Dereference(Param("t")), dice: pointer("dice"), counter: GP64(), drawn: GP64(), ones: loadVector(one)}
	t.data, t.left = Load(Param("data"), GP64()), Load(Param("n"), GP64())
	t.violations, t.rows = Load(t.state.Field("Violations").Base(), GP64()), Load(t.state.Field("Rows").Base(), GP64())
	t.lastGrammar = Load(t.state.Field("Violations").Len(), GP64())
	DECQ(t.lastGrammar)
	Load(t.state.Field("Counter"), t.counter)
	Load(t.state.Field("Last"), t.drawn)
	spread := func(field string) operand.Mem {
		v, local := YMM(), AllocLocal(vectorBytes)
		VBROADCASTSD(address(t.state.Field(field)), v)
		VMOVDQU(v, local)
		return local
	}
	t.rate, t.least, t.most = spread("Rate"), spread("Least"), spread("Most")
	for vectors := 1; vectors <= 4; vectors++ {
		tooSmall := labels(vectors)("tooSmall")
		CMPQ(t.lastGrammar, operand.U32(1<<(width*vectors)))
		JAE(tooSmall)
		t.loop(vectors)
		at(tooSmall)
	}
	Label("done")
	Store(t.counter, t.state.Field("Counter"))
	Store(t.drawn, t.state.Field("Last"))
	done := Load(Param("n"), GP64())
	SUBQ(t.left, done)
	Store(done, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func (t *trials) loop(vectors int) {
	label, belief := labels(vectors), pointer("p")
	p, hits := make([]reg.VecVirtual, vectors), make([]reg.VecVirtual, vectors)
	for v := range p {
		p[v], hits[v] = loadVector(belief.Offset(v*vectorBytes)), YMM()
	}
	again := GP64()
	check := func() {
		pack(hits, t.drawn)
		ANDQ(t.lastGrammar, t.drawn)
		MOVWLZX(operand.Mem{Base: t.violations, Index: t.drawn, Scale: 2}, again.As32())
		TESTL(again.As32(), again.As32())
	}
	JMP(label("more"))

	at(label("draw"))
	for v := range p {
		s0, s1 := t.generators(v)
		r0, r1 := loadVector(s0), loadVector(s1)
		roll(r0, r1, p[v], t.ones, hits[v])
		VMOVDQU(r0, s0)
		VMOVDQU(r1, s1)
	}
	check()
	JNZ(label("illegal"))

	at(label("legal"))
	t.lookUp(label("stop"))
	JCC(label("failure"))
	INCQ(t.counter)
	CMPQ(t.counter, address(t.state.Field("Batch")))
	JNE(label("next"))
	t.moveToward(p, hits, VANDPD)
	at(label("next"))
	ADDQ(operand.U8(4), t.data)
	DECQ(t.left)
	at(label("more"))
	TESTQ(t.left, t.left)
	JNZ(label("draw"))
	JMP(label("stop"))

	at(label("failure"))
	ADDQ(address(t.state.Field("OnFailure")), t.counter)
	distance := Load(t.state.Field("Batch"), GP64())
	ADDQ(t.counter, distance)
	JNZ(label("next"))
	t.moveToward(p, hits, VANDNPD)
	JMP(label("next"))

	at(label("illegal"))
	tries := GP64()
	MOVQ(operand.U32(kernel.Rerolls), tries)
	at(label("reroll"))
	t.reroll(p, hits, again)
	check()
	JZ(label("legal"))
	DECQ(tries)
	JNZ(label("reroll"))

	at(label("stop"))
	belief = pointer("p")
	for v := range p {
		VMOVDQU(p[v], belief.Offset(v*vectorBytes))
	}
	JMP(operand.LabelRef("done"))
}

func (t *trials) generators(vector int) (s0, s1 operand.Mem) {
	return t.dice.Offset(vector * vectorBytes), t.dice.Offset(secondHalf + vector*vectorBytes)
}

// reroll rolls every lane, and keeps the result only in those of again.
func (t *trials) reroll(p, hits []reg.VecVirtual, again reg.GPVirtual) {
	masks := GP64()
	LEAQ(nibbleMasks, masks)
	for v := range p {
		s0, s1 := t.generators(v)
		r0, r1, fresh, nibble := loadVector(s0), loadVector(s1), YMM(), GP64()
		roll(r0, r1, p[v], t.ones, fresh)
		RORXQ(operand.U8((64+width*v-5)%64), again, nibble)
		ANDQ(operand.U32(15*vectorBytes), nibble)
		chosen := loadVector(operand.Mem{Base: masks, Index: nibble, Scale: 1})
		VBLENDVPD(chosen, fresh, hits[v], hits[v])
		for _, generator := range []struct {
			stored   operand.Mem
			advanced reg.VecVirtual
		}{{s0, r0}, {s1, r1}} {
			kept := loadVector(generator.stored)
			VBLENDVPD(chosen, generator.advanced, kept, kept)
			VMOVDQU(kept, generator.stored)
		}
	}
}

// lookUp sets the carry flag if the drawn grammar has the datum. It leaves a
// number that is no datum for Go's bounds check.
func (t *trials) lookUp(noDatum operand.LabelRef) {
	row, word := GP64(), GP64()
	MOVL(operand.Mem{Base: t.data}, row.As32())
	CMPQ(row, address(t.state.Field("RowStart").Len()))
	JAE(noDatum)
	Load(t.state.Field("RowStart").Base(), word)
	MOVL(operand.Mem{Base: word, Index: row, Scale: 4}, row.As32())
	MOVQ(t.drawn, word)
	SHRQ(operand.U8(6), word)
	ADDQ(row, word)
	MOVQ(operand.Mem{Base: t.rows, Index: word, Scale: 8}, word)
	BTQ(t.drawn, word)
}

// moveToward is p += rate·(goal − p), within bounds. The goal is 1 in the lanes
// that choose leaves set.
func (t *trials) moveToward(p, hits []reg.VecVirtual, choose func(...operand.Op)) {
	for v := range p {
		step := YMM()
		choose(t.ones, hits[v], step)
		VSUBPD(p[v], step, step)
		VMULPD(t.rate, step, step)
		VADDPD(step, p[v], p[v])
		VMAXPD(t.least, p[v], p[v])
		VMINPD(t.most, p[v], p[v])
	}
	XORQ(t.counter, t.counter)
}
