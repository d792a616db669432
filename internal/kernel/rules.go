package kernel

// Here are the twins of the rules in learn/edl.go and learn/maxent.go, for two values and no noise. They change chances
// where those lie side by side, which saves fetching each lane's shifts out and its chances back in.

// Steps are how far each lane goes along its shifts, and the bounds on a chance.
type Steps struct {
	Rates       [MaxLanes]float64
	Least, Most float64
}

// Move is EDL's rule in every lane, for the circuit that was last run. A lane whose rate is 0 stays as it is.
func (c *Circuit) Move(s *Sheet, p []float64, steps *Steps) {
	p = p[:maxVariables*s.stride]
	if hasVectors && s.stride > 1 {
		moveVectors(c, s, &p[0], steps)
		return
	}
	touches, least, most := c.Touches, steps.Least, steps.Most
	for lane, rate := range steps.Rates[:s.lanes] {
		chances, byGates := rowOf[[1]float64](s, p, lane), rowOf[[1]float64](s, s.shifts, lane)
		for i := range touches {
			t := &touches[i]
			x := chances.at(t.Variable).a
			x += float64(rate * t.shift(x, byGates.at(t.Tested).a))
			if x < least {
				x = least
			} else if x > most {
				x = most
			}
			chances.set(t.Variable, all(x))
		}
	}
}

// Weights are those of a MaxEnt grammar in a lane.
type Weights struct {
	Lane   int
	Rate   float64
	W0, W1 *[maxVariables]float64
}

// CanReweigh reports whether this processor has [Circuit.Reweigh].
func CanReweigh() bool { return hasVectors }

// Reweigh is MaxEnt's rule in one lane, for the circuit that was last run.
func (c *Circuit) Reweigh(s *Sheet, p []float64, steps *Steps, w *Weights) {
	if len(c.Touches) > 0 {
		reweighVectors(c.Touches, &s.shifts[w.Lane], &p[:maxVariables*s.stride][w.Lane], s.stride, steps, w)
	}
}
