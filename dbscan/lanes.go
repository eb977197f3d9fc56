package dbscan

import (
	"math"

	"github.com/kith/kith/internal/base/kernel"
)

// The inner loops of a table. On amd64, assembly takes their leading part.

// kthLeast sets dst to the k-th least of each column of squared distances, as
// ordered gives it.
func kthLeast(dst []int32, m kernel.Mat, k int) {
	for c := leadingKthLeast(dst, m, k); c < m.Cols; c++ {
		least := [mostTabulatedK]int32{far, far, far, far, far, far, far, far}
		for row := range m.Rows {
			if x := ordered(m.Data[row*m.Stride+c]); x < least[k-1] {
				for i := range least {
					least[i], x = min(least[i], x), max(least[i], x)
				}
			}
		}
		dst[c] = least[k-1]
	}
	for c, x := range dst {
		dst[c] = max(0, x) // rounding can take a distance below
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
