package learn

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/paramlearn/paramlearn/system"
)

// An initial belief has one probability for all parameters, or one for each.
// With none, each run draws its own.
type initial []float64

func (in *initial) setting() setting {
	return setting{"init", "0.5", func(text string) error {
		if *in = nil; text == "random" {
			return nil
		}
		for field := range strings.SplitSeq(text, "/") {
			p, err := strconv.ParseFloat(field, 64)
			if err != nil || !(p >= 0 && p <= 1) {
				return errors.New("must be a probability, one for each parameter as in .1/.5/.5, or random")
			}
			*in = append(*in, p)
		}
		return nil
	}}
}

func (in initial) check(sys *system.System) error {
	if names := sys.Parameters(); len(in) > 1 && len(in) != len(names) {
		return fmt.Errorf("init has %d values; give one, or one for each of the %d parameters (%s)", len(in), len(names), strings.Join(names, "/"))
	}
	return nil
}

func (in initial) fill(p []float64, random *rand.Rand) {
	for i := range p {
		if len(in) == 0 {
			p[i] = system.Clamp(random.Float64())
		} else {
			p[i] = system.Clamp(in[i%len(in)])
		}
	}
}

// A start names the first grammar of a learner that holds one, or is "random".
type start string

const randomStart = "random"

func (s *start) setting() setting {
	return setting{"start", randomStart, func(text string) error {
		*s = start(text)
		return nil
	}}
}

// A holder is what the learners that hold one grammar at a time have in common.
type holder struct {
	judge
	held    system.Held
	first   *system.Grammar // nil to draw one
	uniform *system.Product
	random  *rand.Rand
}

func newHolder(sys *system.System, s start) (holder, error) {
	h := holder{judge: newJudge(sys), uniform: sys.NewProduct()}
	if s != randomStart {
		g, err := sys.Grammar(string(s))
		if err != nil {
			return h, fmt.Errorf("start: %w", err)
		}
		h.first = &g
	}
	return h, nil
}

func (h *holder) Reset(random *rand.Rand) {
	if h.random = random; h.first != nil {
		h.held = system.Held(*h.first)
	} else {
		h.held = system.Held(h.uniform.Draw(random))
	}
}

func (h *holder) Belief() system.Belief { return &h.held }
