//go:build !amd64 || purego

package kernel

const hasVectors = false

func rollVectors(*Dice, *[maxVariables]float64, int, []uint64) {
	panic("kernel: no vector instructions")
}

func runVectors(*Trials, *Dice, *[maxVariables]float64, *int32, int) int {
	panic("kernel: no vector instructions")
}

func runCircuit(*Circuit, *Sheet, *float64) { panic("kernel: no vector instructions") }

func moveVectors(*Circuit, *Sheet, *float64, *Steps) { panic("kernel: no vector instructions") }

func reweighVectors([]Touch, *float64, *float64, int, *Steps, *Weights) {
	panic("kernel: no vector instructions")
}
