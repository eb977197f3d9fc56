package dbscan

import (
	"context"
	"math"
	"slices"

	"github.com/kith/kith/internal/base/list"
)

// hills gathers each point with the peak that it reaches by stepping to denser
// neighbours. The two are in one cluster as soon as the point is a core point,
// so only the peaks are left to be linked.
type hills struct {
	points []int32 // hill by hill, each from its peak down
	starts []int32 // of each hill among them, and their end
}

func newHills(kth []float64, denser []int32) hills {
	hillOf, count := make([]int32, len(kth)), 0
	for p, next := range denser {
		if int(next) == p {
			hillOf[p] = int32(count)
			count++
		}
	}
	byDensity := list.SortedBy(list.Indices[int32](len(kth)), func(p int32) uint64 { return math.Float64bits(kth[p]) })
	for _, p := range byDensity {
		hillOf[p] = hillOf[denser[p]]
	}
	points := make([]int32, len(kth))
	return hills{points, list.GroupBy(points, byDensity, hillOf, count)}
}

func (h hills) peak(hill int) int32 { return h.points[h.starts[hill]] }

// linkHills builds the hierarchy of the hills, where two are as far apart as the
// least radius that joins a point of one to a point of the other.
func (ix *Index) linkHills(ctx context.Context, h hills) (*linkage, error) {
	links, cores := newLinkage(len(h.starts)-1), make([]int32, len(h.points))
	for i, p := range h.points {
		cores[i] = ordered(float32(ix.kth[p]))
	}
	reach, gaps := slices.Repeat([]int32{far}, len(cores)), make([]int32, 0, len(h.starts))
	hill := 0
	return links, ix.eachEarlier(ctx, h.points, func(distances []float32) {
		i, earlier := len(distances), reach[:h.starts[hill]]
		approach(earlier, cores, distances, cores[i])
		if i+1 < int(h.starts[hill+1]) {
			return
		}
		gaps = gaps[:hill]
		for other := range gaps {
			least := int32(far)
			for q := h.starts[other]; q < h.starts[other+1]; q++ {
				least, reach[q] = min(least, reach[q]), far
			}
			gaps[other] = least
		}
		links.add(gaps)
		hill++
	})
}
