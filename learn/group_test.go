package learn

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paramlearn/paramlearn/internal/diagram"
	"github.com/paramlearn/paramlearn/internal/systemtest"
	"github.com/paramlearn/paramlearn/system"
)

func TestLearnersInAGroupEndAsTheyWouldAlone(t *testing.T) {
	kinds := []string{
		"edl", "edl", "edl", "maxent", "maxent", "edl:noise=0.1", "maxent:noise=0.2", "edl:likelihood=parse",
		"edl:likelihood=uniform", "maxent:error_driven=true", "edl:samples=2", "npl",
	}
	check := func(c *systemtest.Case, random *rand.Rand) {
		var alone, together []Learner
		specs, choices := make([]string, 1+random.IntN(40)), 1+random.IntN(len(kinds))
		for i := range specs {
			specs[i] = fmt.Sprintf("%s:rate=%g", kinds[random.IntN(choices)], 1-random.Float64())
			alone, together = append(alone, started(specs[i], c.System)), append(together, started(specs[i], c.System))
		}
		group := NewGroup(together)
		for round := range 8 {
			data := anyData(c.System, random, random.IntN(20))
			must(group.Learn(data))
			for i, l := range alone {
				if !group.Resting(i) {
					after(l, c.System, data...)
				}
				got, want := numbers(together[i]), numbers(l)
				if !slices.Equal(got, want) || together[i].(Ignoring).Impossible() != l.(Ignoring).Impossible() {
					t.Errorf("%s, one of %d, has %v, and alone %v", specs[i], len(specs), got, want)
				}
			}
			group.Rest(random.IntN(len(specs)))
			if round == 5 {
				group.Wake()
			}
		}
	}
	forRandomSystems(t, 60, check)
	forRandomSystems(t, 30, func(c *systemtest.Case, random *rand.Rand) { check(c.WithFrequencies(t, random), random) })
	forManyValued(t, 20, check)
}

type scribbler struct{ Learner }

func (scribbler) Learn(data []system.Datum) error {
	clear(data)
	return nil
}

func TestALearnerCannotChangeWhatItsGroupHears(t *testing.T) {
	forRandomSystems(t, 3, func(c *systemtest.Case, random *rand.Rand) {
		data, l := anyData(c.System, random, 20), started("edl", c.System)
		want := after(started("edl", c.System), c.System, data...)
		must(NewGroup([]Learner{scribbler{}, l}).Learn(data))
		if got := after(l, c.System); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestAGroupDoesNotBlameALearnerAtRest(t *testing.T) {
	forRandomSystems(t, 1, func(c *systemtest.Case, random *rand.Rand) {
		group := NewGroup([]Learner{started("edl", c.System), started("edl:rate=0.1", c.System)})
		group.teams[0].twins.contrast = func(int32) (*diagram.Contrast, error) { return nil, diagram.ErrTooLarge }
		group.Rest(0)
		if place, err := group.Learn(anyData(c.System, random, 1)); place != 1 || err == nil {
			t.Errorf("got the place %d and the error %v, want 1 and an error", place, err)
		}
	})
}
