package system

import (
	"github.com/paramlearn/paramlearn/internal/diagram"
	"github.com/paramlearn/paramlearn/internal/kernel"
)

// MaxSeats is the most beliefs in a [Panel].
const MaxSeats = kernel.MaxLanes

// A Panel works out some products of one system side by side. That gives the same bits as their own methods, and
// takes a fraction of the time. It is for one goroutine.
type Panel struct {
	beliefs   []*Product
	system    *System
	workspace diagram.Workspace

	// What was last weighed:
	datum    Datum
	contrast *diagram.Contrast
}

// Seat replaces the panel's beliefs by from 1 to [MaxSeats] others. It reads them afresh each time.
func (p *Panel) Seat(beliefs ...*Product) {
	p.beliefs, p.system = append(p.beliefs[:0], beliefs...), beliefs[0].system
	var lanes [MaxSeats]*diagram.Chances
	for seat, b := range beliefs {
		lanes[seat] = &b.chances
	}
	p.workspace.Use(lanes[:len(beliefs)]...)
}

// link brings the beliefs' chances up to date.
func (p *Panel) link() {
	if p.system.chained != 0 {
		for _, b := range p.beliefs {
			b.links()
		}
	}
}

// Weigh finds what a datum shows under each belief, for [Panel.Credit] to return.
func (p *Panel) Weigh(l *Likelihood, d Datum) (err error) {
	p.datum, p.contrast = d, l.contrasts[l.system.classOf[d]].Load()
	if p.contrast == nil {
		if p.contrast, err = l.compile(d); err != nil {
			return err
		}
	}
	p.link()
	p.contrast.Weigh(&p.workspace)
	return nil
}

// Credit is [Product.Credit] of the last datum weighed, for a belief that has not changed since. The likelihood
// may differ from that of Weigh in its noise, and in nothing else.
func (p *Panel) Credit(seat int, l *Likelihood) []Credit {
	credit := p.contrast.Shifts(&p.workspace, seat)
	if p.system.chained != 0 {
		b := p.beliefs[seat]
		b.credit = p.system.unlink(b.credit[:0], credit, &b.chances)
		credit = b.credit
	}
	if l.noise > 0 {
		// Noise is as likely under every grammar, so it only dilutes the credit.
		signal := p.signal(seat, l)
		genuine := signal / (signal + l.floors[p.system.inputOf[p.datum]])
		for i := range credit {
			credit[i].Amount *= genuine
		}
	}
	return credit
}

// signal is the probability that the last datum weighed is said, and is no noise.
func (p *Panel) signal(seat int, l *Likelihood) float64 {
	return float64((1 - l.noise) * p.contrast.Ratio(&p.workspace, seat))
}

// Priors fills in each belief's [Product.Prior], one after another.
func (p *Panel) Priors(priors []float64) {
	s := p.system
	p.link()
	s.legality.Prior.Weigh(&p.workspace)
	for seat, b := range p.beliefs {
		prior, shifts := priors[seat*s.width:], s.legality.Prior.Shifts(&p.workspace, seat)
		if s.chained != 0 {
			shifts = s.unlink(nil, shifts, &b.chances)
		}
		copy(prior, b.P)
		addShifts(prior, shifts)
	}
}

// Seats is how many beliefs a [Panel] can score at once, within some tens of megabytes.
func (s *Score) Seats() int { return min(1+(1<<21)/(1+s.circuit.Len()), MaxSeats) }

// Expect fills in each belief's [Product.Expect].
func (p *Panel) Expect(score *Score, means []float64) {
	p.evaluate(&score.circuit)
	for seat := range p.beliefs {
		means[seat] = p.mean(seat, score)
	}
}

func (p *Panel) evaluate(c *diagram.Circuit) {
	p.link()
	c.Evaluate(&p.workspace)
}

// mean is that of a score whose circuit has just been evaluated.
func (p *Panel) mean(seat int, score *Score) float64 {
	mean := 0.0
	for i, weight := range score.weights {
		root := 2 * (score.skipped + i)
		mean += float64(weight * score.circuit.Ratio(&p.workspace, seat, root, root+1))
	}
	return snap(mean)
}
