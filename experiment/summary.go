package experiment

import (
	"cmp"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/paramlearn/paramlearn/internal/tabular"
	"github.com/paramlearn/paramlearn/system"
)

// A Summary tallies runs over all targets, in memory that does not grow with them.
type Summary struct {
	// Rows has a tally for each condition and, within that, each learner.
	Rows []Tally
	plan *Plan
}

// A Tally counts the runs of one learner under one condition.
type Tally struct {
	Condition, Learner int // indices into the plan
	Runs               int
	Outcomes           [system.Other + 1]int
	Impossible         int
	// Learned counts the runs that ended in each grammar. It is kept only when
	// there is a corpus.
	Learned map[system.Grammar]int

	convergedAt, identifiedAt    times
	accuracy, weighted, withheld Sum
	withholding                  int // runs that had data withheld
	untargeted                   bool
}

// times counts the runs that succeeded at each update.
type times map[int]int

// NewSummary returns an empty summary of a plan.
func NewSummary(p *Plan) *Summary {
	s := &Summary{plan: p}
	for condition := range p.Conditions {
		for learner := range p.Learners {
			s.Rows = append(s.Rows, Tally{
				Condition: condition, Learner: learner, untargeted: len(p.Targets) == 0,
				Learned: map[system.Grammar]int{}, convergedAt: times{}, identifiedAt: times{},
			})
		}
	}
	return s
}

// Add tallies a batch. Batches may come in any order.
func (s *Summary) Add(b *Batch) {
	for i := range b.Results {
		r := &b.Results[i]
		t := &s.Rows[r.Condition*len(s.plan.Learners)+r.Learner]
		t.Runs++
		t.Outcomes[r.Outcome]++
		t.Impossible += r.Impossible
		t.convergedAt.add(r.ConvergedAt)
		t.identifiedAt.add(r.IdentifiedAt)
		t.accuracy.add(sumOf(r.Accuracy))
		t.weighted.add(sumOf(r.Weighted))
		if !math.IsNaN(r.Withheld) {
			t.withheld.add(sumOf(r.Withheld))
			t.withholding++
		}
		if s.plan.Corpus != nil {
			t.Learned[r.Learned]++
		}
	}
}

func (t times) add(update int) {
	if update != Never {
		t[update]++
	}
}

func (t times) count() (n int) {
	for _, runs := range t {
		n += runs
	}
	return n
}

// median counts the runs that never succeeded as the slowest, so it is NaN
// unless over half succeeded.
func (t times) median(runs int) float64 {
	nth := func(n int) float64 {
		for _, update := range slices.Sorted(maps.Keys(t)) {
			if n -= t[update]; n < 0 {
				return float64(update)
			}
		}
		return math.NaN()
	}
	return (nth((runs-1)/2) + nth(runs/2)) / 2
}

// A Share is a proportion of runs, with its Wilson 95% interval.
type Share struct{ Value, Low, High float64 }

// ShareOf returns the share that some successes are of some runs.
func ShareOf(successes, runs int) Share {
	const z = 1.959963984540054
	k, n := float64(successes), float64(runs)
	centre := (k + z*z/2) / (n + z*z)
	radius := float64(z / (n + z*z) * math.Sqrt(k*(n-k)/n+z*z/4))
	share := Share{k / n, centre - radius, centre + radius}
	if successes == 0 {
		share.Low = 0
	}
	if successes == runs {
		share.High = 1
	}
	return share
}

func (t *Tally) ofTarget(successes int) Share {
	if t.untargeted {
		return Share{math.NaN(), math.NaN(), math.NaN()}
	}
	return ShareOf(successes, t.Runs)
}

// Correct is the share of runs that learned the target's language; NaN with no target.
func (t *Tally) Correct() Share {
	return t.ofTarget(t.Outcomes[system.Same] + t.Outcomes[system.Equivalent])
}

// Identified is the share that ended with p_language at the threshold; NaN with no target.
func (t *Tally) Identified() Share { return t.ofTarget(t.identifiedAt.count()) }

// Converged is the share that ended with accuracy at the threshold.
func (t *Tally) Converged() Share { return ShareOf(t.convergedAt.count(), t.Runs) }

// MedianIdentifiedAt is NaN unless over half the runs were identified.
func (t *Tally) MedianIdentifiedAt() float64 { return t.identifiedAt.median(t.Runs) }

// MedianConvergedAt is NaN unless over half the runs converged.
func (t *Tally) MedianConvergedAt() float64 { return t.convergedAt.median(t.Runs) }

// Accuracy is the mean accuracy at the end.
func (t *Tally) Accuracy() float64 { return t.accuracy.mean(t.Runs) }

// AccuracyWeighted is the mean of [Measures.Weighted] at the end.
func (t *Tally) AccuracyWeighted() float64 { return t.weighted.mean(t.Runs) }

// AccuracyWithheld is the mean of [Measures.Withheld] at the end, or NaN.
func (t *Tally) AccuracyWithheld() float64 { return t.withheld.mean(t.withholding) }

// Commonest lists the grammars in Learned, the most often learned first.
func (t *Tally) Commonest() []system.Grammar {
	return slices.SortedFunc(maps.Keys(t.Learned), func(g, h system.Grammar) int {
		return cmp.Or(t.Learned[h]-t.Learned[g], g.Compare(h))
	})
}

// WriteCSV writes summary.csv.
func (s *Summary) WriteCSV(out io.Writer) error {
	w, columns := tabular.NewWriter(out), newColumns(s.plan)
	w.Header(slices.Concat(
		[]string{"learner", "runs", "correct", "identified", "converged", "median_identified_at", "median_converged_at", "accuracy"},
		columns.accuracies(),
		[]string{"correct_low", "correct_high", "identified_low", "identified_high", "converged_low", "converged_high"},
		s.plan.Swept)...)
	for i := range s.Rows {
		t := &s.Rows[i]
		shares := []Share{t.Correct(), t.Identified(), t.Converged()}
		w.Text(s.plan.Learners[t.Learner].Label)
		w.Int(t.Runs)
		for _, share := range shares {
			w.Number(share.Value)
		}
		w.Number(t.MedianIdentifiedAt())
		w.Number(t.MedianConvergedAt())
		w.Number(t.Accuracy())
		columns.writeAccuracies(w, Measures{Weighted: t.AccuracyWeighted(), Withheld: t.AccuracyWithheld()})
		for _, share := range shares {
			w.Number(share.Low)
			w.Number(share.High)
		}
		columns.endRow(w, t.Condition, t.Learner)
	}
	return w.Flush()
}
