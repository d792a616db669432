package learn

import (
	"github.com/paramlearn/paramlearn/internal/list"
	"github.com/paramlearn/paramlearn/system"
)

// An estimator finds credit and blame by sampling, as Prickett et al. (2019)
// do. For each parameter it draws grammars from the plain product, sums the
// datum's likelihood over them with the parameter set to each value, and
// applies Bayes' rule:
//
//	q[v] = p[v]·fit[v] / Σ p[u]·fit[u]
//
// A parameter for which all the sums are 0 is left alone.
type estimator struct {
	fitter  *system.Fitter
	rolls   []uint64
	values  [][]system.Partial // by parameter: the bits of each of its values
	prior   [system.MaxParameters]float64
	credits []system.Credit
	// A belief draws the same few grammars over and over, so their fits are remembered.
	memo [1 << memoBits]fit
}

const memoBits = 13

type fit struct {
	grammar    system.Grammar
	class      int // counted from 1, so that an empty entry matches nothing
	likelihood float64
}

func newEstimator(sys *system.System, a EDL) *estimator {
	e := &estimator{fitter: sys.NewFitter(a.Likelihood, a.Noise), rolls: make([]uint64, a.Samples)}
	for i, parameter := range sys.Key() {
		e.values = append(e.values, list.Map(list.Indices(len(parameter.Words)), func(v int) system.Partial {
			ones, zeros := sys.With(0, i, v), ^sys.With(everyParameter, i, v)
			return system.Partial{Decided: ones | zeros, Values: ones}
		}))
	}
	return e
}

func (e *estimator) credit(s *sampler, d system.Datum) []system.Credit {
	s.belief.Prior(e.prior[:len(s.belief.P)])
	e.credits = e.credits[:0]
	var with [system.MaxValues]float64
	for parameter, span := range s.spans {
		p, total := span.of(s.belief.P), 0.0
		if len(p) == 1 { // the value 0 has no slot
			p = []float64{1 - p[0], p[0]}
		}
		e.roll(s)
		e.sumFits(s, d, e.values[parameter], with[:])
		for v := range p {
			with[v] = float64(p[v] * with[v])
			total += with[v]
		}
		for slot := span.first; slot < span.end && total > 0; slot++ {
			posterior := with[len(p)-(span.end-slot)] / total
			e.credits = append(e.credits, system.Credit{Parameter: slot, Amount: posterior - e.prior[slot]})
		}
	}
	return e.credits
}

func (e *estimator) roll(s *sampler) {
	if s.twoValued {
		s.dice.RollMany(s.belief.P, e.rolls)
		return
	}
	for i := range e.rolls {
		e.rolls[i] = uint64(s.belief.Roll(s.random))
	}
}

// sumFits adds up a datum's likelihood over the rolls, with a parameter set to each of its values.
func (e *estimator) sumFits(s *sampler, d system.Datum, values []system.Partial, sums []float64) {
	class := 1 + int(s.tables.ClassOf[d])
	salt := uint64(class) << (len(s.belief.P) % 48)
	recall := func(g system.Grammar) float64 {
		f := &e.memo[(uint64(g)+salt)*0x9e3779b97f4a7c15>>(64-memoBits)]
		if f.grammar != g || f.class != class {
			*f = fit{g, class, e.fit(s, g, d)}
		}
		return f.likelihood
	}
	for v := 0; v < len(values); v += 2 { // in pairs, so that one sum need not wait for the other
		w := min(v+1, len(values)-1)
		first, ofFirst, ofSecond := values[v], 0.0, 0.0
		change := first.Values ^ values[w].Values
		for _, roll := range e.rolls {
			g := system.Grammar(roll)&^first.Decided | first.Values
			ofFirst += recall(g)
			ofSecond += recall(g ^ change)
		}
		sums[v], sums[w] = ofFirst, ofSecond
	}
}

func (e *estimator) fit(s *sampler, g system.Grammar, d system.Datum) float64 {
	if s.violations(g, everyParameter) != 0 {
		return 0
	}
	return e.fitter.Of(g, d, s.has(g, d))
}
