package experiment

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/paramlearn/paramlearn/internal/kernel"
	"github.com/paramlearn/paramlearn/internal/truth"
	"github.com/paramlearn/paramlearn/system"
)

// An adult has finished learning. It speaks by a product or by a mixture if it has one, and else by its grammar.
type adult struct {
	grammar    system.Grammar // its most probable
	p          []float64      // as in a [system.Product]
	cumulative system.Mixture // each with the probability of itself and of those before it
}

func (a *adult) hold(mixture system.Mixture) {
	const negligible = 1e-16 // no random number is fine enough to draw it
	total := 0.0
	for _, h := range mixture {
		if h.Probability > negligible {
			total += h.Probability
			a.cumulative = append(a.cumulative, system.Hypothesis{Grammar: h.Grammar, Probability: total})
		}
	}
}

// A drawer draws grammars from beliefs, for one goroutine.
type drawer struct {
	system *system.System
	table  *truth.Table // nil if the system is too large for one
	// A grammar is base, with a change for each slot whose value it has. Ends has each parameter's last slot, plus 1.
	base    system.Grammar
	changes []system.Grammar
	ends    []int
	values  [][]value // by parameter

	product *system.Product // scratch
	stream  stream
	random  *rand.Rand // over stream
}

// A value is one of a parameter's, as it stands in the belief at hand. Its shortfall is how many times more probable
// the parameter's favoured value is, and its cost the log of that.
type value struct{ shortfall, cost float64 }

func newDrawer(sys *system.System) *drawer {
	key := sys.Key()
	d := &drawer{system: sys, table: truth.Of(sys).Table(), base: key.Grammar(), product: sys.NewProduct()}
	for _, slot := range key.Slots() {
		d.changes = append(d.changes, d.base^key.With(d.base, slot.Parameter, slot.Value))
	}
	for i, p := range key {
		d.values = append(d.values, make([]value, len(p.Words)))
		_, end := key.Span(i)
		d.ends = append(d.ends, end)
	}
	d.random = rand.New(&d.stream)
	return d
}

func unit(word uint64) float64 { return float64(int64(word>>11)) / (1 << 53) }

// draw returns the grammar of an adult's next datum.
func (d *drawer) draw(a *adult, random *stream) system.Grammar {
	const tries = 12 // a belief can drift to where legal grammars are very rare
	if n := len(a.cumulative); n > 0 {
		x := unit(random.Uint64()) * a.cumulative[n-1].Probability
		return a.cumulative[sort.Search(n-1, func(i int) bool { return a.cumulative[i].Probability > x })].Grammar
	}
	if len(a.p) == 0 {
		return a.grammar
	}
	for g, try := d.roll(a.p, random), 0; try < tries; try++ {
		again := d.violations(g)
		if again == 0 {
			return g
		}
		g = g&^again | d.roll(a.p, random)&again
	}
	copy(d.product.P, a.p)
	d.stream = stream(random.Uint64())
	return d.product.Draw(d.random)
}

func (d *drawer) isLegal(g system.Grammar) bool { return d.violations(g) == 0 }

// violations has the bits that must be drawn again to make a grammar legal. The others are independent of them.
func (d *drawer) violations(g system.Grammar) (again system.Grammar) {
	if d.table != nil {
		again = system.Grammar(d.table.Violations[g])
	} else {
		again = system.Grammar(truth.Of(d.system).Legality.Violations(uint64(g), math.MaxUint64))
	}
	if again != 0 && len(d.changes) > len(d.ends) { // a ban may read only some of a parameter's bits
		return math.MaxUint64
	}
	return again
}

// roll draws each parameter on its own, legal or not.
func (d *drawer) roll(p []float64, from *stream) system.Grammar {
	g, random, slot := d.base, *from, 0
	for _, end := range d.ends {
		word := random.Uint64()
		if slot == end-1 { // without a branch, which would be mispredicted
			g ^= d.changes[slot] * system.Grammar((int64(word>>11)-int64(p[slot]*(1<<53)))>>63&1)
		} else {
			for x := unit(word); slot < end-1 && x >= p[slot]; slot++ {
				x -= p[slot]
			}
			g ^= d.changes[slot]
		}
		slot = end
	}
	*from = random
	return g
}

// likeliest returns a belief's most probable grammar, drawn uniformly among any that tie.
func (d *drawer) likeliest(belief system.Belief, random *rand.Rand) system.Grammar {
	if product, ok := belief.(*system.Product); ok {
		return d.likeliestOf(product, random)
	}
	mixture, ok := mixtureOf(belief)
	if !ok {
		return belief.Best()
	}
	tied := mixture.Likeliest()
	return tied[random.IntN(len(tied))].Grammar
}

func (d *drawer) likeliestOf(b *system.Product, random *rand.Rand) system.Grammar {
	for i, values := range d.values {
		p := d.system.Key().Distribution(b.P, i)
		for v, most := 0, slices.Max(p); v < len(p); v++ {
			values[v].shortfall = most / p[v]
		}
	}
	if g := d.amongTies(d.base, false, random); d.isLegal(g) {
		return g
	}
	return d.likeliestLegal(b, random)
}

// amongTies draws each parameter in turn among its most probable values or, to stay legal, among those that are
// as probable as the grammar's own and that no ban rules out.
func (d *drawer) amongTies(g system.Grammar, stayLegal bool, random *rand.Rand) system.Grammar {
	for i, values := range d.values {
		level, ties := 1.0, 0
		if stayLegal {
			level = values[d.system.Value(g, i)].shortfall
		}
		for v := range values {
			with := d.system.With(g, i, v)
			if math.Abs(values[v].shortfall/level-1) > system.Tie || stayLegal && !d.isLegal(with) {
				continue
			}
			ties++
			if ties == 1 || random.IntN(ties) == 0 {
				g = with
			}
		}
	}
	return g
}

// likeliestLegal is for when bans rule out the favoured values. It draws from the belief raised to a high power,
// under which grammars that tied still do, until it meets one that is as probable as the best. Should that take
// too long, it draws only among the ties that are one parameter apart.
func (d *drawer) likeliestLegal(b *system.Product, random *rand.Rand) system.Grammar {
	const sharpness, tries = 16, 100 // e^−16 is above the least that a probability may be
	for _, values := range d.values {
		for v := range values {
			values[v].cost = kernel.Log(values[v].shortfall)
		}
	}
	cost := func(g system.Grammar) (sum float64) {
		for i, values := range d.values {
			sum += values[d.system.Value(g, i)].cost
		}
		return sum
	}
	best := b.Best()
	least := cost(best) + system.Tie
	for i, values := range d.values {
		weights, total := [system.MaxValues]float64{}, 0.0
		for v := range values {
			weights[v] = kernel.Exp(-sharpness * min(max(0, values[v].cost-system.Tie)/least, 2))
			total += weights[v]
		}
		for v, slot := len(values)-1, d.ends[i]-1; v >= int(indicator(len(values) == 2)); v, slot = v-1, slot-1 {
			d.product.P[slot] = system.Clamp(weights[v] / total)
		}
	}
	for range tries {
		if g := d.product.Draw(random); cost(g) <= least {
			return g
		}
	}
	return d.amongTies(best, true, random)
}
