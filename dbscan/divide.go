package dbscan

import (
	"math"
	"slices"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/matrix"
)

// maxUnevenDepth is how deep the tree may go before nodes are split at the median.
const maxUnevenDepth = 40

// plane is the points whose dot product with normal is level.
type plane struct {
	normal []float32
	level  float32
}

// project stores the dot product of the plane's normal with each given row.
func (p plane) project(dst []float32, m *matrix.Dense, rows []int32) {
	entries := kernel.Sparse{Start: []int64{0}, End: []int64{int64(len(rows))}, Index: rows, Value: dst}
	kernel.Dots(entries, kernel.View(p.normal, 1, m.Cols), kernel.Of(m))
}

// divide reorders rows into two groups that lie apart and returns the size of
// the first. The choice affects speed only, so it rests on a sample. heights is
// scratch space beside rows.
func divide(m *matrix.Dense, rows []int32, heights []float32, depth int) int {
	sample := make([]int32, min(max(len(rows)/16, 24), 512))
	for i := range sample {
		sample[i] = rows[i*len(rows)/len(sample)]
	}
	var cut plane
	if m.Cols <= narrow {
		cut = acrossWidestAxis(m, sample)
	} else {
		cut = betweenTwoMeans(m, sample)
	}
	cut.project(heights, m, rows)
	if depth > maxUnevenDepth {
		cut.level = list.Median(heights)
	}
	first := 0
	for i, row := range rows {
		rows[i], rows[first] = rows[first], row
		first += int(math.Float32bits(heights[i]-cut.level) >> 31)
	}
	if first == 0 || first == len(rows) || depth > 2*maxUnevenDepth {
		return len(rows) / 2
	}
	return first
}

// acrossWidestAxis halves the sample's widest extent.
func acrossWidestAxis(m *matrix.Dense, sample []int32) plane {
	axis, widest, middle := 0, float32(-1), float32(0)
	for d, low := range m.Row(int(sample[0])) {
		high := low
		for _, row := range sample {
			x := m.Data[int(row)*m.Cols+d]
			low, high = min(low, x), max(high, x)
		}
		if high-low > widest {
			axis, widest, middle = d, high-low, (low+high)/2
		}
	}
	cut := plane{make([]float32, m.Cols), middle}
	cut.normal[axis] = 1
	return cut
}

// betweenTwoMeans takes a few steps of 2-means. In many dimensions its plane
// passes between clusters, where one across an axis would cut through them.
func betweenTwoMeans(m *matrix.Dense, sample []int32) plane {
	near := m.Row(int(sample[0]))
	far, farthest := near, 0.0
	for _, row := range sample {
		if d := squaredDistance(m.Row(int(row)), near); d > farthest {
			far, farthest = m.Row(int(row)), d
		}
	}
	cut, heights := plane{normal: make([]float32, m.Cols)}, make([]float32, len(sample))
	sums, counts := [2][]float32{slices.Clone(near), slices.Clone(far)}, [2]float32{1, 1}
	for step := 0; counts[0] > 0 && counts[1] > 0; step++ {
		cut.level = 0
		for d := range cut.normal {
			a, b := sums[0][d]/counts[0], sums[1][d]/counts[1]
			cut.normal[d], sums[0][d], sums[1][d] = b-a, 0, 0
			cut.level += (b - a) * (a + b) / 2
		}
		if counts = [2]float32{}; step == 3 {
			break
		}
		cut.project(heights, m, sample)
		if step == 0 { // halfway to the far point would often leave it on its own
			cut.level = 0
			for _, height := range heights {
				cut.level += height / float32(len(heights))
			}
		}
		for i, row := range sample {
			side := 1 - math.Float32bits(heights[i]-cut.level)>>31
			counts[side]++
			kernel.AddScaled(sums[side], 1, m.Row(int(row)))
		}
	}
	return cut
}
