package dbscan

import (
	"cmp"
	"slices"

	"github.com/kith/kith/matrix"
)

// maxUnevenDepth is how deep the tree may go before nodes are simply halved.
const maxUnevenDepth = 40

// divide reorders rows into two groups that lie apart and returns the size of
// the first. The choice affects speed only, so it rests on a sample.
func divide(m *matrix.Dense, rows []int32, depth int) int {
	sample := make([][]float32, min(max(len(rows)/32, 16), 512))
	for i := range sample {
		sample[i] = m.Row(int(rows[i*len(rows)/len(sample)]))
	}
	var offset func(point []float32) float32
	if m.Cols <= narrow {
		offset = acrossWidestAxis(sample)
	} else {
		offset = betweenTwoMeans(sample)
	}
	first := 0
	for i, row := range rows {
		rows[i], rows[first] = rows[first], row
		if offset(m.Row(int(row))) < 0 {
			first++
		}
	}
	if first == 0 || first == len(rows) || depth > maxUnevenDepth {
		slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(offset(m.Row(int(a))), offset(m.Row(int(b)))) })
		return len(rows) / 2
	}
	return first
}

// acrossWidestAxis gives a point's signed offset from the plane that halves the
// sample's widest extent.
func acrossWidestAxis(sample [][]float32) func([]float32) float32 {
	axis, widest, middle := 0, float32(-1), float32(0)
	for d, low := range sample[0] {
		high := low
		for _, point := range sample {
			low, high = min(low, point[d]), max(high, point[d])
		}
		if high-low > widest {
			axis, widest, middle = d, high-low, (low+high)/2
		}
	}
	return func(point []float32) float32 { return point[axis] - middle }
}

// betweenTwoMeans is like acrossWidestAxis, for the plane that a few steps of
// 2-means find. In many dimensions it passes between clusters, where an axis
// would cut through them.
func betweenTwoMeans(sample [][]float32) func([]float32) float32 {
	width := len(sample[0])
	far, farthest := sample[0], 0.0
	for _, point := range sample {
		if d := squaredDistance(point, sample[0]); d > farthest {
			far, farthest = point, d
		}
	}
	normal, level := make([]float32, width), float32(0)
	offset := func(point []float32) float32 { return dot(point, normal) - level }
	means, counts := [2][]float32{slices.Clone(sample[0]), slices.Clone(far)}, [2]float32{1, 1}
	for step := 0; counts[0] > 0 && counts[1] > 0; step++ {
		level = 0
		for d := range normal {
			a, b := means[0][d]/counts[0], means[1][d]/counts[1]
			normal[d], means[0][d], means[1][d] = b-a, 0, 0
			level += (b - a) * (a + b) / 2
		}
		if counts = [2]float32{}; step == 3 {
			break
		}
		for _, point := range sample {
			side := 1
			if offset(point) < 0 {
				side = 0
			}
			counts[side]++
			for d, x := range point {
				means[side][d] += x
			}
		}
	}
	return offset
}
