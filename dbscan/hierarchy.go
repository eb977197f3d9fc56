package dbscan

import (
	"context"
	"math"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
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

func sortedByRadius(merges []Merge) []Merge {
	return list.SortedBy(merges, func(m Merge) uint64 { return math.Float64bits(m.Radius) })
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
