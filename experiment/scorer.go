package experiment

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"math"

	"github.com/paramlearn/paramlearn/corpus"
	"github.com/paramlearn/paramlearn/internal/kernel"
	"github.com/paramlearn/paramlearn/system"
)

// A scorer follows participants, one after another.
type scorer struct {
	*Scoring
	children   []*child // by learner
	likelihood *system.Likelihood
	followed   []system.Datum
	known      map[system.Datum]response // under the belief as it is
	block      [blockSize]system.Datum   // scratch
}

type response struct{ probability, log float64 }

// estimate follows a participant in as many runs as are needed.
func (w *scorer) estimate(ctx context.Context, f *Fit, p corpus.Participant) (e Estimate, _ []Prediction, err error) {
	name := fnv.New64a()
	_, _ = name.Write([]byte(p.Name)) // a hash cannot fail
	var predictions []Prediction
	for _, t := range p.Trials {
		for _, d := range w.followed {
			if t.Test > 0 && w.System.InputIndex(d) == t.Input {
				predictions = append(predictions, Prediction{Datum: d, Test: t.Test, Observed: indicator(d == t.Datum)})
			}
		}
	}
	var mean logMean
	draws := true
	for ; e.Runs < w.Runs && draws; e.Runs++ {
		key := runKey{w.Links[f.Link].Seed, system.Grammar(name.Sum64()), e.Runs + 1}
		log, err := w.follow(ctx, f, key, p, predictions)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return e, nil, fmt.Errorf("in run %d for participant %s%s: %w",
				e.Runs+1, p.Name, w.plan.describeSwept(f.Link), err)
		}
		mean.add(log)
		draws = w.children[f.Learner].stream != key.stream(forLearner)
	}
	for i := range predictions {
		predictions[i].Predicted /= float64(e.Runs)
	}
	e.LogLikelihood, e.Effective = mean.top+kernel.Log(mean.sum/float64(e.Runs)), mean.sum*mean.sum/mean.squares
	if draws { // by the delta method
		e.SE = math.Sqrt(max(0, float64(e.Runs)/e.Effective-1) / float64(e.Runs-1))
	}
	return e, predictions, nil
}

// follow returns the log likelihood of a participant's responses in one run, and adds that run to the predictions.
func (w *scorer) follow(
	ctx context.Context, f *Fit, key runKey, p corpus.Participant, predictions []Prediction,
) (log float64, err error) {
	learner, lapse := w.children[f.Learner], w.Links[f.Link].Lapse
	if err := learner.start(ctx, key); err != nil {
		return 0, err
	}
	var belief system.Belief
	training := w.block[:0]
	for _, t := range p.Trials {
		if t.Test == 0 {
			training = append(training, t.Datum)
			continue
		}
		if belief == nil || len(training) > 0 {
			if err := learner.Learn(training); err != nil {
				return 0, err
			}
			belief, training = learner.Belief(), training[:0]
			clear(w.known)
		}
		respond := func(d system.Datum) response {
			r, known := w.known[d]
			if !known && err == nil {
				var mean float64
				mean, err = w.likelihood.Mean(belief, d)
				p := float64((1-lapse)*mean) + lapse/w.outputs(t.Input)
				r = response{p, logOf(p)}
				w.known[d] = r
			}
			return r
		}
		if t.Datum == corpus.NoDatum {
			log += logOf(lapse / w.outputs(t.Input))
		} else {
			log += respond(t.Datum).log
		}
		for ; len(predictions) > 0 && predictions[0].Test == t.Test; predictions = predictions[1:] {
			predictions[0].Predicted += respond(predictions[0].Datum).probability
		}
	}
	return log, err
}

func logOf(p float64) float64 {
	if p == 0 {
		return math.Inf(-1)
	}
	return kernel.Log(p)
}

// A logMean sums numbers that are given by their logs, and their squares, in units of the largest so far.
type logMean struct{ top, sum, squares float64 }

func (m *logMean) add(log float64) {
	ratio := func(low, high float64) float64 {
		if low == high { // be they both −Inf
			return 1
		}
		return kernel.Exp(max(low-high, -700))
	}
	if m.sum == 0 {
		m.top = log
	}
	top := max(m.top, log)
	scale, x := ratio(m.top, top), ratio(log, top)
	*m = logMean{top, float64(m.sum*scale) + x, float64(m.squares*scale*scale) + float64(x*x)}
}
