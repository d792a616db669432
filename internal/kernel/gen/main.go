//go:build avo

// Command gen writes package kernel's assembly.
package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build" //nolint:revive // instructions read best unqualified
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An AVX2 vector is four float64s, of eight bytes each.
const (
	width       = 4
	vectorBytes = 8 * width
)

// secondHalf is the offset of s1 in Dice, and offset and offsetShift are as in hit.
const secondHalf, offset, offsetShift = 8 * 64, 2.5, operand.U8(13)

var rotate24, nibbleMasks operand.Mem

func main() {
	Package("github.com/paramlearn/paramlearn/internal/kernel")
	ConstraintExpr("!purego")
	// A byte shuffle that rotates each lane left by 24 bits.
	rotate24 = table("rotate24", 1, func(_, lane int) uint64 {
		return 0x0403020100070605 + uint64(lane%2)*0x0808080808080808
	})
	// For each number of four bits, a vector with all ones in the lanes of its clear bits.
	nibbleMasks = table("nibbleMasks", 1<<width, func(nibble, lane int) uint64 { return uint64(nibble>>lane&1) - 1 })
	rollVectors()
	runTrials("runAVX2", avx2)
	runTrials("runAVX512", avx512)
	forEachStride("runCircuit", pass.run)
	forEachStride("moveVectors", pass.move)
	reweigh()
	drawWide()
	moveWide()
	Generate()
}

func table(name string, vectors int, word func(vector, lane int) uint64) operand.Mem {
	data := GLOBL(name, RODATA|NOPTR)
	for i := range vectors * width {
		DATA(8*i, operand.U64(word(i/width, i%width)))
	}
	return data
}

var constants = map[float64]operand.Mem{}

// constant returns a vector of one number.
func constant(x float64) operand.Mem {
	if _, made := constants[x]; !made {
		bits := math.Float64bits(x)
		constants[x] = table(fmt.Sprintf("c%x", bits), 1, func(_, _ int) uint64 { return bits })
	}
	return constants[x]
}

func loadVector(from operand.Op) reg.VecVirtual {
	v := YMM()
	VMOVDQU(from, v)
	return v
}

func pointer(name string) operand.Mem { return operand.Mem{Base: Load(Param(name), GP64())} }

// labels makes the labels of one copy of a loop.
func labels(suffix int) func(name string) operand.LabelRef {
	return func(name string) operand.LabelRef { return operand.LabelRef(fmt.Sprint(name, suffix)) }
}

func at(label operand.LabelRef) { Label(string(label)) }
