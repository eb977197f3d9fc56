package dbscan

import (
	"context"
	"math"
	"slices"

	"github.com/kith/kith/internal/kernel"
	"github.com/kith/kith/internal/list"
	"github.com/kith/kith/internal/parallel"
)

// Merge says that rows A and B are core points of one cluster from Radius on.
type Merge struct {
	A, B   int32
	Radius float64
}

// SpanningTree describes the clusters at every radius at once: joining the rows
// of the merges up to a radius gives the clusters' core points. There is one
// merge fewer than rows, by rising radius.
//
// It takes time quadratic in the distinct points. Unlike Cluster it trusts
// float32: a squared radius may be off by about a millionth of the squared
// spread of the points.
func (ix *Index) SpanningTree(ctx context.Context) ([]Merge, error) {
	kth, err := ix.KthDistances(ctx)
	if err != nil || len(kth) < 2 {
		return nil, err
	}
	hills := newHills(ix.kth, ix.denser)
	links, err := ix.linkHills(ctx, hills)
	if err != nil {
		return nil, err
	}
	merges := make([]Merge, 0, len(kth)-1)
	for row, p := range ix.pointOf {
		if first := ix.rowOf[p]; int(first) != row {
			merges = append(merges, Merge{first, int32(row), kth[row]})
		} else if denser := ix.denser[p]; denser != p {
			merges = append(merges, Merge{first, ix.rowOf[denser], kth[row]})
		}
	}
	for hill, next := range links.next {
		if a, b := ix.rowOf[hills.peak(hill)], ix.rowOf[hills.peak(int(next))]; a != b {
			merges = append(merges, Merge{a, b, max(root(links.height[hill]), kth[a], kth[b])})
		}
	}
	return sortedByRadius(merges), nil
}

// hills gathers each point with the peak that it reaches by stepping to denser
// neighbours. The two are in one cluster as soon as the point is a core point,
// so only the peaks, about a tenth of the points, are left to be linked.
type hills struct {
	points []int32 // hill by hill, each from its peak down
	starts []int32 // of each hill among them, and their end
}

func newHills(kth []float64, denser []int32) hills {
	keys := make([]uint64, len(kth))
	for p, squared := range kth {
		keys[p] = math.Float64bits(squared)
	}
	byDensity, peaks := list.Order(keys), slices.Clone(denser)
	for _, p := range byDensity {
		peaks[p] = peaks[denser[p]]
	}
	h := hills{points: list.Pick(byDensity, list.Order(list.Pick(peaks, byDensity)))}
	for i, p := range h.points {
		if peaks[p] == p {
			h.starts = append(h.starts, int32(i))
		}
	}
	h.starts = append(h.starts, int32(len(kth)))
	return h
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

func sortedByRadius(merges []Merge) []Merge {
	keys := make([]uint64, len(merges))
	for i, m := range merges {
		keys[i] = math.Float64bits(m.Radius)
	}
	return list.Pick(merges, list.Order(keys))
}

// eachEarlier yields, for each of the points in the given order, its rough
// squared distances to those before it.
func (ix *Index) eachEarlier(ctx context.Context, points []int32, yield func(distances []float32)) error {
	n, width := ix.points.Shape()
	mean := make([]float32, width)
	for _, leaf := range ix.leaves {
		kernel.AddScaled(mean, float32(ix.nodes[leaf].hi-ix.nodes[leaf].lo)/float32(n), ix.nodes[leaf].centre)
	}
	const rows, columns = 2 * batchRows, 256
	var batch offsets
	right := kernel.View(make([]float32, (width+2)*n), width+2, n)
	products := make([]float32, min(rows, n)*n)
	for lo := 0; lo < n; lo += rows {
		hi := min(n, lo+rows)
		batch.measure(ix.points, points[lo:hi], mean)
		batch.asColumns(right.Columns(lo, hi))
		left, block := batch.asRows(1), kernel.View(products, hi-lo, hi)
		err := parallel.Try(ctx, ix.threads, hi, columns, func(_, from, to int) error {
			kernel.Mul(block.Columns(from, to), left, right.Columns(from, to), kernel.Set())
			return nil
		})
		if err != nil {
			return err
		}
		for p := lo; p < hi; p++ {
			yield(block.Row(p - lo)[:p])
		}
	}
	return nil
}

// linkage is a single-link hierarchy built a point at a time (SLINK; Sibson,
// 1973). At its height, a point stops being the last of its cluster, and next
// takes over. Squared radii are held as their bits, which sort alike and spare
// min and max their care for NaN.
type linkage struct{ height, next []int32 }

func ordered(x float32) int32 { return int32(math.Float32bits(x)) }

// root is the radius whose square ordered gave.
func root(squared int32) float64 { return math.Sqrt(float64(math.Float32frombits(uint32(squared)))) }

func newLinkage(points int) *linkage {
	return &linkage{make([]int32, 0, points), make([]int32, 0, points)}
}

// add takes a point's gaps to those before it, and overwrites them.
func (l *linkage) add(reach []int32) {
	p := int32(len(reach))
	l.height, l.next, reach = append(l.height, far), append(l.next, p), append(reach, far)
	height, next := l.height, l.next[:p]
	for q, to := range next {
		reach[to] = min(reach[to], max(reach[q], height[q]))
		if reach[q] <= height[q] {
			height[q], next[q] = reach[q], p
		}
	}
	for q, to := range next {
		if height[to] <= height[q] {
			next[q] = p
		}
	}
}
