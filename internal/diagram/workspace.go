package diagram

import "github.com/paramlearn/paramlearn/internal/kernel"

// A Workspace is the scratch memory in which one goroutine works circuits out, under several chances at once.
type Workspace struct {
	lanes  []*Chances
	sheet  kernel.Sheet
	side   []float64 // the lanes' chances side by side: for a single lane, the chances themselves
	stride int
	spare  []float64             // the memory of side for several lanes
	shifts [][MaxVariables]Shift // by lane
}

// Use gives the workspace a lane for each of up to [kernel.MaxLanes] chances, which it reads afresh for each circuit.
func (w *Workspace) Use(lanes ...*Chances) {
	w.lanes, w.stride = append(w.lanes[:0], lanes...), w.sheet.SetLanes(len(lanes))
	if len(lanes) > len(w.shifts) {
		w.spare, w.shifts = make([]float64, MaxVariables*w.stride), make([][MaxVariables]Shift, len(lanes))
	}
	w.side = w.spare
	if len(lanes) == 1 {
		w.side = lanes[0][:]
	}
}

// gather brings side up to date for some variables.
func (w *Workspace) gather(variables uint64) {
	side, stride := w.side, w.stride
	for lane, p := range w.lanes {
		for v := range Variables(variables) {
			side[v*stride+lane] = p[v%MaxVariables]
		}
	}
}
