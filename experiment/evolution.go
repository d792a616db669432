package experiment

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/paramlearn/paramlearn/internal/setting"
	"github.com/paramlearn/paramlearn/system"
)

// An Evolution is language change: each generation of children learns from the last, and then speaks to the next.
// It has Runs independent histories of every learner under every lineage.
type Evolution struct {
	System   *system.System
	Learners []Learner
	Lineages []Lineage
	Runs     int
	// Swept is as in a [Plan].
	Swept []string

	plan     *Plan            // the same learners and input, checked
	founders []system.Mixture // generation 0, by lineage
	starts   []int            // by lineage: the index of its first generation; and last, the total
}

// A Lineage is a population and how it passes its language on. Start from [DefaultLineage].
//
// Each datum that a child hears is drawn on its own: a speaker, a grammar of that speaker, and a datum of that
// grammar. Of the Condition, only the seed, the updates and what is heard apply, and the order is always [Sample].
// Zipf ranks data once for a whole history, and Withhold hides a share of the speakers' data from each child.
type Lineage struct {
	Condition
	Population            Population
	Generations, Children int
	// Parents is how many speakers each child hears, or 0 for all.
	Parents int
	Speak   Speech
}

// Speech says which grammar an adult uses for a datum.
type Speech string

const (
	SpeakBelief  Speech = "belief"  // one drawn from its final belief, as in Yang (2000)
	SpeakGrammar Speech = "grammar" // always its most probable one
)

// Limits on a lineage.
const (
	MaxGenerations = 1_000_000
	MaxChildren    = 1_000_000
	maxGenerations = 1 << 32 // over all histories
)

// DefaultLineage is 30 generations of 1,000 children. It lacks only a population.
func DefaultLineage() Lineage {
	return Lineage{Condition: DefaultCondition(), Generations: 30, Children: 1000, Speak: SpeakBelief}
}

// Settings declares the fields that apply.
func (l *Lineage) Settings() []setting.Setting {
	heard := setting.Pick(l.Condition.Settings(), "updates", "only", "withhold", "zipf", "mix", "noise", "seed")
	for i := range heard {
		heard[i].Help = strings.NewReplacer(
			"in a run", "by each child",
			"the target's data that is never heard", "the speakers' data that a child never hears",
			"the target", "the speaker's language").Replace(heard[i].Help)
	}
	return append([]setting.Setting{
		setting.Custom("population", setting.IsCompound, &l.Population, ParsePopulation,
			"generation 0, as a list of `GRAMMAR=SHARE`; grammars with no shares are equally common"),
		setting.Whole("generations", &l.Generations, 1, MaxGenerations, "`N` generations of children"),
		setting.Whole("children", &l.Children, 1, MaxChildren, "`N` children in each generation"),
		l.parentsSetting(),
		setting.Word("speak", &l.Speak, []Speech{SpeakBelief, SpeakGrammar},
			"adults draw a grammar from their belief for each datum, or keep to their most probable grammar"),
	}, heard...)
}

func (l *Lineage) parentsSetting() setting.Setting {
	number := setting.Whole("parents", &l.Parents, 1, MaxChildren,
		"the speakers that each child hears, as `N|all`; 1 is iterated learning")
	return orWords(number, &l.Parents, map[string]int{"all": 0})
}

// A Population is grammars and their shares, which add up to 1. An item that names several grammars, as for
// [system.System.Targets], spreads its share evenly over them.
type Population []Mix

// ParsePopulation reads a list such as "g010=0.9,g011=0.1", or one of grammars alone, which are then equally common.
func ParsePopulation(text string) (p Population, err error) {
	const slack = .0051 // thirds may be written .333
	total := 0.0
	for _, item := range setting.Items(text) {
		m := Mix{item, 1 / float64(len(setting.Items(text)))}
		if strings.Contains(text, "=") {
			one, err := ParseMixes(item)
			if err != nil {
				return nil, errors.New("must give each grammar a share from 0 to 1, as in g010=0.9,g011=0.1 or v2=no=1")
			}
			m = one[0]
		}
		p, total = append(p, m), total+m.Share
	}
	if math.Abs(total-1) > slack {
		return nil, fmt.Errorf("must have shares that add up to 1 (these make %.6g)", total)
	}
	return p, nil
}

func (p Population) String() string { return Mixes(p).String() }

// Check returns the first fault that can be found without running the evolution, and readies it to be run.
func (e *Evolution) Check() error {
	e.plan, e.founders = &Plan{System: e.System, Learners: e.Learners, Runs: e.Runs, Swept: e.Swept}, nil
	for _, l := range e.Lineages {
		e.plan.Conditions = append(e.plan.Conditions, l.Condition)
	}
	if err := e.plan.checkParts(); err != nil {
		return err
	}
	e.starts = []int{0}
	for i, l := range e.Lineages {
		founders, err := e.checkLineage(l)
		if err != nil {
			return err
		}
		e.founders = append(e.founders, founders)
		e.starts = append(e.starts, e.starts[i]+len(e.Learners)*e.Runs*(l.Generations+1))
	}
	if e.Total() > maxGenerations {
		return setting.Errorf("runs",
			"is too many for one experiment with these generations; ask for fewer, or split it")
	}
	return nil
}

func (e *Evolution) checkLineage(l Lineage) (founders system.Mixture, err error) {
	if l.Population == nil {
		return nil, setting.Errorf("population", "is required: the grammars of generation 0, such as %s=1",
			e.System.Label(e.System.NewProduct().Best()))
	}
	if err := setting.Check(l.Settings()); err != nil {
		return nil, err
	}
	if l.Parents > l.Children {
		return nil, setting.Errorf("parents", "is %d, but a generation has only %d; give fewer, or all", l.Parents,
			l.Children)
	}
	shares, total := map[system.Grammar]float64{}, 0.0
	for _, m := range l.Population {
		grammars, err := m.grammars(e.System, l.Seed)
		if err != nil {
			return nil, setting.Errorf("population", "has a bad grammar %s", strings.TrimPrefix(err.Error(), "target "))
		}
		for i := 0; i < len(grammars) && m.Share > 0; i++ {
			shares[grammars[i]] += m.Share / float64(len(grammars))
		}
		total += m.Share
	}
	grammars := slices.SortedFunc(maps.Keys(shares), e.System.Compare)
	for _, g := range grammars {
		if !e.System.Audible(g) {
			return nil, setting.Errorf("population", "has %s, which has no data that can be heard; leave it out",
				e.System.Label(g))
		}
		founders = append(founders, system.Hypothesis{Grammar: g, Probability: shares[g] / total})
	}
	for i, s := range l.Schedule() {
		if s.Corpus != nil || s.Order != "" && s.Order != Sample || l.Epochs > 0 {
			return nil, errors.New("children hear independent draws from speakers, so give no corpus, order or epochs")
		}
		if err := e.plan.checkSpeaks(s, "the population's grammar", grammars...); err != nil {
			return nil, l.inStage(i, err)
		}
	}
	return founders, nil
}

// Total returns the number of generations in all the histories, with each one's generation 0. It is 0 until
// [Evolution.Check].
func (e *Evolution) Total() int {
	if e.starts == nil {
		return 0
	}
	return e.starts[len(e.starts)-1]
}

// Key names the rows of a history.
func (e *Evolution) Key(h History) Key { return e.plan.key(h.Lineage, h.Learner) }
