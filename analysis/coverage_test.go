package analysis_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/paramlearn/paramlearn/analysis"
	"github.com/paramlearn/paramlearn/corpus"
	"github.com/paramlearn/paramlearn/internal/systemtest"
	"github.com/paramlearn/paramlearn/system"
)

// eachSystem runs a check on seeded random systems.
func eachSystem(t *testing.T, check func(*systemtest.Case, *rand.Rand)) {
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 4))
		if check(systemtest.Random(t, random), random); t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(a, b float64) bool {
	return math.Abs(a-b) <= 1e-9*max(1, math.Abs(b)) || math.IsNaN(a) && math.IsNaN(b)
}

func TestCoverageEqualsEnumeration(t *testing.T) {
	eachSystem(t, func(c *systemtest.Case, random *rand.Rand) {
		heard := &corpus.Corpus{}
		for d := range system.Datum(c.Len()) {
			if d == 0 || random.IntN(4) > 0 {
				heard.Data, heard.Counts = append(heard.Data, d), append(heard.Counts, float64(1+random.IntN(9)))
			}
		}
		tokens, _ := heard.Tokens()
		wantTypes, wantTokens := analysis.Coverage{Types: -1}, analysis.Coverage{Tokens: -1}
		for _, got := range must(analysis.Cover(c.System, heard, c.Legals...)) {
			want := analysis.Coverage{Grammar: got.Grammar}
			for i, d := range heard.Data {
				if c.Generates(got.Grammar, d) {
					want.Types, want.Tokens = want.Types+1, want.Tokens+heard.Counts[i]
				}
			}
			want.Types, want.Tokens = want.Types/float64(len(heard.Data)), want.Tokens/tokens
			if !near(got.Types, want.Types) || !near(got.Tokens, want.Tokens) {
				t.Errorf("coverage %v, want %v", got, want)
			}
			if want.Types > wantTypes.Types {
				wantTypes = want
			}
			if want.Tokens > wantTokens.Tokens {
				wantTokens = want
			}
		}
		ofTypes, ofTokens, err := analysis.BestCoverage(c.System, heard)
		if err != nil || ofTypes.Grammar != wantTypes.Grammar || ofTokens.Grammar != wantTokens.Grammar {
			t.Errorf("best %v and %v (%v), want %v and %v", ofTypes, ofTokens, err, wantTypes, wantTokens)
		}
	})
}
