package algebra

import (
	"math/rand/v2"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

// KMeans groups points of unit length by their cosines, and gives each one's
// group. The centres are learned from a sample, of some dozens for each.
func KMeans(points *matrix.Dense, groups int, rng *rand.Rand, threads int) []int32 {
	const rounds, perGroup = 8, 60
	sample := matrix.NewDense(perGroup*groups, points.Cols)
	for i := range sample.Rows {
		copy(sample.Row(i), points.Row(rng.IntN(points.Rows)))
	}
	centres := matrix.NewDense(groups, points.Cols)
	copy(centres.Data, sample.Data)
	for range rounds {
		labels := Closest(sample, centres, threads)
		clear(centres.Data)
		for i, label := range labels {
			kernel.AddScaled(centres.Row(int(label)), 1, sample.Row(i))
		}
		for group := range groups {
			kernel.ToLength(centres.Row(group), 1, centres.Row(group))
		}
	}
	return Closest(points, centres, threads)
}

// Closest gives each point the centre that it has the largest product with.
func Closest(points, centres *matrix.Dense, threads int) []int32 {
	labels, buffers := make([]int32, points.Rows), make([][]float32, parallel.Workers(threads))
	parallel.For(threads, points.Rows, 256, func(worker, lo, hi int) {
		buffers[worker] = list.Resize(buffers[worker], (hi-lo)*centres.Rows)
		products := kernel.View(buffers[worker], hi-lo, centres.Rows)
		kernel.MulABt(products, kernel.Of(points).Slice(lo, hi), kernel.Of(centres), kernel.Set())
		for v := lo; v < hi; v++ {
			labels[v] = list.Largest(products.Row(v - lo))
		}
	})
	return labels
}
