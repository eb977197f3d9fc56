package dbscan

import "context"

// clustering is one run of DBSCAN. Its slices are by point.
type clustering struct {
	*Index
	bound  float64 // the squared radius
	core   []bool
	lonely []bool  // known to have no neighbour
	cores  []int32 // how many core points come before each point
	sets   forest
	anchor []int32 // the core point that a border point goes with, or Outlier

	anyCoreDoes bool // there is one cluster, so a border point need not find its nearest core
}

func (ix *Index) newClustering(radius float64) *clustering {
	n := ix.points.Rows
	return &clustering{
		Index: ix, bound: squaredBound(radius),
		core: make([]bool, n), lonely: make([]bool, n), cores: make([]int32, n+1),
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

// countNeighbours stops counting for a point once it has K, so dense regions
// are the quickest.
func (c *clustering) countNeighbours(ctx context.Context) error {
	return c.eachLeaf(ctx, newSweep("finding core points", &c.tree), func(s *scanner) func(int32) {
		counts := make([]int, leafSize(c.points.Cols))
		s.found = func(pairs []pair) {
			for _, p := range pairs {
				if counts[p.seeker] < c.k && s.within(p, c.bound) {
					if counts[p.seeker] += int(c.copies[p.point]); counts[p.seeker] >= c.k {
						s.seekers[p.seeker].bound = -1
					}
				}
			}
		}
		return func(leaf int32) {
			clear(counts)
			for p := s.leaf.lo; p < s.leaf.hi; p++ {
				s.seekers = append(s.seekers, seeker{p, c.bound})
			}
			s.scan(leaf)
			for i, seeker := range s.seekers {
				c.core[seeker.point] = counts[i] >= c.k
				c.lonely[seeker.point] = counts[i] == int(c.copies[seeker.point])
			}
		}
	})
}

func (c *clustering) coreless(n *node) bool { return c.cores[n.lo] == c.cores[n.hi] }

func (c *clustering) attachBorders(ctx context.Context) (err error) {
	c.anchor, err = c.nearestCores(ctx, &c.tree, func(p int32) bool { return !c.core[p] && !c.lonely[p] })
	return err
}

func (c *clustering) result() *Result {
	r := &Result{Labels: make([]int32, len(c.pointOf)), Core: make([]bool, len(c.pointOf))}
	number := make([]int32, c.points.Rows) // by root: 1 + its cluster
	for row, p := range c.pointOf {
		if r.Core[row] = c.core[p]; c.core[p] && number[c.sets.find(p)] == 0 {
			r.Clusters++
			number[c.sets.find(p)] = int32(r.Clusters)
		}
	}
	for row, p := range c.pointOf {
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
