package system

import "github.com/paramlearn/paramlearn/internal/diagram"

// Highest returns a legal grammar with the highest score. The search is exact,
// and fails if the score sets many of a large system's parameters at odds.
// With up to 16 parameters, ties go to the lowest label.
func (s *System) Highest(score *Score) (Grammar, error) {
	sets := make([]diagram.Diagram, len(score.terms))
	for i, t := range score.terms {
		sets[i] = t.set
	}
	g, err := diagram.Heaviest(s.order, s.legalSet, sets, score.weights)
	return Grammar(g), err
}
