package dbscan

import "math"

// The inner loops of a table. On amd64, assembly takes their leading part.

// strands is how many interleaved runs kthLeast divides its values into.
const strands = 16

// lowerMinima lowers each strand's minimum to the least of its values.
func lowerMinima(minima *[strands]int32, values []float32) {
	for i := leadingMinima(minima, values); i < len(values); i++ {
		minima[i%strands] = min(minima[i%strands], ordered(values[i]))
	}
}

// approach lets the points join the path by way of one more, which has the
// given distances and core distance, and returns the first of the nearest.
// A point on the path has both its reach and its core at [far].
func approach(reach, cores []int32, distances []float32, core int32) int32 {
	done, nearest := leadingApproach(reach, cores, distances, core)
	for i := done; i < len(reach); i++ {
		reach[i] = min(reach[i], max(ordered(distances[i]), cores[i], core))
		nearest = min(nearest, int64(reach[i])<<32|int64(i))
	}
	return int32(nearest)
}

const far = math.MaxInt32
