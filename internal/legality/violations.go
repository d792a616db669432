package legality

import (
	"github.com/paramlearn/paramlearn/internal/diagram"
	"github.com/paramlearn/paramlearn/internal/kernel"
)

// listBans describes the last part by its bans, if there is room for them. Most parts are a few bans, which
// are quicker to try than a diagram is to walk.
func (l *Set) listBans(b *diagram.Builder, part diagram.Ref) {
	last, room := len(l.Parts)-1, kernel.MaxBans-l.bans.N
	if len(l.Parts[last]) <= room {
		cubes, rest := b.Cover(b.Apply(diagram.Unless, diagram.One, part), part, 0, room)
		if rest == diagram.Zero {
			for _, cube := range cubes {
				i := l.bans.N
				l.bans.Mask[i], l.bans.Values[i], l.bans.Support[i] = cube.Mask, cube.Values, l.supports[last]
				l.bans.N++
			}
			return
		}
	}
	l.unlisted = append(l.unlisted, last)
}

// Bans returns all that is illegal, or nil if that takes too many.
func (l *Set) Bans() *kernel.Bans {
	if len(l.unlisted) > 0 {
		return nil
	}
	return &l.bans
}

// Violations returns a bit for each parameter whose value must be drawn again
// to make g legal. The others are independent of these, and can be kept.
// g must be legal in the parts that do not bear on the suspects.
func (l *Set) Violations(g, suspects uint64) (parameters uint64) {
	parameters = l.bans.Violations(g)
	for _, i := range l.unlisted {
		if l.supports[i]&suspects != 0 && l.Parts[i].At(g) == 0 {
			parameters |= l.supports[i]
		}
	}
	return parameters
}
