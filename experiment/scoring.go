package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/paramlearn/paramlearn/corpus"
	"github.com/paramlearn/paramlearn/internal/kernel"
	"github.com/paramlearn/paramlearn/internal/list"
	"github.com/paramlearn/paramlearn/internal/parallel"
	"github.com/paramlearn/paramlearn/internal/setting"
	"github.com/paramlearn/paramlearn/system"
)

// A Scoring sets every learner, under every link, against people's responses in an experiment.
//
// For each participant a fresh learner hears the training trials. A test teaches nothing. Its response has the
// probability (1 − lapse)·E[L] + lapse/n, where E[L] is its mean [system.Generate] likelihood under the belief at
// that point, and n is the system's number of outputs for the input. One person is one run, so a participant's
// likelihood is the mean, over Runs, of the product over their tests.
type Scoring struct {
	System       *system.System
	Learners     []Learner
	Links        []Link
	Participants []corpus.Participant
	Runs         int
	// Swept is as in a [Plan].
	Swept []string

	plan *Plan // the same learners, checked
}

// A Link says how beliefs become responses. Start from [DefaultLink].
type Link struct {
	Lapse float64
	Seed  uint64
	Tags  map[string]string
}

// DefaultLink has one response in twenty be a lapse.
func DefaultLink() Link { return Link{Lapse: .05, Seed: DefaultCondition().Seed} }

// LapseSetting declares a link's lapse.
func LapseSetting(lapse *float64) setting.Setting {
	return setting.Number("lapse", lapse, setting.Range{Max: 1, BelowMax: true, Noun: "a share"},
		"the `share` of responses that are drawn at random among the system's outputs for the input")
}

// A Fit is how well one learner, under one link, predicts the participants.
type Fit struct {
	Key
	Link, Learner int // indices into the scoring
	Participants  []Estimate
	// Predictions are for the commonest responses, in order of group, of response and of test.
	Predictions []Prediction
}

// An Estimate is the log likelihood of one participant's responses.
type Estimate struct {
	LogLikelihood float64
	// SE is its Monte Carlo standard error: 0 if the learner draws nothing, and NaN if it does and had one run.
	SE float64
	// Runs is how many were made. Effective is how many of equal weight they are worth.
	Runs      int
	Effective float64
}

// A Prediction is about one response at a group's tests with one number, among those that had its input.
type Prediction struct {
	Datum                  system.Datum
	Group, Test, Responses int
	Observed, Predicted    float64 // shares of the responses
}

// Total returns the log likelihood of all the responses, and its Monte Carlo standard error.
func (f *Fit) Total() (logLikelihood, se float64) {
	for _, e := range f.Participants {
		logLikelihood, se = logLikelihood+e.LogLikelihood, se+float64(e.SE*e.SE)
	}
	return logLikelihood, math.Sqrt(se)
}

// Check returns the first fault that can be found without running the scoring, and readies it to be run.
func (s *Scoring) Check() error {
	s.plan = &Plan{System: s.System, Learners: s.Learners, Runs: s.Runs, Swept: s.Swept}
	impossible := slices.ContainsFunc(s.Participants, func(p corpus.Participant) bool {
		return slices.ContainsFunc(p.Trials, func(t corpus.Trial) bool { return t.Datum == corpus.NoDatum })
	})
	for _, link := range s.Links {
		c := DefaultCondition()
		c.Seed, c.Tags = link.Seed, link.Tags
		s.plan.Conditions = append(s.plan.Conditions, c)
		if err := setting.Check([]setting.Setting{LapseSetting(&link.Lapse)}); err != nil {
			return err
		}
		if impossible && link.Lapse == 0 {
			return setting.Errorf("lapse", "must be above 0, since some responses are no grammar's")
		}
	}
	if len(s.Participants) == 0 {
		return errors.New("a scoring needs a participant")
	}
	return s.plan.checkParts()
}

// Chance returns the log likelihood of a participant's responses, and their number, for one who picks each at random.
func (s *Scoring) Chance(p corpus.Participant) (logLikelihood float64, responses int) {
	for _, t := range p.Trials {
		if t.Test > 0 {
			logLikelihood, responses = logLikelihood-kernel.Log(s.outputs(t.Input)), responses+1
		}
	}
	return logLikelihood, responses
}

