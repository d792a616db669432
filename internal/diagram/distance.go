package diagram

import "math/bits"

// Crossings returns those of some variables whose flip takes a member of the
// set from into the set to.
func (b *Builder) Crossings(from, to Ref, variables uint64) (crossing uint64) {
	inside, outside := b.Export(from), b.Export(to)
	for v := range Variables(variables) {
		zero, one := Cube{1 << v, 0}, Cube{1 << v, 1 << v}
		if b.Apply(Times, b.ImportGiven(inside, zero), b.ImportGiven(outside, one)) != Zero ||
			b.Apply(Times, b.ImportGiven(inside, one), b.ImportGiven(outside, zero)) != Zero {
			crossing |= 1 << v
		}
	}
	return crossing
}

// ByDistance sums the function over the assignments to n variables that differ
// from x in none of them, in one, and so on up to n.
func (d Diagram) ByDistance(x uint64, n int) []float64 {
	// Each node sums over only the variables that it depends on.
	sums, supports := make([][]float64, len(d)), make([]uint64, len(d))
	for i, node := range d {
		if node.isLeaf() {
			sums[i] = []float64{node.value()}
			continue
		}
		supports[i] = supports[node.Lo] | supports[node.Hi] | node.bit()
		below := bits.OnesCount64(supports[i]) - 1
		sums[i] = make([]float64, below+2)
		for value, child := range [2]uint32{node.Lo, node.Hi} {
			differs := value ^ int(x>>node.Variable&1)
			for distance, sum := range spread(sums[child], below) {
				sums[i][distance+differs] += sum
			}
		}
	}
	return spread(sums[d.root()], n)
}

// spread extends sums by distance to n variables, of which the new ones are free.
func spread(sums []float64, n int) []float64 {
	if len(sums) == n+1 {
		return sums
	}
	wider := make([]float64, n+1)
	for known := copy(wider, sums); known <= n; known++ {
		for distance := known; distance > 0; distance-- {
			wider[distance] += wider[distance-1]
		}
	}
	return wider
}
