package dbscan

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"

	"github.com/kith/kith/internal/kernel"
	"github.com/kith/kith/internal/parallel"
	"github.com/kith/kith/matrix"
)

// Within these limits a table of all distances beats the tree, in 16 MB at most.
const (
	mostTabulated  = 2048
	mostTabulatedK = 32
)

// ClusterChosen runs DBSCAN at the radius that choose picks from the points'
// [Index.SpanningTree], whose time and precision it shares. It ignores opts.Radius.
func ClusterChosen(ctx context.Context, points *matrix.Dense, opts Options, choose func([]Merge) float64) (*Result, error) {
	k, err := opts.check(points)
	if err != nil {
		return nil, err
	}
	if points.Rows > mostTabulated || k > min(points.Rows, mostTabulatedK) {
		ix, err := NewIndex(ctx, points, opts)
		if err != nil {
			return nil, err
		}
		merges, err := ix.SpanningTree(ctx)
		if err != nil {
			return nil, err
		}
		return ix.Cluster(ctx, choose(merges))
	}
	t := tables.Get().(*table)
	defer tables.Put(t)
	if err := t.fill(ctx, points, k, opts.Threads); err != nil {
		return nil, err
	}
	path := t.path()
	return t.cluster(path, choose(sortMerges(slices.Clone(path)))), nil
}

// table holds the squared distance between every two of a few points.
type table struct {
	kernel.Mat
	core        []int32 // each point's squared distance to its K-th nearest, as ordered gives it
	left, right []float32
	batch       offsets
}

var tables = sync.Pool{New: func() any { return new(table) }}

func (t *table) fill(ctx context.Context, points *matrix.Dense, k, threads int) error {
	n, depth := points.Rows, points.Cols+2
	t.Mat, t.core = kernel.View(resize(t.Data, n*n), n, n), make([]int32, n)
	t.left, t.right = resize(t.left, n*depth), resize(t.right, n*depth)
	left, right := kernel.View(t.left, n, depth), kernel.View(t.right, depth, n)
	rows := countTo[int32](n)
	for lo := 0; lo < n; lo += maxLeafSize {
		hi := min(n, lo+maxLeafSize)
		t.batch.measure(points, rows[lo:hi], points.Row(0))
		t.batch.asColumns(right.Columns(lo, hi))
		copy(t.left[lo*depth:], t.batch.asRows(1).Data)
	}
	if n < 512 {
		threads = 1 // waking another would take as long
	}
	return parallel.Try(ctx, threads, n, batchRows, func(_, lo, hi int) error {
		kernel.Mul(t.Slice(lo, hi), left.Slice(lo, hi), right, kernel.Set())
		var nearest [mostTabulatedK]float32
		for p := lo; p < hi; p++ {
			t.Row(p)[p] = 0
			t.core[p] = ordered(max(0, kthLeast(t.Row(p), nearest[:k])))
		}
		return nil
	})
}

// kthLeast fills least with the smallest values in order, and returns the last.
func kthLeast(values, least []float32) float32 {
	// The minima of k stretches are k values, so their greatest is a bar that few pass.
	k, bar := len(least), float32(0)
	for i := range k {
		bar = max(bar, f32.Min(values[i*len(values)/k:(i+1)*len(values)/k]))
	}
	for i := range least {
		least[i] = bar
	}
	for _, x := range values {
		if x < bar {
			i := k - 1
			for ; i > 0 && least[i-1] > x; i-- {
				least[i] = least[i-1]
			}
			least[i] = x
			bar = least[k-1]
		}
	}
	return bar
}

// path visits the points in the order of Prim's algorithm, from point 0. At any
// radius, the clusters are the stretches of it between longer steps.
func (t *table) path() []Merge {
	type waiting struct{ point, core, reach int32 }
	rest := make([]waiting, t.Rows-1)
	for i := range rest {
		rest[i] = waiting{int32(i + 1), t.core[i+1], math.MaxInt32}
	}
	path := make([]Merge, 0, len(rest))
	for at := int32(0); len(rest) > 0; {
		distances, own, nearest := t.Row(int(at)), t.core[at], int64(math.MaxInt64)
		for i := range rest {
			w := &rest[i]
			w.reach = min(w.reach, max(ordered(distances[w.point]), w.core, own))
			nearest = min(nearest, int64(w.reach)<<32|int64(i))
		}
		next := &rest[int32(nearest)]
		path = append(path, Merge{at, next.point, root(next.reach)})
		at, *next, rest = next.point, rest[len(rest)-1], rest[:len(rest)-1]
	}
	return path
}

func (t *table) cluster(path []Merge, radius float64) *Result {
	stretch := make([]int32, t.Rows)
	for _, step := range path {
		if stretch[step.B] = stretch[step.A]; step.Radius > radius {
			stretch[step.B]++
		}
	}
	r := &Result{Labels: slices.Repeat([]int32{Outlier}, t.Rows), Core: make([]bool, t.Rows), Radius: radius}
	number := make([]int32, t.Rows) // by stretch: 1 + its cluster
	for p, s := range stretch {
		if r.Core[p] = root(t.core[p]) <= radius; r.Core[p] {
			if number[s] == 0 {
				r.Clusters++
				number[s] = int32(r.Clusters)
			}
			r.Labels[p] = number[s] - 1
		}
	}
	for p, isCore := range r.Core {
		if isCore {
			continue
		}
		bound := math.Nextafter32(float32(radius*radius), math.MaxFloat32)
		for q, distance := range t.Row(p) {
			if distance < bound && r.Core[q] {
				bound, r.Labels[p] = distance, r.Labels[q]
			}
		}
		if r.Labels[p] == Outlier {
			r.Outliers++
		}
	}
	return r
}
