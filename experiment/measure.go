package experiment

import (
	"fmt"
	"math"
	"slices"

	"github.com/paramlearn/paramlearn/system"
)

// A gauge measures beliefs at checkpoints. It keeps copies of products until it has enough to work out side by side.
type gauge struct {
	plan    *Plan
	speaker *speaker

	waiting  []reading
	copies   []*system.Product
	panel    system.Panel
	other    oneBelief
	measures [4][system.MaxSeats]float64
	priors   []float64
}

// A reading is a child's belief at a checkpoint.
type reading struct {
	*child
	checkpoint int
	belief     system.Belief
	raw        []float64
}

// beliefs are those of the waiting readings: a [system.Panel], or one of any type.
type beliefs interface {
	Expect(score *system.Score, means []float64)
	Priors(priors []float64)
}

type oneBelief struct{ system.Belief }

func (b *oneBelief) Expect(score *system.Score, means []float64) { means[0] = b.Belief.Expect(score) }

func (b *oneBelief) Priors(prior []float64) {
	for i := range prior {
		prior[i] = math.NaN() // so that one left unfilled is noticed
	}
	b.Prior(prior)
}

// read brings a child's result and curve up to a checkpoint, at the latest by the next flush.
func (g *gauge) read(c *child, checkpoint int) error {
	c.belief = c.Belief()
	product, isProduct := c.belief.(*system.Product)
	if !isProduct && len(g.waiting) > 0 || len(g.waiting) == g.speaker.seats {
		if err := g.flush(); err != nil {
			return err
		}
	}
	seat := len(g.waiting)
	g.waiting = slices.Grow(g.waiting, 1)[:seat+1]
	r := &g.waiting[seat]
	r.child, r.checkpoint, r.belief, r.raw = c, checkpoint, c.belief, r.raw[:0]
	if c.scripted != nil {
		r.raw = append(r.raw, c.scripted.Raw()...)
	}
	if !isProduct {
		g.other.Belief = c.belief
		return g.measure(&g.other)
	}
	if seat == len(g.copies) {
		g.copies = append(g.copies, g.plan.System.NewProduct())
	}
	product.CopyTo(g.copies[seat])
	r.belief = g.copies[seat]
	return nil
}

func (g *gauge) flush() error {
	if len(g.waiting) == 0 {
		return nil
	}
	g.panel.Seat(g.copies[:len(g.waiting)]...)
	return g.measure(&g.panel)
}

func (g *gauge) measure(b beliefs) error {
	s, readings, m := g.speaker, g.waiting, &g.measures
	g.waiting = g.waiting[:0]
	for i, score := range &[...]*system.Score{s.accuracy, s.identity, s.byWeight, s.onWithheld} {
		if score != nil {
			b.Expect(score, m[i][:])
		}
		for seat, mean := range m[i][:len(readings)] {
			if score == nil {
				m[i][seat] = math.NaN()
			} else if !isProbability(mean) {
				return g.blame(&readings[seat], fmt.Errorf("Expect gave %g, which is not from 0 to 1", mean))
			}
		}
	}
	width := len(readings[0].result.Prior)
	b.Priors(g.priors[:width*len(readings)])
	for seat := range readings {
		r := &readings[seat]
		r.result.Measures = Measures{m[0][seat], m[1][seat], m[2][seat], m[3][seat]}
		for i, p := range g.priors[seat*width:][:width] {
			if !isProbability(p) {
				key := g.plan.System.Key()
				return g.blame(r, fmt.Errorf("Prior gave %g for %s; it must fill in a probability for every parameter",
					p, key[key.Slots()[i].Parameter].Name))
			}
			r.result.Prior[i] = p
		}
		g.record(r)
	}
	return nil
}

func (g *gauge) blame(r *reading, err error) error {
	update := g.speaker.checkpoints[r.checkpoint]
	return g.plan.blame(r.result, fmt.Errorf("at update %d its belief's %w", update, err))
}

// record finds what follows from a result's measures and prior.
func (g *gauge) record(reading *reading) {
	s, r := g.speaker, reading.result
	r.Updates = s.checkpoints[reading.checkpoint]
	if s.byWeight == nil {
		r.Weighted = r.Accuracy
	}
	accuracy := r.Accuracy
	if s.byTokens {
		accuracy = r.Weighted
	}
	passes := func(p float64) bool { return reaches(p, s.Threshold) }
	converged := passes(accuracy) && (s.Criterion == Mean || s.accuracy.Everywhere(reading.belief, passes))
	r.ConvergedAt = since(r.ConvergedAt, r.Updates, converged)
	r.IdentifiedAt = since(r.IdentifiedAt, r.Updates, passes(r.PLanguage))
	reading.noteSettings(g.plan.System.Key(), s.Threshold)
	copy(r.Raw, reading.raw)
	if g.plan.Trace {
		r.Trace = append(r.Trace, Snapshot{r.Updates, r.Measures, slices.Clone(r.Prior), slices.Clone(r.Raw)})
	}
	if reading.curve != nil {
		reading.curve.record(reading.checkpoint, r)
	}
}

// noteSettings brings SetAt up to date with Prior.
func (c *child) noteSettings(key system.Key, threshold float64) {
	r, prior := c.result, c.result.Prior
	for i := range key {
		value, best, second, slots := 1, prior[0], 1-prior[0], 1
		if values := len(key[i].Words); values > 2 {
			value, best, second = twoLargest(prior[:values])
			slots = values
		} else if best < second {
			value, best, second = 0, second, best
		}
		prior = prior[slots:]
		if value != c.favoured[i] {
			c.favoured[i], r.SetAt[i] = value, Never
		}
		r.SetAt[i] = since(r.SetAt[i], r.Updates, best-second > system.Tie/2 && reaches(best, threshold))
	}
}

func twoLargest(p []float64) (place int, best, second float64) {
	for i, x := range p {
		if x > best {
			place, best, second = i, x, best
		} else {
			second = max(second, x)
		}
	}
	return place, best, second
}

// since keeps the update from which something has held without a break.
func since(from, now int, holds bool) int {
	switch {
	case !holds:
		return Never
	case from == Never:
		return now
	default:
		return from
	}
}
