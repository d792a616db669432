package learn

import (
	"github.com/paramlearn/paramlearn/internal/setting"
	"github.com/paramlearn/paramlearn/system"
)

func samplesSetting(samples *int) Setting {
	return setting.Whole("samples", samples, 0, 1e6, "the grammars drawn to estimate credit; 0 is exact")
}

// A judge assigns credit and blame, exactly or by an estimate.
type judge struct {
	mode       system.Mode
	noise      float64
	likelihood *system.Likelihood // nil if there is an estimator
	estimator  *estimator
	credit     []system.Credit // for the last datum
}

func newJudge(sys *system.System, mode system.Mode, noise float64, samples int) (j judge, err error) {
	if samples > 0 {
		return judge{estimator: &estimator{fitter: sys.NewFitter(mode, noise), rolls: make([]uint64, samples)}}, nil
	}
	j.mode, j.noise = mode, noise
	j.likelihood, err = sys.Likelihood(mode, noise)
	return j, err
}

// weigh finds a datum's credit under a belief.
func (j *judge) weigh(s *sampler, d system.Datum) (err error) {
	if j.estimator != nil {
		j.credit = j.estimator.credit(s, d)
	} else {
		j.credit, err = s.belief.Credit(j.likelihood, d)
	}
	j.count(s, d)
	return err
}

// count notes a datum that has no credit because it is impossible.
func (j *judge) count(s *sampler, d system.Datum) {
	if len(j.credit) == 0 && j.isImpossible(d) {
		s.impossible++
	}
}

func (j *judge) isImpossible(d system.Datum) bool {
	if j.estimator != nil {
		return j.estimator.fitter.Impossible(d)
	}
	return j.likelihood.Impossible(d)
}
