package dbscan

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/kith/kith/internal/kernel"
	"github.com/kith/kith/internal/list"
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
	t.Mat, t.core = kernel.View(list.Resize(t.Data, n*n), n, n), make([]int32, n)
	t.left, t.right = list.Resize(t.left, n*depth), list.Resize(t.right, n*depth)
	left, right := kernel.View(t.left, n, depth), kernel.View(t.right, depth, n)
	rows := list.Indices[int32](n)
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
		var spare [2 * strands]int32
		for p := lo; p < hi; p++ {
			t.Row(p)[p] = 0
			t.core[p] = kthLeast(t.Row(p), k, spare[:])
		}
		return nil
	})
}

// kthLeast is the k-th least of some squared distances, as ordered gives it. It
// overwrites spare.
func kthLeast(values []float32, k int, spare []int32) int32 {
	// The minima of the strands are so many values, which sets a bar that few strands pass.
	var minima [strands]int32
	for s := range minima {
		minima[s] = far
	}
	lowerMinima(&minima, values)
	sifted := minima
	bar, passed := sift(sifted[:], k), spare[:0]
	for s, least := range minima {
		for i := s; least <= bar && i < len(values); i += strands {
			if x := ordered(values[i]); x <= bar {
				passed = append(passed, x)
			}
		}
	}
	return max(0, sift(passed, k))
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
