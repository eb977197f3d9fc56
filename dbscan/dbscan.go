// Package dbscan finds clusters of points by their density, exactly as Ester,
// Kriegel, Sander and Xu (1996) define them, in memory linear in the points.
//
// A core point has at least K points, itself included, within the radius. Core
// points within the radius of each other are in one cluster. Any other point
// joins its nearest core point within the radius, or is an outlier. Distances
// are Euclidean and as accurate as float64, so a result depends on neither the
// thread count nor the order of the search.
package dbscan

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/progress"
)

// Outlier is the label of a point in no cluster.
const Outlier = -1

// DefaultK is the K of the zero Options.
const DefaultK = 5

// Options adjusts the clustering. The zero value is the default.
type Options struct {
	// Radius is how far a point's neighbourhood reaches. With 0, it is the
	// least that makes 90% of the points core points.
	Radius   float64
	K        int // points that a core point's neighbourhood holds; 0 means DefaultK
	Threads  int // 0 means every core
	Progress progress.Func
}

// Result is a clustering of the rows of a matrix.
type Result struct {
	Labels   []int32 // each point's cluster, numbered in order of first core point, or Outlier
	Core     []bool
	Clusters int
	Outliers int
	Radius   float64
}

// Cluster runs DBSCAN on the rows of points.
func Cluster(ctx context.Context, points *matrix.Dense, opts Options) (*Result, error) {
	k, err := opts.check(points)
	if err != nil {
		return nil, err
	}
	if g := newGrid(points, opts.Radius, k); g != nil {
		return g.cluster(ctx, k, opts)
	}
	ix, err := NewIndex(ctx, points, opts)
	if err != nil {
		return nil, err
	}
	if opts.Radius == 0 && points.Rows >= ix.k {
		if opts.Radius, err = ix.defaultRadius(ctx); err != nil {
			return nil, err
		}
	}
	return ix.Cluster(ctx, opts.Radius)
}

// Index holds a copy of some points, arranged for clustering at any radius. It
// is safe for concurrent use.
type Index struct {
	tree
	k, threads int
	progress   progress.Func

	mu     sync.Mutex
	kth    []float64 // by point: the squared distance to its K-th nearest, once known
	denser []int32   // by point: a denser one within that distance, or itself
}

// NewIndex arranges the rows of points. It ignores opts.Radius.
func NewIndex(ctx context.Context, points *matrix.Dense, opts Options) (*Index, error) {
	k, err := opts.check(points)
	if err != nil {
		return nil, err
	}
	ix := &Index{k: k, threads: opts.Threads, progress: opts.Progress}
	if err := ix.build(ctx, points, opts.Threads); err != nil {
		return nil, err
	}
	return ix, nil
}

// These limits keep squared distances, and their error bounds, within float32.
const (
	maxValue = 1e15
	maxWidth = 1 << 16
)

// check refuses what cannot be clustered, and resolves K.
func (o Options) check(points *matrix.Dense) (k int, err error) {
	if o.K < 0 {
		return 0, fmt.Errorf("k is %d; it must be 1 or more", o.K)
	}
	if points.Rows > 0 && (points.Cols < 1 || points.Cols > maxWidth) {
		return 0, fmt.Errorf("points have %d columns; they need 1 to %d", points.Cols, maxWidth)
	}
	values := points.Data[:points.Rows*points.Cols]
	if len(values) > 0 && kernel.Dot(values, values) < maxValue*maxValue/4 { // a quick proof that all are in range
		values = nil
	}
	for i, x := range values {
		if ordered(x)&math.MaxInt32 > ordered(maxValue) { // also catches NaN
			return 0, fmt.Errorf("row %d, column %d (from 0) is %v; values must be numbers between %g and %g",
				i/points.Cols, i%points.Cols, x, -maxValue, maxValue)
		}
	}
	return cmp.Or(o.K, DefaultK), nil
}

// KthDistances gives each row's distance to its K-th nearest point, counting
// itself: the least radius at which it is a core point. With fewer than K
// points these are infinite. Later calls of Cluster reuse the work.
func (ix *Index) KthDistances(ctx context.Context) ([]float64, error) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if ix.kth == nil {
		kth, denser, err := ix.findKth(ctx)
		if err != nil {
			return nil, err
		}
		ix.kth, ix.denser = kth, denser
	}
	distances := make([]float64, len(ix.pointOf))
	for row, p := range ix.pointOf {
		distances[row] = math.Sqrt(ix.kth[p])
	}
	return distances, nil
}

// Cluster runs DBSCAN at exactly the given radius, which may be 0.
func (ix *Index) Cluster(ctx context.Context, radius float64) (*Result, error) {
	if !(radius >= 0) {
		return nil, fmt.Errorf("the radius is %v; it must be 0 or more", radius)
	}
	c := ix.newClustering(radius)
	for _, step := range []func(context.Context) error{c.findCores, c.connectCores, c.attachBorders} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return c.result(ix.pointOf, radius), nil
}

// squaredBound is the largest number whose root is within radius, so that a
// radius taken from KthDistances includes the neighbour that gave it.
func squaredBound(radius float64) float64 {
	radius = min(radius, 1e18) // beyond any two points
	bound := radius * radius
	for math.Sqrt(math.Nextafter(bound, math.Inf(1))) <= radius {
		bound = math.Nextafter(bound, math.Inf(1))
	}
	return bound
}
