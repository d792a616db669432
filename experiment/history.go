package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/paramlearn/paramlearn/system"
)

// The tables of an evolution.
var (
	Generations = Table[GenerationRow]{File: "generations.csv", columns: (*Layout).generation}
	Populations = Table[PopulationRow]{File: "population.csv", columns: (*Layout).population}
)

// A GenerationRow is the mean belief of a [Generation].
type GenerationRow struct {
	Key
	Run, Generation int
	Prior           []float64
}

func (l *Layout) generation(c cells, r *GenerationRow) {
	c.label(learnerColumn, &r.Learner)
	c.whole("run", &r.Run)
	c.whole("generation", &r.Generation)
	each(c.number, l.priors, &r.Prior)
	each(c.label, l.Swept, &r.Swept)
}

// A PopulationRow is the share of a [Generation] whose most probable grammar is one.
type PopulationRow struct {
	Key
	Run, Generation int
	Grammar         string
	Share           float64
}

func (l *Layout) population(c cells, r *PopulationRow) {
	c.label(learnerColumn, &r.Learner)
	c.whole("run", &r.Run)
	c.whole("generation", &r.Generation)
	c.label("grammar", &r.Grammar)
	c.number("share", &r.Share)
	each(c.label, l.Swept, &r.Swept)
}

// Tabulate streams the two tables, from a feed of all the generations in order.
func (e *Evolution) Tabulate(generations, populations io.Writer, feed func(emit func(*Generation) error) error) error {
	layout := e.plan.Layout()
	means, shares := Generations.to(generations, layout), Populations.to(populations, layout)
	err := feed(func(g *Generation) error {
		key := e.Key(g.History)
		means.write(GenerationRow{key, g.Run, g.Number, g.Prior})
		for _, h := range g.Grammars {
			shares.write(PopulationRow{key, g.Run, g.Number, e.System.Label(h.Grammar), h.Probability})
		}
		return cmp.Or(means.Err(), shares.Err())
	})
	return cmp.Or(err, means.Flush(), shares.Flush())
}

// Read streams the tables in a folder, and emits a generation for each row: first with only its Prior, and then with
// one of its Grammars at a time.
func (e *Evolution) Read(ctx context.Context, dir string, emit func(*Generation)) error {
	saved, seen := &Saved{Layout: *e.plan.Layout(), Dir: dir}, 0
	// A row is of the next generation, or of the last again if it is one of several shares.
	add := func(run, number int, prior []float64, grammars ...system.Hypothesis) error {
		for i := max(0, seen-len(grammars)); i <= seen && i < e.Total(); i++ {
			if g := e.generationAt(i); g.Run == run && g.Number == number {
				g.Prior, g.Grammars, seen = prior, grammars, i+1
				emit(g)
				return nil
			}
		}
		return errors.New("this row is out of order; delete the file, and run the experiment again to restore it")
	}
	end := func(file string, err error) error {
		if err == nil && seen < e.Total() {
			err = fmt.Errorf("%s is cut short; delete it, and run the experiment again", filepath.Join(dir, file))
		}
		seen = 0
		return err
	}
	err := Generations.read(ctx, saved, func(_ *reader, row *GenerationRow) error {
		return add(row.Run, row.Generation, row.Prior)
	})
	if err := end(Generations.File, err); err != nil {
		return err
	}
	err = Populations.read(ctx, saved, func(_ *reader, row *PopulationRow) error {
		grammar, err := e.System.Key().ParseLabel(row.Grammar)
		if err != nil {
			return err
		}
		return add(row.Run, row.Generation, nil, system.Hypothesis{Grammar: grammar, Probability: row.Share})
	})
	return end(Populations.File, err)
}

// Evolve carries out an evolution and keeps its generations in memory.
func Evolve(ctx context.Context, e *Evolution, options Options) (generations []Generation, err error) {
	if err := e.Check(); err != nil {
		return nil, err
	}
	err = e.Execute(ctx, nil, options, func(g *Generation) error {
		generations = append(generations, Generation{g.History, g.Number, g.Prior, g.Grammars, nil})
		return nil
	})
	return generations, err
}

// Append adds a generation's bytes to a buffer. They are a resting point, from which work can go on, if it ends its
// history, or if its adults are asked for and it has them.
func (e *Evolution) Append(out []byte, g *Generation, withAdults bool) []byte {
	adults, rests := g.adults, byte(1)
	if last := g.Number == e.Lineages[g.Lineage].Generations; last {
		adults = nil
	} else if !withAdults || g.Number == 0 || adults == nil {
		adults, rests = nil, 0
	}
	c := &coder{bytes: append(out, rests)}
	c.generation(&Generation{Prior: g.Prior, Grammars: g.Grammars, adults: adults})
	return c.bytes
}

// IsRestingPoint reports whether the bytes of a generation are one.
func IsRestingPoint(encoded []byte) bool { return encoded[0] == 1 }

// Decode is the inverse of [Evolution.Append], for the generation with an index. It trusts the bytes.
func (e *Evolution) Decode(encoded []byte, index int) *Generation {
	g := e.generationAt(index)
	(&coder{bytes: encoded[1:], decoding: true}).generation(g)
	return g
}
