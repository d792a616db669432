package legality

import "github.com/paramlearn/paramlearn/internal/diagram"

// A ban is a combination of values that a part forbids. Most parts are a few bans, which are quicker to try than a
// diagram is to walk, since they take no branch.
type ban struct {
	diagram.Cube
	support uint64 // of its part
}

const maxBans = 64

// listBans describes the last part by its bans, if there is room for them.
func (l *Set) listBans(b *diagram.Builder, part diagram.Ref) {
	last, room := len(l.Parts)-1, maxBans-len(l.bans)
	if len(l.Parts[last]) <= room {
		cubes, rest := b.Cover(b.Apply(diagram.Unless, diagram.One, part), part, 0, room)
		if rest == diagram.Zero {
			for _, cube := range cubes {
				l.bans = append(l.bans, ban{cube, l.supports[last]})
			}
			return
		}
	}
	l.unlisted = append(l.unlisted, last)
}

// Violations returns a bit for each parameter whose value must be drawn again
// to make g legal. The others are independent of these, and can be kept.
// g must be legal in the parts that do not bear on the suspects.
func (l *Set) Violations(g, suspects uint64) (parameters uint64) {
	for _, ban := range l.bans {
		if with := parameters | ban.support; ban.Contains(g) {
			parameters = with
		}
	}
	for _, i := range l.unlisted {
		if l.supports[i]&suspects != 0 && l.Parts[i].At(g) == 0 {
			parameters |= l.supports[i]
		}
	}
	return parameters
}
