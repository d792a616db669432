package system

import (
	"slices"

	"github.com/paramlearn/paramlearn/internal/diagram"
	"github.com/paramlearn/paramlearn/internal/list"
)

// OneLanguage reports whether every legal grammar has every datum, so that there is nothing to learn.
func (s *System) OneLanguage() bool { return len(s.diagrams) == 1 && s.diagrams[0].Support() == 0 }

// HasAll reports whether a legal grammar has every datum of the system.
func (s *System) HasAll(g Grammar) bool {
	return !slices.ContainsFunc(s.diagrams, func(set diagram.Diagram) bool { return set.At(uint64(g)) == 0 })
}

// Inert returns the names of the parameters that change nothing: changing one
// between legal grammars never changes the language. A parameter that the
// constraints let change only along with others is not among them.
func (s *System) Inert() (names []string, err error) {
	suspects := Grammar(1)<<len(s.params) - 1
	err = s.build(func(b *diagram.Builder) {
		legal := b.Import(s.legalSet)
		suspects = s.crossings(b, legal, legal, suspects) | s.DecidedIn(s.legal.Forced())
	})
	for set := 0; set < len(s.sets) && err == nil && suspects != 0; set++ {
		if read := suspects & s.among(s.diagrams[set].Support()); read != 0 {
			err = s.build(func(b *diagram.Builder) {
				has, lacks := s.sides(b, s.sets[set].data[0])
				suspects &^= s.crossings(b, has, lacks, read)
			})
		}
	}
	return s.ParameterNames(suspects), err
}

// ParameterNames returns the names of the parameters whose bits are set.
func (s *System) ParameterNames(parameters Grammar) []string {
	return list.Map(slices.Collect(diagram.Variables(uint64(parameters))), func(i int) string { return s.params[i] })
}
