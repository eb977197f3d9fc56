package dbscan

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

// Within these limits a table of all distances beats the tree, in 16 MB at most.
const (
	mostTabulated  = 2048
	mostTabulatedK = 8 // as many as the assembly keeps in registers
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
	return t.cluster(path, choose(sortedByRadius(path))), nil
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
	stride := (parallel.Blocks(n, lanes) | 1) * lanes // an odd number of cache lines, so that rows share no set
	t.Mat, t.core = kernel.View(list.Resize(t.Data, n*stride), n, stride).Columns(0, n), make([]int32, n)
	t.left, t.right = list.Resize(t.left, n*depth), list.Resize(t.right, depth*stride)
	left, right := kernel.View(t.left, n, depth), kernel.View(t.right, depth, stride)
	rows := list.Indices[int32](n)
	for lo := 0; lo < n; lo += maxLeafSize {
		hi := min(n, lo+maxLeafSize)
		t.batch.measure(points, rows[lo:hi], points.Row(0))
		t.batch.asColumns(right.Columns(lo, hi))
		copy(t.left[lo*depth:], t.batch.asRows(1).Data)
	}
	if n < 200 {
		threads = 1 // waking another would take as long
	}
	const stripWidth = 64
	return parallel.Try(ctx, threads, n, stripWidth, func(_, lo, hi int) error {
		strip := t.Columns(lo, hi)
		kernel.Mul(strip, left, right.Columns(lo, hi), kernel.Set())
		for p := lo; p < hi; p++ {
			t.Row(p)[p] = 0
		}
		kthLeast(t.core[lo:hi], strip, k)
		return nil
	})
}

// path visits the points in the order of Prim's algorithm, from point 0. At any
// radius, the clusters are the stretches of it between longer steps.
func (t *table) path() []Merge {
	reach, cores := slices.Repeat([]int32{far}, t.Rows), slices.Clone(t.core)
	path := make([]Merge, t.Rows-1)
	at := int32(0)
	for step := range path {
		reach[at], cores[at] = far, far
		next := approach(reach, cores, t.Row(int(at)), t.core[at])
		path[step], at = Merge{at, next, root(reach[next])}, next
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
