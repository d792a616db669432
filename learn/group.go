package learn

import (
	"slices"

	"github.com/paramlearn/paramlearn/system"
)

// A Group is learners of one system who hear the same data. Each learns just as it would alone, but those that take
// exact credit find it side by side, which is several times as fast. They are not then [Crediting].
type Group struct {
	learners []Learner
	resting  []bool
	teams    []*team
	copied   []system.Datum
}

// NewGroup returns a group in which all are awake.
func NewGroup(learners []Learner) *Group {
	g := &Group{learners: learners, resting: make([]bool, len(learners))}
	for place, l := range learners {
		e, isExact := exactOf(l)
		i := slices.IndexFunc(g.teams, func(t *team) bool {
			first, is := exactOf(learners[t.places[0]])
			return isExact && is && first.mode == e.mode && len(t.places) < system.MaxSeats
		})
		if i < 0 {
			i, g.teams = len(g.teams), append(g.teams, new(team))
		}
		g.teams[i].places = append(g.teams[i].places, place)
	}
	g.seat()
	return g
}

// Rest keeps the learner in a place from hearing any more, until [Group.Wake].
func (g *Group) Rest(place int) {
	g.resting[place] = true
	g.seat()
}

// Wake has all the learners hear again.
func (g *Group) Wake() {
	if slices.Contains(g.resting, true) {
		clear(g.resting)
		g.seat()
	}
}

// Resting reports whether the learner in a place is at rest.
func (g *Group) Resting(place int) bool { return g.resting[place] }

// Awake reports whether any learner is.
func (g *Group) Awake() bool { return slices.Contains(g.resting, false) }

func (g *Group) seat() {
	for _, t := range g.teams {
		var awake []exact
		for _, place := range t.places {
			if e, is := exactOf(g.learners[place]); is && !g.resting[place] {
				awake = append(awake, e)
			}
		}
		t.seat(awake)
	}
}

// Learn has the learners that are awake hear the data. With an error, it returns the place of one that failed.
func (g *Group) Learn(data []system.Datum) (place int, err error) {
	for _, t := range g.teams {
		switch place = t.places[0]; {
		case len(t.seated) > 0:
			err = t.learn(data)
		case !g.resting[place]:
			g.copied = append(g.copied[:0], data...) // a learner may write on its data
			err = g.learners[place].Learn(g.copied)
		}
		if err != nil {
			return place, err
		}
	}
	return 0, nil
}
