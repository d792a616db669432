package experiment

import (
	"math"
	"math/bits"
	"slices"

	"github.com/paramlearn/paramlearn/internal/list"
)

// A total adds up numbers from 0 to 1 in fixed point, with 96 binary places, so
// that the total does not depend on the order or grouping of its terms.
type total struct{ high, low uint64 } // not an array, which would never be kept in registers

// maxTerms is the most numbers that a total has room for.
const maxTerms = 1<<32 - 1

func totalOf(x float64) total {
	if !(x > 0) {
		return total{}
	}
	hi := int64(x * 0x1p32)
	return total{uint64(hi), uint64(int64((float64(x*0x1p32)-float64(hi))*0x1p63)) << 1}
}

func (s *total) add(other total) {
	var carry uint64
	s.low, carry = bits.Add64(s.low, other.low, 0)
	s.high += other.high + carry
}

func (s total) mean(n int) float64 {
	return (float64(float64(s.high)*0x1p-32) + float64(float64(s.low)*0x1p-96)) / float64(n)
}

func meansOf(sums []total, n int) []float64 {
	return list.Map(sums, func(s total) float64 { return s.mean(n) })
}

// The series that a Curve sums.
const (
	accuracySeries = iota
	accuracySquared
	pLanguageSeries
	pLanguageSquared
	weightedSeries
	withheldSeries
	allSeries
)

// A Curve sums one learner's runs on one target at each checkpoint. A run that
// settles carries its last values on.
type Curve struct {
	// Indices into the plan.
	Condition, Target, Learner int
	Runs                       int
	// Updates lists the checkpoints; read the means with [Curve.At].
	Updates []int

	sums                  [allSeries][]total // nil for a measure that does not apply
	priors                []total            // for each checkpoint in turn, a sum for each number of a Prior
	converged, identified []int
}

func newCurve(s Span, learner int, checkpoints []int) *Curve {
	return &Curve{Condition: s.Condition, Target: s.Target, Learner: learner, Runs: s.Runs(), Updates: checkpoints}
}

// A Point is a curve's means over runs at a checkpoint.
type Point struct {
	Update int
	Measures
	// The standard deviations over runs; NaN for a single run.
	AccuracySD, PLanguageSD float64
	// The shares of runs at or above the threshold.
	Converged, Identified float64
	// Prior is the mean of the runs' [Result.Prior].
	Prior []float64
}

func (c *Curve) record(checkpoint int, r *Result) {
	m := &r.Measures
	if c.converged == nil {
		c.converged, c.identified = make([]int, len(c.Updates)), make([]int, len(c.Updates))
		c.priors = make([]total, len(c.Updates)*len(r.Prior))
	}
	priors := c.priorsAt(checkpoint)
	for i, p := range r.Prior {
		priors[i].add(totalOf(p))
	}
	for series, x := range &[allSeries]float64{
		m.Accuracy, m.Accuracy * m.Accuracy, m.PLanguage, m.PLanguage * m.PLanguage, m.Weighted, m.Withheld,
	} {
		if math.IsNaN(x) {
			continue
		}
		if c.sums[series] == nil {
			c.sums[series] = make([]total, len(c.Updates))
		}
		c.sums[series][checkpoint].add(totalOf(x))
	}
	if r.ConvergedAt != Never {
		c.converged[checkpoint]++
	}
	if r.IdentifiedAt != Never {
		c.identified[checkpoint]++
	}
}

func (c *Curve) priorsAt(checkpoint int) []total {
	n := len(c.priors) / len(c.Updates)
	return c.priors[checkpoint*n:][:n]
}

// reaches allows for rounding: nine data of ten must reach .9, in whatever
// order their shares were added.
func reaches(x, threshold float64) bool { return x >= threshold*(1-1e-13) }

// merge adds further runs of the same learner on the same target.
func (c *Curve) merge(other *Curve) {
	for series, sums := range c.sums {
		for i := range min(len(sums), len(other.sums[series])) { // a journal leaves out what no table needs
			sums[i].add(other.sums[series][i])
		}
	}
	c.pool(other)
	for i := range c.Updates {
		c.converged[i] += other.converged[i]
		c.identified[i] += other.identified[i]
	}
}

// pool adds only the priors of further runs, and only if they have the same checkpoints.
func (c *Curve) pool(other *Curve) {
	if c.Runs > 0 && !slices.Equal(c.Updates, other.Updates) {
		return
	}
	c.Runs, c.Updates = c.Runs+other.Runs, other.Updates
	resize(&c.priors, len(other.priors))
	for i := range c.priors {
		c.priors[i].add(other.priors[i])
	}
}

// At returns the means at the checkpoint with the given index.
func (c *Curve) At(checkpoint int) Point {
	var means [allSeries]float64
	for series, sums := range c.sums {
		means[series] = math.NaN()
		if len(sums) > 0 {
			means[series] = sums[checkpoint].mean(c.Runs)
		}
	}
	p := Point{
		Update: c.Updates[checkpoint],
		Measures: Measures{
			means[accuracySeries], means[pLanguageSeries], means[weightedSeries], means[withheldSeries],
		},
		AccuracySD:  deviation(means[accuracySeries], means[accuracySquared], c.Runs),
		PLanguageSD: deviation(means[pLanguageSeries], means[pLanguageSquared], c.Runs),
		Converged:   float64(c.converged[checkpoint]) / float64(c.Runs),
		Identified:  float64(c.identified[checkpoint]) / float64(c.Runs),
		Prior:       meansOf(c.priorsAt(checkpoint), c.Runs),
	}
	if math.IsNaN(p.PLanguage) {
		p.Identified = math.NaN()
	}
	return p
}

// deviation is the sample standard deviation, and 0 where that is lost in rounding.
func deviation(mean, meanSquare float64, n int) float64 {
	variance := meanSquare - float64(mean*mean)
	if variance < 1e-15*meanSquare || variance < 0 {
		variance = 0
	}
	return math.Sqrt(variance * float64(n) / float64(n-1))
}

// A curveJoiner puts together the curves of batches that split a target's runs.
type curveJoiner struct{ open []*Curve }

// add takes over a batch's curves, and returns a target's once they are whole.
func (j *curveJoiner) add(b *Batch, runs int) []*Curve {
	if b.First == 1 {
		j.open = b.Curves
	} else {
		for learner, curve := range b.Curves {
			j.open[learner].merge(curve)
		}
	}
	if b.Last < runs {
		return nil
	}
	return j.open
}
