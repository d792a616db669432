package learn

import (
	"slices"

	"github.com/paramlearn/paramlearn/internal/list"
	"github.com/paramlearn/paramlearn/system"
)

// A Group is learners of one system who hear the same data. Each learns just as it would alone, but those that take
// exact credit find it side by side, which is several times as fast. They are not then [Crediting].
type Group struct {
	learners []Learner
	resting  []bool
	teams    []*team
	loners   []int // the places of those in no team
	copied   []system.Datum
}

// NewGroup returns a group in which all are awake.
func NewGroup(learners []Learner) *Group {
	g := &Group{learners: learners, resting: make([]bool, len(learners))}
	for place, l := range learners {
		e, isExact := exactOf(l)
		if !isExact {
			g.loners = append(g.loners, place)
			continue
		}
		t, found := list.Find(g.teams, func(t *team) bool {
			return t.members[0].mode == e.mode && len(t.members) < system.MaxSeats
		})
		if !found {
			t = new(team)
			g.teams = append(g.teams, t)
		}
		e.place = place
		t.members = append(t.members, e)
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
		t.seat(list.Where(t.members, func(e exact) bool { return !g.resting[e.place] }))
	}
}

// Learn has the learners that are awake hear the data. With an error, it returns the place of one that failed.
func (g *Group) Learn(data []system.Datum) (place int, err error) {
	for _, t := range g.teams {
		if err := t.learn(data); err != nil {
			return t.awake[0].place, err
		}
	}
	for _, place := range g.loners {
		if g.resting[place] {
			continue
		}
		g.copied = append(g.copied[:0], data...) // a learner may write on its data
		if err := g.learners[place].Learn(g.copied); err != nil {
			return place, err
		}
	}
	return 0, nil
}
