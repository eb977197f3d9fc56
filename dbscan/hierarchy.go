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
	links := newLinkage(ix.kth)
	if err := ix.eachEarlier(ctx, links.add); err != nil {
		return nil, err
	}
	merges := make([]Merge, 0, len(kth)-1)
	for row, p := range ix.pointOf {
		if first := ix.rowOf[p]; int(first) != row {
			merges = append(merges, Merge{first, int32(row), kth[row]})
		} else if next := ix.rowOf[links.next[p]]; next != first {
			merges = append(merges, Merge{first, next, max(root(links.height[p]), kth[first], kth[next])})
		}
	}
	return sortedByRadius(merges), nil
}

func sortedByRadius(merges []Merge) []Merge {
	keys := make([]uint64, len(merges))
	for i, m := range merges {
		keys[i] = math.Float64bits(m.Radius)
	}
	return list.Pick(merges, list.Order(keys))
}

// eachEarlier yields, for each point in turn, its rough squared distances to
// the points before it.
func (ix *Index) eachEarlier(ctx context.Context, yield func(distances []float32)) error {
	n, width := ix.points.Shape()
	mean := make([]float32, width)
	for _, leaf := range ix.leaves {
		kernel.AddScaled(mean, float32(ix.nodes[leaf].hi-ix.nodes[leaf].lo)/float32(n), ix.nodes[leaf].centre)
	}
	const rows, columns = 2 * batchRows, 256
	var batch offsets
	right := kernel.View(make([]float32, (width+2)*n), width+2, n)
	points, products := list.Indices[int32](n), make([]float32, min(rows, n)*n)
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
type linkage struct {
	core, height, reach []int32
	next                []int32
}

func ordered(x float32) int32 { return int32(math.Float32bits(x)) }

// root is the radius whose square ordered gave.
func root(squared int32) float64 { return math.Sqrt(float64(math.Float32frombits(uint32(squared)))) }

func newLinkage(kth []float64) *linkage {
	n := len(kth)
	l := &linkage{
		core: make([]int32, n), reach: make([]int32, n), next: make([]int32, n),
		height: slices.Repeat([]int32{math.MaxInt32}, n),
	}
	for p, d := range kth {
		l.core[p] = ordered(float32(d))
	}
	return l
}

func (l *linkage) add(distances []float32) {
	p := int32(len(distances))
	l.next[p] = p
	core, height, reach, next := l.core[:p], l.height[:p+1], l.reach[:p+1], l.next[:p]
	own := l.core[p]
	for q, d := range distances {
		reach[q] = max(ordered(d), core[q], own)
	}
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
