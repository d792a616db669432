//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

//go:generate go run -tags avo,purego ./gen -out vector_amd64.s -pkg kernel

var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI2

//go:noescape
func rollVectors(dice *Dice, p *[lanes]float64, n int, rolls []uint64)

//go:noescape
func runVectors(t *Trials, dice *Dice, p *[lanes]float64, data *int32, n int) int
