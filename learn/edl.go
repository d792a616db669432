package learn

import "github.com/paramlearn/paramlearn/system"

// edl is Expectation Driven Learning (Jarosz 2015; equations I and II of
// Prickett et al. 2019). Each parameter gets its own credit or blame:
//
//	p ← p + rate·(q − e)
//
// where q is its probability of being 1 given the datum, and e is the same
// before the datum. When every grammar is legal, e is p.
type edl struct {
	rate, noise float64
	samples     int
	mode        system.Mode
	init        initial
}

func (*edl) Name() string  { return "edl" }
func (*edl) about() string { return "Expectation Driven Learning (Jarosz 2015)" }

func (a *edl) settings() []setting {
	return []setting{
		rateSetting(&a.rate, "0.05", 1), countSetting("samples", &a.samples, 0),
		likelihoodSetting(&a.mode), noiseSetting(&a.noise, "0"), a.init.setting(),
	}
}

func (a *edl) New(sys *system.System) (Learner, error) {
	s, err := newSampler(sys, a.init, a.samples > 0)
	if err != nil {
		return nil, err
	}
	likelihood, err := sys.Likelihood(a.mode, a.noise)
	return &edlLearner{sampler: s, edl: a, likelihood: likelihood}, err
}

type edlLearner struct {
	sampler
	*edl
	likelihood *system.Likelihood
	credit     []float64
}

func (l *edlLearner) Learn(data []system.Datum) (err error) {
	p, rate := l.belief.P, l.rate
	for _, d := range data {
		if l.samples > 0 {
			l.estimateCredit(d)
		} else if l.credit, err = l.belief.Credit(l.likelihood, d); err != nil {
			return err
		}
		for i, credit := range l.credit[:len(p)] {
			p[i] = system.Clamp(p[i] + float64(rate*credit))
		}
	}
	return nil
}

// estimateCredit is the paper's estimate: by Bayes' rule, from how well drawn
// grammars fit the datum with the parameter set each way.
func (l *edlLearner) estimateCredit(d system.Datum) {
	if l.credit == nil {
		l.credit = make([]float64, len(l.belief.P))
	}
	prior := l.credit
	l.belief.Prior(prior)
	for i, p := range l.belief.P {
		var fit0, fit1 float64
		for range l.samples {
			g := l.roll() | 1<<i
			fit0, fit1 = fit0+l.fit(g.Flip(i), d), fit1+l.fit(g, d)
		}
		if with0, with1 := float64((1-p)*fit0), float64(p*fit1); with0+with1 > 0 {
			l.credit[i] = with1/(with0+with1) - prior[i]
		} else {
			l.credit[i] = 0
		}
	}
}

func (l *edlLearner) fit(g system.Grammar, d system.Datum) float64 {
	if l.violations(g) != 0 {
		return 0
	}
	return l.likelihood.Of(g, d, l.has(g, d))
}

func (l *edlLearner) Credit() []float64 { return l.credit }
