package experiment

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/paramlearn/paramlearn/internal/list"
	"github.com/paramlearn/paramlearn/internal/order"
	"github.com/paramlearn/paramlearn/internal/setting"
)

// A Condition says what learners hear, for how long, and how they are judged.
// Start from [DefaultCondition]. [Condition.Settings] has each field's range and meaning.
type Condition struct {
	Seed uint64
	// Updates is the length of a run, unless Epochs is above 0. An epoch is as
	// many updates as there are distinct data that can be heard, or lines in a transcript.
	Updates, Epochs int
	// Every is the number of updates between checkpoints, or LogSpaced.
	// Zero divides a run into a hundred.
	Every     int
	Threshold float64
	Criterion Criterion
	// Settle is off at 0. Learners that hold one grammar never settle.
	Settle float64

	Withhold, Zipf float64
	Order          Order
	Mixes          Mixes
	// Noise is not heard on a target that has all the system's data.
	Noise float64
	// Only limits what is heard, be it of the target, a mix or noise. Measures stay over the whole target.
	Only Filter
	// Stages, if there are any, follow one another in place of Only, Zipf, Order, Mixes and Noise.
	// Their updates must add up to Updates.
	Stages []Stage

	Tags map[string]string
}

// DefaultCondition is 2,000 updates on a shuffled language, with a threshold of .9.
func DefaultCondition() Condition { return Condition{Seed: 1, Updates: 2000, Threshold: .9} }

// Settings declares the fields, in the order of a record and of swept columns.
func (c *Condition) Settings() []setting.Setting {
	return []setting.Setting{
		c.updatesSetting(),
		setting.Whole("epochs", &c.Epochs, 1, MaxUpdates,
			"`N` times as many updates as the target has data, in place of a number of updates").Optional(),
		c.everySetting(),
		setting.Number("threshold", &c.Threshold, setting.Range{Max: 1, AboveMin: true},
			"the `level` of accuracy that counts as converged, and of p_language as identified"),
		setting.Word("criterion", &c.Criterion, []Criterion{Mean, Worst},
			"what must reach the threshold to count as converged: the data's mean, or the worst datum"),
		setting.Number("settle", &c.Settle, setting.Range{Max: .5, BelowMax: true},
			"stop a run when every parameter is within this `distance` of 0 or 1"),
		orderSetting(&c.Order), onlySetting(&c.Only),
		setting.Number("withhold", &c.Withhold, setting.Range{Max: 1, BelowMax: true, Noun: "a share"},
			"the `share` of the target's data that is never heard"),
		zipfSetting(&c.Zipf), mixSetting(&c.Mixes), noiseSetting(&c.Noise),
		setting.Whole("seed", &c.Seed, 0, math.MaxInt64, "the seed of all randomness, a whole `number`"),
	}
}

func (c *Condition) updatesSetting() setting.Setting {
	s := setting.Whole("updates", &c.Updates, 1, MaxUpdates, "`N` data heard in a run")
	s.Get = func() string {
		if c.Epochs > 0 {
			return ""
		}
		return fmt.Sprint(c.Updates)
	}
	return s
}

func (c *Condition) everySetting() setting.Setting {
	number := setting.Whole("every", &c.Every, 1, MaxUpdates,
		"updates between checkpoints, as `N|log`; auto divides a run into 100")
	return orWords(number, &c.Every, map[string]int{"auto": 0, "log": LogSpaced})
}

// orWords lets the setting of a whole number also take some words, each of which stands for a value.
func orWords(number setting.Setting, n *int, values map[string]int) setting.Setting {
	s := number.Suggest(slices.Sorted(maps.Keys(values))...)
	s.Kind = setting.IsText
	s.Get = func() string {
		if i := slices.IndexFunc(s.Choices, func(word string) bool { return values[word] == *n }); i >= 0 {
			return s.Choices[i]
		}
		return number.Get()
	}
	s.Set = func(text string) error {
		if value, isWord := values[text]; isWord {
			*n = value
		} else if err := number.Set(text); err != nil {
			return fmt.Errorf("%w or %s", err, strings.Join(s.Choices, " or "))
		}
		return nil
	}
	return s
}

// A Criterion says when a run has converged.
type Criterion uint8

// The criteria: the probability that the learner's grammar has a datum of the target must reach the threshold on
// average, or for every datum.
const (
	Mean Criterion = iota
	Worst
)

func (c Criterion) String() string { return [...]string{"mean", "worst"}[c] }

// An Order is the way in which a run goes through the data.
type Order = order.Order

// The orders. The zero Order is Sample if the data have weights, and otherwise Shuffle, as in the paper.
const (
	Shuffle = order.Shuffle
	Sample  = order.Sample
	Listed  = order.Listed
)

// Mixes are other languages in the input.
type Mixes []Mix

// A Mix replaces a share of all the data by those of another grammar.
type Mix struct {
	Target string // names one grammar, as for [system.System.Targets]
	Share  float64
}

// ParseMixes reads a list such as "german=0.2,ns=1:whm=0=0.1".
func ParseMixes(text string) (mixes Mixes, err error) {
	total := 0.0
	for _, item := range setting.Items(text) {
		at := strings.LastIndex(item, "=")
		share, err := setting.ParseNumber(item[at+1:])
		total += share
		switch {
		case at <= 0 || err != nil:
			return nil, errors.New("must be TARGET=SHARE, as in g011=0.2")
		case share < 0 || share > 1:
			return nil, errors.New("must have a share from 0 to 1")
		case total > 1+rounding:
			return nil, errors.New("must have shares that add up to at most 1")
		}
		mixes = append(mixes, Mix{strings.TrimSpace(item[:at]), share})
	}
	return mixes, nil
}

func (mixes Mixes) String() string {
	return strings.Join(list.Map(mixes, Mix.spelt), ",")
}

func (m Mix) spelt() string { return m.Target + "=" + setting.Spell(m.Share) }
