package tableau

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/paramlearn/paramlearn/internal/list"
	"github.com/paramlearn/paramlearn/internal/tabular"
	"github.com/paramlearn/paramlearn/system"
)

const (
	emptyName = "∅"
	gapName   = "(no output)"
	// maxCells bounds the structures × constraints of a system, which are all written out.
	maxCells = 100_000_000
)

// FromSystem casts a parametric system as tableaux, as Prickett et al. (2019)
// do. Each value gives a constraint: v2=0 is violated by the grammars
// in which v2 is not 0, and so on. An output's structures are the legal
// grammars that generate it, and the target's outputs have frequency 1, or
// the system's own. Structures of one grammar share their Violations.
func FromSystem(s *system.System, target system.Grammar) (*Tableaux, error) {
	if !s.IsLegal(target) {
		return nil, fmt.Errorf("%s is not a legal grammar", s.Label(target))
	}
	t := &Tableaux{}
	for _, parameter := range s.Key() {
		for value := range parameter.Words {
			t.Constraints = append(t.Constraints, fmt.Sprintf("%s=%d", parameter.Name, value))
		}
	}
	tooLarge := fmt.Errorf("tableaux with a row for each of this system's %.0f grammars would pass "+
		"the limit of %d cells; export a system with fewer parameters", s.Legal().Count(), maxCells)
	grammars, err := s.Legal().All()
	if err != nil || len(grammars)*len(s.Inputs())*len(t.Constraints) > maxCells {
		return nil, tooLarge
	}
	structures := make(map[system.Grammar]Structure, len(grammars))
	for _, g := range grammars {
		structures[g] = Structure{s.Label(g), violationsOf(s, g)}
	}
	cells := 0
	for i, name := range s.Inputs() {
		in, speaks := Input{Name: cmp.Or(name, emptyName)}, map[system.Grammar]bool{}
		for d, end := s.DataOf(i); d < end; d++ {
			generators, err := grammarsOf(s, d)
			if err != nil {
				return nil, err
			}
			if cells += len(generators) * len(t.Constraints); cells > maxCells {
				return nil, tooLarge
			}
			out := Output{Name: cmp.Or(s.Output(d), emptyName), Structures: make([]Structure, len(generators))}
			for j, g := range generators {
				out.Structures[j], speaks[g] = structures[g], true
			}
			if s.Has(target, d) {
				out.Frequency = s.Frequency(d)
			}
			in.Outputs = append(in.Outputs, out)
		}
		// Grammars with a gap compete too, or hearing the input would not count against them.
		silent := list.Where(grammars, func(g system.Grammar) bool { return !speaks[g] })
		gap := Output{in.unusedName(gapName), 0, list.Map(silent, func(g system.Grammar) Structure { return structures[g] })}
		if cells += len(gap.Structures) * len(t.Constraints); cells > maxCells {
			return nil, tooLarge
		}
		if silent != nil {
			in.Outputs = append(in.Outputs, gap)
		}
		t.Inputs = append(t.Inputs, in)
	}
	return t, nil
}

func violationsOf(s *system.System, g system.Grammar) (violations []Violation) {
	first := 0
	for i, parameter := range s.Key() {
		for value := range parameter.Words {
			if value != s.Value(g, i) {
				violations = append(violations, Violation{first + value, 1})
			}
		}
		first += len(parameter.Words)
	}
	return violations
}

func grammarsOf(s *system.System, d system.Datum) ([]system.Grammar, error) {
	set, err := s.Grammars(d)
	if err != nil {
		return nil, err
	}
	return set.All()
}

func (in Input) unusedName(name string) string {
	for slices.ContainsFunc(in.Outputs, func(out Output) bool { return out.Name == name }) {
		name += "′"
	}
	return name
}

// WriteCSV writes the tableaux with a row for each structure: input, output,
// hidden (if they have structures), frequency and the violations.
func (t *Tableaux) WriteCSV(out io.Writer) error {
	w, hidden := tabular.NewWriter(out), t.HasStructures()
	header := []string{"input", "output", "frequency"}
	if hidden {
		header = slices.Insert(header, 2, "hidden")
	}
	w.Header(append(header, t.Constraints...)...)
	for _, in := range t.Inputs {
		for _, out := range in.Outputs {
			for _, s := range out.Structures {
				// A blank would be read as the name above it.
				w.Text(cmp.Or(in.Name, emptyName))
				w.Text(cmp.Or(out.Name, emptyName))
				if hidden {
					w.Text(cmp.Or(s.Name, emptyName))
				}
				w.Number(out.Frequency)
				for c := range t.Constraints {
					w.Number(s.Count(c))
				}
				w.EndRow()
			}
		}
	}
	return w.Flush()
}
