package system

import "github.com/paramlearn/paramlearn/internal/diagram"

// Highest returns a legal grammar with the highest score. The search is exact,
// and fails if the score sets many of a large system's parameters at odds.
// With up to 16 parameters, ties go to the lowest label.
func (s *System) Highest(score *Score) (Grammar, error) {
	sets, weights := make([]diagram.Diagram, len(score.terms)), make([]float64, len(score.terms))
	for i, t := range score.terms {
		sets[i], weights[i] = t.set, t.weight
	}
	g, err := diagram.Heaviest(s.Order, s.LegalSet, sets, weights)
	return Grammar(g), err
}
