package kernel

// A Touch is a variable that may shift.
type Touch struct {
	Variable uint32
	Tested   uint32 // the variable, or NoVariable if no gate tests it
	// A factor that only fixes the variable needs no gate: it is Forced (1) to a Value.
	Forced, Value float64
}

// shift is the whole of a variable's shift, given its chance and the part that comes from the gates.
func (t *Touch) shift(p, byGates float64) float64 { return byGates + (t.Value - float64(t.Forced*p)) }

// AddTouch keeps the touches where a vector twin can read four at a time: beyond their end, the last is repeated.
func (c *Circuit) AddTouch(t Touch) { c.Touches = append(c.Touches, t, t, t, t)[:len(c.Touches)+1] }

// A Shift is how much likelier a variable is to be 1. It is an alias so that
// package system can hand shifts out under a name of its own, uncopied.
type Shift = struct {
	Parameter int
	Amount    float64
}

// Shifts returns, in some memory, one lane's shift for each touch of the circuit that was last run.
func (c *Circuit) Shifts(s *Sheet, lane int, p *[maxVariables]float64, memory *[maxVariables]Shift) []Shift {
	touches, byGates := c.Touches, rowOf[[1]float64](s, s.shifts, lane)
	shifts := memory[:len(touches)]
	for i := range shifts {
		t := &touches[i]
		shifts[i] = Shift{int(t.Variable), t.shift(p[t.Variable%maxVariables], byGates.at(t.Tested).a)}
	}
	return shifts
}
