package analysis

import (
	"context"
	"errors"
	"slices"
)

var errTangled = errors.New("too many grammars all lead to one another")

// A move is a step of a Markov chain to another state. Otherwise the chain stays put.
type move struct {
	to     int
	chance float64
}

// An ending is what becomes of a chain from some state.
type ending struct {
	success, failure float64
	time             float64 // the mean number of steps, with failures counted as 0
}

// absorb solves a chain that succeeds by reaching a goal, which has no moves.
// It is a direct solution: iteration crawls where a set of states barely leaks.
func absorb(ctx context.Context, moves [][]move, mostTogether int, goal func(int) bool) ([]ending, error) {
	all := components(moves)
	if slices.ContainsFunc(all, func(states []int) bool { return len(states) > mostTogether }) {
		return nil, errTangled
	}
	ends := make([]ending, len(moves))
	for _, states := range all {
		if goal(states[0]) {
			ends[states[0]].success = 1
		} else if err := solve(ctx, moves, states, ends); err != nil {
			return nil, err
		}
	}
	return ends, nil
}

// components returns the largest sets of states that all lead to one another,
// each after those that it leads to (Tarjan 1972).
func components(moves [][]move) (all [][]int) {
	found := make([]int, len(moves)) // 1 + the place on the stack, and past any place once done
	stack, done := make([]int, 0, len(moves)), make([]int, 0, len(moves))
	var visit func(int) int
	visit = func(state int) (lowest int) {
		if found[state] != 0 {
			return found[state]
		}
		stack = append(stack, state)
		found[state], lowest = len(stack), len(stack)
		for _, m := range moves[state] {
			lowest = min(lowest, visit(m.to))
		}
		if lowest == found[state] {
			first := len(done)
			done, stack = append(done, stack[lowest-1:]...), stack[:lowest-1]
			all = append(all, done[first:])
			for _, member := range done[first:] {
				found[member] = len(moves) + 1
			}
		}
		return lowest
	}
	for state := range moves {
		visit(state)
	}
	return all
}

// A component holds the equations of a set of states that lead to one another.
type component struct {
	size   int
	matrix []float64 // the chances of moves within it, and then their LU factors
	leak   []float64 // the chance of leaving it
	pivot  []float64
}

// solve fills in the endings of such a set, given those of all the states that it leads to.
func solve(ctx context.Context, moves [][]move, states []int, ends []ending) error {
	n := len(states)
	slices.Sort(states)
	numbers := make([]float64, 5*n+n*n) // in one piece, since most sets are tiny
	vector := func(i int) []float64 { return numbers[i*n:][:n] }
	c := component{size: n, matrix: numbers[5*n:], leak: vector(0), pivot: vector(1)}
	success, failure, time := vector(2), vector(3), vector(4)
	for i, state := range states {
		for _, m := range moves[state] {
			if j, within := slices.BinarySearch(states, m.to); within {
				c.matrix[i*n+j] = m.chance
				continue
			}
			c.leak[i] += m.chance
			success[i] += float64(m.chance * ends[m.to].success)
			failure[i] += float64(m.chance * ends[m.to].failure)
			time[i] += float64(m.chance * ends[m.to].time)
		}
	}
	if slices.Max(success) == 0 {
		for _, state := range states {
			ends[state].failure = 1
		}
		return nil
	}
	if err := c.factor(ctx); err != nil {
		return err
	}
	c.substitute(success)
	c.substitute(failure)
	for i := range time {
		time[i] += success[i] // each step counts if the chain goes on to succeed
	}
	c.substitute(time)
	for i, state := range states {
		ends[state] = ending{success[i], failure[i], time[i]}
	}
	return nil
}

// factor eliminates the states in turn. A pivot is the sum of the ways to move
// on, not 1 less the chance of staying, so nothing is ever subtracted and tiny
// probabilities keep all their digits (Grassmann, Taksar & Heyman 1985).
func (c *component) factor(ctx context.Context) error {
	n := c.size
	extent := make([]int, n) // where each row's last entry ends
	for i := range n {
		row := c.matrix[i*n:][:n]
		for k := range i {
			if row[k] != 0 {
				row[k] /= c.pivot[k]
				c.leak[i] += float64(row[k] * c.leak[k])
				addScaled(row[k+1:], row[k], c.matrix[k*n+k+1:k*n+extent[k]])
			}
		}
		c.pivot[i], extent[i] = c.leak[i], i+1
		for j := i + 1; j < n; j++ {
			if row[j] != 0 {
				c.pivot[i], extent[i] = c.pivot[i]+row[j], j+1
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func addScaled(to []float64, scale float64, from []float64) {
	to = to[:len(from)]
	for i, x := range from {
		to[i] += float64(scale * x)
	}
}

// substitute replaces the right-hand side of the equations by their solution.
func (c *component) substitute(x []float64) {
	n := c.size
	for i := range n {
		x[i] += dot(c.matrix[i*n:][:i], x)
	}
	for i := n - 1; i >= 0; i-- {
		x[i] = (x[i] + dot(c.matrix[i*n+i+1:(i+1)*n], x[i+1:])) / c.pivot[i]
	}
}

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}
