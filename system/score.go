package system

import (
	"fmt"

	"github.com/paramlearn/paramlearn/internal/diagram"
)

// A Score gives each legal grammar a number from 0 to 1: a weighted sum over
// the sets that it belongs to. It is safe for concurrent use.
type Score struct {
	terms   []term
	circuit diagram.Circuit // two roots a term: its set, and the legality around it
}

type term struct {
	set    diagram.Diagram
	forced diagram.Cube
	weight float64
}

// Coverage scores a grammar by the share of the data that it has. Weights,
// unless nil, give one positive number for each datum.
func (s *System) Coverage(data []Datum, weights []float64) (*Score, error) {
	var terms []term
	places, total := map[int32]int{}, 0.0
	for i, d := range data {
		set, weight := s.SetOf[d], 1.0
		if weights != nil {
			weight = weights[i]
		}
		place, seen := places[set]
		if !seen {
			place, places[set] = len(terms), len(terms)
			terms = append(terms, term{set: s.Sets[set], forced: s.forced[set]})
		}
		terms[place].weight += weight
		total += weight
	}
	for i := range terms {
		terms[i].weight /= total
	}
	return s.score(terms)
}

// Membership scores a grammar 1 if it is in the set and 0 if not.
func (s Set) Membership() (*Score, error) {
	return s.system.score([]term{{set: s.members, weight: 1}})
}

func (s *System) score(terms []term) (*Score, error) {
	score := &Score{terms: terms}
	err := s.build(func(b *diagram.Builder) {
		roots := make([]diagram.Ref, 0, 2*len(terms))
		for _, t := range terms {
			roots = append(roots, b.Import(t.set), s.legality.around(b, t.set.Support()))
		}
		score.circuit = b.Circuit(roots...)
	})
	if err != nil {
		return nil, fmt.Errorf("there are too many data to measure exactly: %w; use fewer inputs", err)
	}
	return score, nil
}

// At returns a legal grammar's score.
func (s *Score) At(g Grammar) float64 {
	sum := 0.0
	for i := range s.terms {
		if t := &s.terms[i]; t.forced.Contains(uint64(g)) && t.set.At(uint64(g)) != 0 {
			sum += t.weight
		}
	}
	return snap(sum)
}

// snap undoes the rounding of shares that add up to 1.
func snap(share float64) float64 {
	if share > 1-1e-13 {
		return 1
	}
	return share
}
