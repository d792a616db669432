package analysis

import (
	"iter"
	"slices"

	"github.com/paramlearn/paramlearn/system"
)

// groupsOf yields the groups of data that a grammar has.
func (r *Report) groupsOf(g system.Grammar) iter.Seq[int] {
	return func(yield func(int) bool) {
		for k := range r.groups {
			if r.System.Has(g, r.groups[k].example) && !yield(k) {
				return
			}
		}
	}
}

// unlistedLanguage describes a language through diagrams alone.
func (r *Report) unlistedLanguage(g system.Grammar) (*Language, error) {
	sys := r.System
	l, expressed := describe(sys, g, r.groups, r.groupsOf(g))
	equivalents, err := sys.Equivalents(g)
	if err != nil {
		return nil, err
	}
	proper := func(related func(system.Grammar) (system.Set, error)) (system.Set, error) {
		set, err := related(g)
		if err != nil {
			return set, err
		}
		return set.Without(equivalents)
	}
	supersets, err := proper(sys.Covering)
	if err != nil {
		return nil, err
	}
	subsets, err := proper(r.within)
	if err != nil {
		return nil, err
	}
	l.Equivalents, l.Supersets, l.Subsets = name(equivalents), name(supersets), name(subsets)
	l.Undetermined = (1<<len(sys.Parameters()) - 1) &^ equivalents.Forced().Decided
	if l.Gaps == 0 {
		return l, nil
	}
	var telling []system.Datum
	for _, group := range r.groups {
		if !sys.Has(g, group.example) && slices.ContainsFunc(group.inputs, expressed.contains) {
			telling = append(telling, group.example)
		}
	}
	invisible, err := supersets.Lacking(telling)
	if err == nil {
		l.Invisible = name(invisible)
	}
	return l, err
}

// within returns the grammars that have only data of g. To say only what they
// lack would fix no parameter, and make a vast diagram. But for an input that
// every grammar expresses they must have one of g's outputs, which fixes most.
func (r *Report) within(g system.Grammar) (system.Set, error) {
	sys := r.System
	outputs := make([][]system.Datum, len(sys.Inputs()))
	var lacked []system.Datum
	for _, group := range r.groups {
		if !sys.Has(g, group.example) {
			lacked = append(lacked, group.example)
			continue
		}
		for _, input := range group.inputs {
			if r.Inputs[input].Gaps == 0 {
				outputs[input] = append(outputs[input], group.example)
			}
		}
	}
	candidates, err := sys.Legal().Having(slices.DeleteFunc(outputs, func(data []system.Datum) bool { return data == nil }))
	if err != nil {
		return candidates, err
	}
	return candidates.Lacking(lacked)
}

func name(set system.Set) Grammars {
	named := Grammars{Count: set.Count()}
	for g := range set.Members() {
		if named.Named = append(named.Named, g); len(named.Named) == fewNamed {
			break
		}
	}
	slices.SortFunc(named.Named, system.Grammar.Compare)
	return named
}

// unlistedLandscape finds the rings through diagrams alone.
func (r *Report) unlistedLandscape(target system.Grammar) (Landscape, error) {
	l, size := Landscape{Target: target}, 0
	for _, grammars := range r.System.Legal().ByDistance(target) {
		l.Rings = append(l.Rings, Ring{Grammars: grammars})
	}
	for k := range r.groupsOf(target) {
		set, err := r.System.Grammars(r.groups[k].example)
		if err != nil {
			return l, err
		}
		for distance, grammars := range set.ByDistance(target) {
			l.Rings[distance].Overlap += float64(grammars * float64(r.groups[k].data))
		}
		size += r.groups[k].data
	}
	l.average(size)
	return l, nil
}
