package experiment

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/paramlearn/paramlearn/internal/list"
	"github.com/paramlearn/paramlearn/system"
)

// The files that let a folder be put into words without its system. A folder of format 1 has none of them.
const (
	// ParametersFile is the key to labels and columns.
	ParametersFile = "parameters.csv"
	// NamesFile is there if any grammar has a name.
	NamesFile = "names.csv"
	// MistakesFile has a row for each target and each grammar of another language that was learned for it.
	MistakesFile = "mistakes.csv"
)

var (
	parameterTable = textTable(ParametersFile, system.KeyColumns...)
	nameTable      = textTable(NamesFile, "grammar", "name")
	mistakeTable   = textTable(MistakesFile, "target", "learned", "differences")
)

func textTable(file string, names ...string) Table[[]string] {
	return Table[[]string]{File: file, columns: func(_ *Layout, c cells, row *[]string) { each(c.label, names, row) }}
}

func nameRows(sys *system.System) [][]string {
	names := sys.Names()
	return list.Map(slices.Sorted(maps.Keys(names)), func(name string) []string {
		return []string{sys.Label(names[name]), name}
	})
}

func mistakeRow(sys *system.System, target, learned system.Grammar) []string {
	equation := func(i int) string { return sys.Key()[i].Equation(sys.Value(learned, i)) }
	values := list.Map(sys.Differences(learned, target), equation)
	return []string{sys.Label(target), sys.Label(learned), strings.Join(values, ":")}
}

// words is what a folder knows of its grammars, by label.
type words struct {
	names       map[string][]string
	differences map[[2]string][]int // by target and learned grammar, as far as the folder says
}

// readWords gives the layout's parameters their words and descriptions, and reads the names and mistakes.
func (s *Saved) readWords(ctx context.Context) error {
	s.words = words{map[string][]string{}, map[[2]string][]int{}}
	read := func(t Table[[]string], add func(cells []string) error) error {
		err := t.read(ctx, &Saved{Dir: s.Dir}, func(_ *reader, row *[]string) error { return add(*row) })
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}
	return cmp.Or(read(parameterTable, s.addWord), read(nameTable, s.addName), read(mistakeTable, s.addMistake))
}

func (s *Saved) addName(cells []string) error {
	s.names[cells[0]] = append(s.names[cells[0]], cells[1])
	return nil
}

func (s *Saved) addWord(cells []string) error {
	i, err := s.Key.Index(cells[0])
	if err != nil {
		return err
	}
	p := &s.Key[i]
	value, err := system.Numbered(p.Name, len(p.Words)).Parse(cells[1])
	if err == nil {
		p.Words[value], p.About = cmp.Or(cells[2], cells[1]), cells[3]
	}
	return err
}

func (s *Saved) addMistake(cells []string) error {
	var differences []int
	for value := range strings.FieldsFuncSeq(cells[2], func(r rune) bool { return r == ':' }) {
		name, _, _ := strings.Cut(value, "=")
		i, err := s.Key.Index(name)
		if err != nil {
			return err
		}
		differences = append(differences, i)
	}
	s.differences[[2]string{cells[0], cells[1]}] = differences
	return nil
}

// Name returns the names of the grammar with a label, or "" if it has none.
func (s *Saved) Name(label string) string { return strings.Join(s.names[label], ", ") }

// Describe is [system.System.Describe], for a label. What is no label comes back as it is.
func (s *Saved) Describe(label string) string {
	g, err := s.Key.ParseLabel(label)
	if err != nil {
		return label
	}
	return cmp.Or(s.Name(label), s.Key.Describe(g))
}

// Differences is [system.System.Differences], for a run's labels and outcome. A folder of format 1 does not say
// which differences make none, so there a mistake has them all.
func (s *Saved) Differences(learned, target, outcome string) []int {
	if outcome == system.Same.String() || outcome == system.Equivalent.String() {
		return nil
	}
	if differences, known := s.differences[[2]string{target, learned}]; known {
		return differences
	}
	g, err := s.Key.ParseLabel(learned)
	other, otherErr := s.Key.ParseLabel(target)
	if cmp.Or(err, otherErr) != nil {
		return nil
	}
	return s.Key.Differences(g, other)
}

// Contrast is [system.System.Contrast], for a run's labels and outcome.
func (s *Saved) Contrast(learned, target, outcome string) string {
	relation := system.Other
	if r := slices.Index(system.RelationNames, outcome); r >= 0 {
		relation = system.Relation(r)
	}
	g, _ := s.Key.ParseLabel(learned) // what is no label has no differences
	return s.Key.Contrast(g, s.Differences(learned, target, outcome), relation)
}
