package analysis

import (
	"math/bits"
	"slices"

	"github.com/paramlearn/paramlearn/internal/diagram"
	"github.com/paramlearn/paramlearn/internal/list"
	"github.com/paramlearn/paramlearn/internal/parallel"
	"github.com/paramlearn/paramlearn/system"
)

// A Language describes the data of one grammar.
type Language struct {
	Grammar system.Grammar
	Size    int
	// Gaps is the number of inputs for which it has no output; 0 if they are hidden.
	Gaps int
	// Triggers has those of each parameter.
	Triggers []Triggers
	Relations
	// Coverage is that of [Options.Corpus], if there is one.
	Coverage Coverage
}

// Relations say how a language stands to those of other grammars.
type Relations struct {
	// Undetermined has a bit for each parameter on which Equivalents differ.
	Undetermined system.Grammar
	// Equivalents are the grammars with just this language, itself among them.
	Equivalents Grammars
	// Supersets and Subsets are proper.
	Supersets, Subsets Grammars
	// Invisible are the supersets that add data only for its gaps. No likelihood
	// can tell them from it.
	Invisible Grammars
}

// Triggers are a language's unambiguous triggers for a parameter: its data
// that no legal grammar with another value has.
type Triggers struct {
	Count   int
	Example system.Datum // a shortest one, if there are any
}

// Others returns its equivalents without itself.
func (l *Language) Others() Grammars {
	named := list.Where(l.Equivalents.Named, func(g system.Grammar) bool { return g != l.Grammar })
	return Grammars{l.Equivalents.Count - 1, named}
}

// Untriggered has a bit for each parameter with no unambiguous trigger. They
// include the undetermined ones; only several data together can decide the rest.
func (l *Language) Untriggered() (parameters system.Grammar) {
	for i, triggers := range l.Triggers {
		if triggers.Count == 0 {
			parameters = parameters.Flip(i)
		}
	}
	return parameters
}

// Grammars is a number of grammars, and their list unless it is vast.
type Grammars struct {
	Count float64          // NaN for subsets that are too complex to find
	Named []system.Grammar // all or some, in order of label
}

// cut reports whether some of the grammars are not named.
func (s Grammars) cut() bool { return s.Count > float64(len(s.Named)) }

func (s *Grammars) add(most int, count float64, grammars ...system.Grammar) {
	s.Count += count
	s.Named = append(s.Named, grammars[:min(len(grammars), most-len(s.Named))]...)
}

// languageOf returns all that a grammar's groups show of its language, and the inputs that it expresses.
func languageOf(sys *system.System, g system.Grammar, groups []group, has []int) (l *Language, expressed bitset) {
	l = &Language{Grammar: g, Triggers: make([]Triggers, len(sys.Parameters()))}
	expressed = newBitset(len(sys.Inputs()))
	for _, k := range has {
		l.Size += groups[k].data
		for parameter := range diagram.Variables(uint64(groups[k].decided)) {
			triggers := &l.Triggers[parameter]
			if triggers.Count == 0 || shorter(sys, groups[k].example, triggers.Example) {
				triggers.Example = groups[k].example
			}
			triggers.Count += groups[k].data
		}
		for _, input := range groups[k].inputs {
			expressed.add(input)
		}
	}
	if !sys.InputsHidden() {
		l.Gaps = len(sys.Inputs()) - list.Sum(expressed, bits.OnesCount64)
	}
	return l, expressed
}

func (t *typology) languages() ([]*Language, error) {
	languages, expressed := make([]*Language, len(t.grammars)), make([]bitset, len(t.grammars))
	if err := parallel.Each(t.ctx, len(languages), t.loop, func(i int) error {
		languages[i], expressed[i] = languageOf(t.System, t.grammars[i], t.groups, slices.Collect(t.has[i].all()))
		return nil
	}); err != nil {
		return nil, err
	}
	// Lists are cut short only if they would be vast in all.
	whole, err := t.relate(languages, expressed, len(languages))
	if err == nil && !whole {
		_, err = t.relate(languages, expressed, maxNamed/4/len(languages))
	}
	return languages, err
}

// relate fills in how the languages stand to one another, with at most so many
// grammars in a list. It gives up if they come to over maxNamed.
func (t *typology) relate(languages []*Language, expressed []bitset, most int) (whole bool, err error) {
	for _, l := range languages {
		l.Relations = Relations{}
	}
	named := 0
	for i, l := range languages {
		if l.Equivalents.Count > 0 {
			continue // an earlier equivalent has filled it in
		}
		var equivalents, supersets []int
		for j := range t.covering(i).all() {
			if languages[j].Size == l.Size {
				equivalents = append(equivalents, j)
				l.Equivalents.add(most, 1, t.grammars[j])
				l.Undetermined |= t.System.Differing(l.Grammar, t.grammars[j])
				continue
			}
			supersets = append(supersets, j)
			l.Supersets.add(most, 1, t.grammars[j])
			if l.Gaps > 0 && t.fillsOnlyGaps(j, i, expressed[i]) {
				l.Invisible.add(most, 1, t.grammars[j])
			}
		}
		named += len(equivalents) * (len(l.Equivalents.Named) + len(l.Supersets.Named))
		if named > maxNamed || t.ctx.Err() != nil {
			return false, t.ctx.Err()
		}
		for _, j := range equivalents {
			same := languages[j]
			same.Equivalents, same.Undetermined = l.Equivalents, l.Undetermined
			same.Supersets, same.Invisible = l.Supersets, l.Invisible
		}
		for _, j := range supersets {
			languages[j].Subsets.add(most, l.Equivalents.Count, l.Equivalents.Named...)
		}
	}
	for _, l := range languages {
		slices.SortFunc(l.Subsets.Named, t.System.Compare)
	}
	return true, nil
}

// covering returns the grammars that have all the data of one.
func (t *typology) covering(i int) bitset {
	covering, groups := newBitset(len(t.grammars)), slices.Collect(t.has[i].all())
	for w := range covering {
		word := ^uint64(0) >> max(0, 64*(w+1)-len(t.grammars))
		for _, k := range groups {
			word &= t.members[k][w]
			if word == 0 {
				break
			}
		}
		covering[w] = word
	}
	return covering
}

// fillsOnlyGaps reports whether a superset adds nothing to the inputs that its subset expresses.
func (t *typology) fillsOnlyGaps(superset, subset int, expressed bitset) bool {
	for k := range t.has[superset].all() {
		if !t.has[subset].contains(k) && slices.ContainsFunc(t.groups[k].inputs, expressed.contains) {
			return false
		}
	}
	return true
}
