package system

import "fmt"

// Mean returns the probability of a datum under a belief: its likelihood, averaged over the grammars.
func (l *Likelihood) Mean(belief Belief, d Datum) (mean float64, err error) {
	switch b := belief.(type) {
	case Held, *Held:
		return l.Of(b.Best(), d, l.system.Has(b.Best(), d)), nil
	case *Mixture:
		return l.Mean(*b, d)
	case Mixture:
		for _, h := range b {
			mean += float64(h.Probability * l.Of(h.Grammar, d, l.system.Has(h.Grammar, d)))
		}
		return mean, nil
	case *Product:
		if err := b.checking.Weigh(l, d); err != nil {
			return 0, err
		}
		return b.checking.signal(0, l) + l.floors[l.system.inputOf[d]], nil
	}
	return 0, fmt.Errorf("a %T cannot give a datum's probability; use a Product, a Mixture or a Held", belief)
}
