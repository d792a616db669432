//go:build !amd64 || purego

package kernel

const hasVectors = false

func rollVectors(*Dice, *[lanes]float64, int, []uint64) { panic("kernel: no vector instructions") }

func runVectors(*Trials, *Dice, *[lanes]float64, *int32, int) int {
	panic("kernel: no vector instructions")
}
