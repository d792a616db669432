//go:build avo

package main

import (
	. "github.com/mmcloughlin/avo/build" //nolint:revive // instructions read best unqualified
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/paramlearn/paramlearn/internal/kernel"
)

// A bank is one vector of parameters, with their dice and their drawn values.
type bank interface {
	roll()
	// reroll draws again the lanes whose bits are set in again.
	reroll(again reg.GPVirtual)
	// drawn puts a bit for each lane in word.
	drawn(word reg.Register)
	// choose sets p by ifOne in the lanes that drew 1, and elsewhere by ifZero.
	choose(ifOne, ifZero ending, p reg.VecVirtual)
	save()
}

// An ending is the last instruction of a sum, given where its result goes and any mask before that.
type ending func(to ...operand.Op)

// An instructionSet is what differs between AVX2 and AVX-512.
type instructionSet struct {
	lanes   int
	vector  func() reg.VecVirtual
	newBank func(index int, dice operand.Mem, p, offsets reg.VecVirtual) bank
}

// spread returns a vector with a number in every lane.
func (set instructionSet) spread(number operand.Mem) reg.VecVirtual {
	v := set.vector()
	VBROADCASTSD(number, v)
	return v
}

// trials holds the registers that all sizes of the loop share.
type trials struct {
	instructionSet
	state                            gotypes.Component // the kernel.Trials
	dice                             operand.Mem
	data, left, lastGrammar          reg.Register
	violations, rows                 reg.Register
	counter, grammar                 reg.GPVirtual
	ones, offsets, rate, least, most reg.VecVirtual
}

func address(c gotypes.Component) operand.Mem {
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// runTrials has a loop for each number of vectors, to keep the belief in registers.
func runTrials(name string, set instructionSet) {
	Implement(name)
	t := trials{instructionSet: set, state: Dereference(Param("t")), dice: pointer("dice"), counter: GP64(),
		grammar: GP64()}
	t.data, t.left = Load(Param("data"), GP64()), Load(Param("n"), GP64())
	t.violations, t.rows = Load(t.state.Field("Violations").Base(), GP64()), Load(t.state.Field("Rows").Base(), GP64())
	t.lastGrammar = Load(t.state.Field("Violations").Len(), GP64())
	DECQ(t.lastGrammar)
	Load(t.state.Field("Counter"), t.counter)
	Load(t.state.Field("Last"), t.grammar)
	t.spreadSettings()
	for vectors := 1; vectors*t.lanes <= 16; vectors++ {
		tooFew := labels(vectors)("tooFew")
		CMPQ(t.lastGrammar, operand.U32(1<<(t.lanes*vectors)))
		JAE(tooFew)
		t.loop(vectors)
		at(tooFew)
	}
	Label("done")
	Store(t.counter, t.state.Field("Counter"))
	Store(t.grammar, t.state.Field("Last"))
	done := Load(Param("n"), GP64())
	SUBQ(t.left, done)
	Store(done, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func (t *trials) field(name string) operand.Mem { return address(t.state.Field(name)) }

func (t *trials) spreadSettings() {
	t.ones, t.offsets, t.rate = t.spread(constant(1)), t.spread(constant(offset)), t.spread(t.field("Rate"))
	t.least, t.most = t.spread(constant(kernel.MinP)), t.spread(constant(1-kernel.MinP))
}

func (t *trials) loop(vectors int) {
	label, belief := labels(vectors), pointer("p")
	p, banks := make([]reg.VecVirtual, vectors), make([]bank, vectors)
	for v := range p {
		p[v] = t.vector()
		VMOVUPD(belief.Offset(8*t.lanes*v), p[v])
		banks[v] = t.newBank(v, t.dice.Offset(8*t.lanes*v), p[v], t.offsets)
	}
	again := GP64()
	JMP(label("more"))

	at(label("draw"))
	for _, b := range banks {
		b.roll()
	}
	t.findViolations(banks, again)
	JNZ(label("illegal"))

	at(label("legal"))
	t.lookUp(label("stop"))
	JCC(label("failure"))
	INCQ(t.counter)
	CMPQ(t.counter, t.field("Batch"))
	JNE(label("next"))
	t.move(p, banks, true)
	at(label("next"))
	ADDQ(operand.U8(4), t.data)
	DECQ(t.left)
	at(label("more"))
	TESTQ(t.left, t.left)
	JNZ(label("draw"))
	JMP(label("stop"))

	at(label("failure"))
	ADDQ(t.field("OnFailure"), t.counter)
	distance := Load(t.state.Field("Batch"), GP64())
	ADDQ(t.counter, distance)
	JNZ(label("next"))
	t.move(p, banks, false)
	JMP(label("next"))

	at(label("illegal"))
	tries := GP64()
	MOVQ(operand.U32(kernel.Rerolls), tries)
	at(label("reroll"))
	for _, b := range banks {
		b.reroll(again)
	}
	t.findViolations(banks, again)
	JZ(label("legal"))
	DECQ(tries)
	JNZ(label("reroll"))

	at(label("stop"))
	belief = pointer("p")
	for v := range p {
		VMOVUPD(p[v], belief.Offset(8*t.lanes*v))
		banks[v].save()
	}
	JMP(operand.LabelRef("done"))
}

// findViolations gathers the drawn grammar, and sets the zero flag if it is legal.
func (t *trials) findViolations(banks []bank, again reg.GPVirtual) {
	banks[0].drawn(t.grammar.As32())
	for v, b := range banks[1:] {
		part := GP32()
		b.drawn(part)
		SHLL(operand.U8(t.lanes*(v+1)), part)
		ORL(part, t.grammar.As32())
	}
	ANDQ(t.lastGrammar, t.grammar)
	MOVWLZX(operand.Mem{Base: t.violations, Index: t.grammar, Scale: 2}, again.As32())
	TESTL(again.As32(), again.As32())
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
	MOVQ(t.grammar, word)
	SHRQ(operand.U8(6), word)
	ADDQ(row, word)
	MOVQ(operand.Mem{Base: t.rows, Index: word, Scale: 8}, word)
	BTQ(t.grammar, word)
}

func (t *trials) move(p []reg.VecVirtual, banks []bank, reward bool) {
	for v, b := range banks {
		t.moveBank(p[v], b, reward)
	}
	XORQ(t.counter, t.counter)
}

// moveBank is p += rate·(goal − p), within bounds. It works out the step toward 1
// and the step toward 0, so that neither waits for the dice.
func (t *trials) moveBank(p reg.VecVirtual, b bank, reward bool) {
	up, down := t.vector(), t.vector()
	VSUBPD(p, t.ones, up)
	VMULPD(t.rate, up, up)
	VADDPD(up, p, up)
	VMULPD(t.rate, p, down)
	VSUBPD(down, p, down)
	rise := func(to ...operand.Op) { VMINPD(append([]operand.Op{t.most, up}, to...)...) }
	fall := func(to ...operand.Op) { VMAXPD(append([]operand.Op{t.least, down}, to...)...) }
	if !reward {
		rise, fall = fall, rise
	}
	b.choose(rise, fall, p)
}
