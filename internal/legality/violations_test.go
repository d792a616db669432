package legality

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/paramlearn/paramlearn/internal/diagram"
)

// Each byte of a grammar must have an odd or an even number of ones among its lowest few bits. That takes from 2 to
// 128 bans, so some parts are listed and some are not.
func TestViolationsAreTheBrokenParts(t *testing.T) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		var constraints [][]diagram.Cube
		var supports, parities [8]uint64
		for part := range supports {
			ones := uint64(4)<<random.IntN(7) - 1
			supports[part], parities[part] = ones<<(8*part), random.Uint64N(2)
			var cubes []diagram.Cube
			for x := range ones + 1 {
				if uint64(bits.OnesCount64(x))%2 == parities[part] {
					cubes = append(cubes, diagram.Cube{Mask: supports[part], Values: x << (8 * part)})
				}
			}
			constraints = append(constraints, cubes)
		}
		legal, err := Compile(VariableOrder(64, constraints, nil), constraints)
		if err != nil {
			t.Fatal(err)
		}
		for range 200 {
			g, want := random.Uint64(), uint64(0)
			for part, support := range supports {
				if uint64(bits.OnesCount64(g&support))%2 != parities[part] {
					want |= support
				}
			}
			if got := legal.Violations(g, want|random.Uint64()); got != want {
				t.Fatalf("seed %d: %b breaks %b, want %b", seed, g, got, want)
			}
		}
	}
}
