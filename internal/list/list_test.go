package list

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTiesKeepTheirOrderAndNaNComesLast(t *testing.T) {
	scores := []float64{1, math.NaN(), 2, 1}
	if got := Ranked(Indices(4), func(i int) float64 { return scores[i] }); !slices.Equal(got, []int{2, 0, 3, 1}) {
		t.Errorf("got %v", got)
	}
}

func TestTopIsTheStartOfRanked(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 40 {
		scores := Map(Indices(30), func(int) float64 { return []float64{0, 1, 2, math.NaN()}[random.IntN(4)] })
		score := func(i int) float64 { return scores[i] }
		got, want := Top(slices.Values(Indices(30)), n, score), First(Ranked(Indices(30), score), n)
		if !slices.Equal(got, want) {
			t.Fatalf("of %v, got %v, want %v", scores, got, want)
		}
	}
}
