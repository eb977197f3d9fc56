package dbscan

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/kith/kith/internal/kernel"
	"github.com/kith/kith/internal/parallel"
	"github.com/kith/kith/matrix"
)

// Within these limits a table of all distances beats the tree, in 16 MB at most.
const (
	mostTabulated  = 2048
	mostTabulatedK = 8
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
		var spare [mostTabulated]int32
		for p := lo; p < hi; p++ {
			t.Row(p)[p] = 0
			t.core[p] = kthLeast(t.Row(p), k, spare[:])
		}
		return nil
	})
}

// kthLeast is the k-th least of some squared distances, as ordered gives it. It
// overwrites spare, which is at least as long.
func kthLeast(values []float32, k int, spare []int32) int32 {
	// The minima of interleaved strands are so many values, which sets a bar that few pass.
	const strands, far = mostTabulatedK, int32(math.MaxInt32)
	a, b, c, d, e, f, g, h := far, far, far, far, far, far, far, far
	for x := values; len(x) >= strands; x = x[strands:] {
		a, b, c, d = min(a, ordered(x[0])), min(b, ordered(x[1])), min(c, ordered(x[2])), min(d, ordered(x[3]))
		e, f, g, h = min(e, ordered(x[4])), min(f, ordered(x[5])), min(g, ordered(x[6])), min(h, ordered(x[7]))
	}
	bar, passed := sift([]int32{a, b, c, d, e, f, g, h}, k), 0
	for _, x := range values {
		spare[passed] = ordered(x)
		passed += int(uint64(int64(ordered(x))-int64(bar)-1) >> 63) // without a branch
	}
	return max(0, sift(spare[:passed], k))
}

// sift gives the k-th least value by carrying the least to the front k times,
// which for so few beats any method that branches.
func sift(values []int32, k int) (least int32) {
	for ; k > 0; k, values = k-1, values[1:] {
		least = values[0]
		for i, x := range values[1:] {
			least, values[i+1] = min(least, x), max(least, x)
		}
	}
	return least
}

// path visits the points in the order of Prim's algorithm, from point 0. At any
// radius, the clusters are the stretches of it between longer steps.
func (t *table) path() []Merge {
	rest := make([]waiting, t.Rows-1)
	for i := range rest {
		rest[i] = waiting{int32(i + 1), t.core[i+1], math.MaxInt32}
	}
	path := make([]Merge, 0, len(rest))
	for at := int32(0); len(rest) > 0; {
		next := &rest[approach(rest, t.Row(int(at)), t.core[at])]
		path = append(path, Merge{at, next.point, root(next.reach)})
		at, *next, rest = next.point, rest[len(rest)-1], rest[:len(rest)-1]
	}
	return path
}

// waiting is a point off the path, and the squared radius at which it joins it.
type waiting struct{ point, core, reach int32 }

// approach lets the points join by way of one more, and gives the place of the
// nearest. Inlined, its minimum would compile to a branch.
//
//go:noinline
func approach(rest []waiting, distances []float32, core int32) int32 {
	nearest := int64(math.MaxInt64)
	for i := range rest {
		w := &rest[i]
		w.reach = min(w.reach, max(ordered(distances[w.point]), w.core, core))
		nearest = min(nearest, int64(w.reach)<<32|int64(i))
	}
	return int32(nearest)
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
