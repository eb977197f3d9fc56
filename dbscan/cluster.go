package dbscan

import (
	"context"
	"slices"

	"github.com/kith/kith/internal/base/parallel"
)

// clustering is one run of DBSCAN. Its slices are by point.
type clustering struct {
	*Index
	verdict
	bound  float64 // the squared radius
	cores  []int32 // how many core points come before each point
	ledger *ledger // nil unless neighbours were counted and kept

	anyCoreDoes bool // there is one cluster, so a border point need not find its nearest core
}

func (ix *Index) newClustering(radius float64) *clustering {
	n := ix.points.Rows
	return &clustering{
		Index: ix, bound: squaredBound(radius),
		verdict: verdict{core: make([]bool, n), lonely: make([]bool, n)}, cores: make([]int32, n+1),
	}
}

func (c *clustering) findCores(ctx context.Context) (err error) {
	c.mu.Lock()
	kth := c.kth
	c.mu.Unlock()
	if kth == nil && c.k <= len(c.pointOf) {
		err = c.countNeighbours(ctx)
	}
	c.markCores(func(p int) bool { return c.core[p] || kth != nil && kth[p] <= c.bound })
	return err
}

func (c *clustering) markCores(isCore func(p int) bool) {
	for p := range c.core {
		c.cores[p+1] = c.cores[p]
		if c.core[p] = isCore(p); c.core[p] {
			c.cores[p+1]++
		}
	}
}

func (c *clustering) coreless(n *node) bool { return c.cores[n.lo] == c.cores[n.hi] }

// attachBorders finds each border point's nearest core point, among the
// neighbours that counting found if it kept them.
func (c *clustering) attachBorders(ctx context.Context) (err error) {
	if c.ledger == nil {
		c.anchor, err = c.nearestCores(ctx, &c.tree, func(p int32) bool { return !c.core[p] && !c.lonely[p] })
		return err
	}
	c.anchor = slices.Repeat([]int32{Outlier}, len(c.core))
	return parallel.Try(ctx, c.threads, len(c.leaves), 16, func(_, lo, hi int) error {
		for _, leaf := range c.leaves[lo:hi] {
			for _, l := range c.ledger.links[leaf] {
				if c.core[l.to] && c.isNearer(l.from, l.to, c.anchor[l.from]) {
					c.anchor[l.from] = l.to
				}
			}
		}
		return nil
	})
}

// isNearer reports whether a is nearer to p than b, or as near and the earlier row.
func (c *clustering) isNearer(p, a, b int32) bool {
	if b == Outlier {
		return true
	}
	toA, toB := squaredDistance(c.point(p), c.point(a)), squaredDistance(c.point(p), c.point(b))
	return toA < toB || toA == toB && c.rowOf[a] < c.rowOf[b]
}

// verdict is what DBSCAN has found of each point.
type verdict struct {
	core   []bool
	lonely []bool // known to have no neighbour
	sets   forest
	anchor []int32 // the core point that a border point goes with, or Outlier
}

// result needs the point of each row.
func (c *verdict) result(pointOf []int32, radius float64) *Result {
	r := &Result{Labels: make([]int32, len(pointOf)), Core: make([]bool, len(pointOf)), Radius: radius}
	number := make([]int32, len(c.core)) // by root: 1 + its cluster
	for row, p := range pointOf {
		if r.Core[row] = c.core[p]; c.core[p] && number[c.sets.find(p)] == 0 {
			r.Clusters++
			number[c.sets.find(p)] = int32(r.Clusters)
		}
	}
	for row, p := range pointOf {
		if !c.core[p] {
			p = c.anchor[p]
		}
		if p == Outlier {
			r.Labels[row] = Outlier
			r.Outliers++
		} else {
			r.Labels[row] = number[c.sets.find(p)] - 1
		}
	}
	return r
}
