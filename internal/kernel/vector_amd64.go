//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

//go:generate go run -tags avo,purego ./gen -out vector_amd64.s -pkg kernel

var (
	hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI2
	hasAVX512  = hasVectors && cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW
)

//go:noescape
func rollVectors(dice *Dice, p *[maxVariables]float64, n int, rolls []uint64)

func runVectors(t *Trials, dice *Dice, p *[maxVariables]float64, data *int32, n int) int {
	if hasAVX512 {
		return runAVX512(t, dice, p, data, n)
	}
	return runAVX2(t, dice, p, data, n)
}

//go:noescape
func runAVX2(t *Trials, dice *Dice, p *[maxVariables]float64, data *int32, n int) int

//go:noescape
func runAVX512(t *Trials, dice *Dice, p *[maxVariables]float64, data *int32, n int) int

//go:noescape
func runCircuit(c *Circuit, s *Sheet, p *float64)

//go:noescape
func moveVectors(c *Circuit, s *Sheet, p *float64, rates *[MaxLanes]float64)

//go:noescape
func reweighVectors(touches []Touch, shifts, p *float64, stride int, w *Weights)

//go:noescape
func drawAVX512(dice *Dice, p *[maxVariables]float64, all uint64, bans *Bans) (rolled uint64, legal bool)

//go:noescape
func moveAVX512(t *Trials, p *[maxVariables]float64, goal uint64)