func (s *Scoring) outputs(input int) float64 {
	first, end := s.System.DataOf(input)
	return float64(end - first)
}

// Score carries out a scoring, and returns its fits in order of link and then of learner.
// A run's draws depend only on the seed, the participant's name and the run's number.
func Score(ctx context.Context, s *Scoring, options Options) (fits []Fit, err error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	likelihood, err := s.System.Likelihood(system.Generate, 0)
	if err != nil {
		return nil, err
	}
	loop, people := parallel.Options{Jobs: options.Jobs}, len(s.Participants)
	if options.Progress != nil {
		loop.Progress = func(done, _ int) {
			options.Progress(len(fits)*people+done, len(s.Links)*len(s.Learners)*people)
		}
	}
	scorers, followed := make([]scorer, loop.Workers()), s.commonest()
	groups, _ := s.Groups()
	for i := range len(s.Links) * len(s.Learners) {
		f := Fit{Link: i / len(s.Learners), Learner: i % len(s.Learners), Participants: make([]Estimate, people)}
		f.Key = s.plan.key(f.Link, f.Learner)
		predictions := make([][]Prediction, people)
		err := parallel.EachWith(ctx, people, loop, func(worker int) func(int) error {
			w := &scorers[worker]
			return func(person int) (err error) {
				if w.children == nil {
					*w = scorer{Scoring: s, likelihood: likelihood, followed: followed,
						known: map[system.Datum]response{}}
					if w.children, err = s.plan.newChildren(); err != nil {
						return err
					}
				}
				f.Participants[person], predictions[person], err = w.estimate(ctx, &f, s.Participants[person])
				return err
			}
		})
		if err != nil {
			return nil, cmp.Or(ctx.Err(), fmt.Errorf("learner %q, %w", f.Key.Learner, err))
		}
		f.Predictions = pooled(predictions, groups)
		fits = append(fits, f)
	}
	return fits, nil
}

// Groups puts together the participants whose training had the same distinct data, since a mean over people who
// were taught opposite languages would show no learning. It returns each participant's group, from 0, and each
// group's data. If there would be more than a few groups, there is one, with no data.
func (s *Scoring) Groups() (groups []int, taught [][]system.Datum) {
	const most = 6
	for _, p := range s.Participants {
		heard := map[system.Datum]bool{}
		for _, t := range p.Trials {
			if t.Test == 0 {
				heard[t.Datum] = true
			}
		}
		data := slices.Sorted(maps.Keys(heard))
		group := slices.IndexFunc(taught, func(other []system.Datum) bool { return slices.Equal(data, other) })
		if group < 0 {
			group, taught = len(taught), append(taught, data)
		}
		if group == most {
			return make([]int, len(s.Participants)), make([][]system.Datum, 1)
		}
		groups = append(groups, group)
	}
	return groups, taught
}

// commonest returns the responses that get predictions.
func (s *Scoring) commonest() []system.Datum {
	const most = 24
	counts := map[system.Datum]int{}
	for _, p := range s.Participants {
		for _, t := range p.Trials {
			if t.Test > 0 && t.Datum != corpus.NoDatum {
				counts[t.Datum]++
			}
		}
	}
	data := slices.SortedFunc(maps.Keys(counts), func(a, b system.Datum) int {
		return cmp.Or(counts[b]-counts[a], int(a-b))
	})
	return list.First(data, most)
}

// pooled averages the predictions of participants, who each have a group.
func pooled(predictions [][]Prediction, groups []int) (all []Prediction) {
	places := map[[3]int]int{}
	for person, own := range predictions {
		for _, p := range own {
			key := [3]int{groups[person], int(p.Datum), p.Test}
			place, known := places[key]
			if !known {
				place, places[key] = len(all), len(all)
				all = append(all, Prediction{Datum: p.Datum, Group: groups[person], Test: p.Test})
			}
			all[place].Responses++
			all[place].Observed += p.Observed
			all[place].Predicted += p.Predicted
		}
	}
	for i := range all {
		all[i].Observed /= float64(all[i].Responses)
		all[i].Predicted /= float64(all[i].Responses)
	}
	slices.SortFunc(all, func(a, b Prediction) int {
		return cmp.Or(a.Group-b.Group, int(a.Datum-b.Datum), a.Test-b.Test)
	})
	return all
}
