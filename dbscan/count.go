package dbscan

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// mostKeptK is the largest K for which the neighbours of points that are not
// core points, fewer than K each, are kept.
const mostKeptK = 32

type link struct{ from, to int32 }

// ledger spares measuring a pair from both its ends. A point that is no core
// point has met all its neighbours, so it tells them, and those that are counted
// later pass over it. On sparse points in many dimensions that halves the time.
type ledger struct {
	links [][]link // by leaf: from those points to the neighbours that they met

	mu      sync.Mutex
	entries int32          // leaves that have told
	told    []int32        // by point: how many rows have told it that they are its neighbours
	toldAs  []atomic.Int32 // by point: the entry, from 1, in which it told; or 0
}

// open starts the counts of a leaf's points, and gives the last entry in them.
func (l *ledger) open(leaf *node, counts []int) (entries int32) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, told := range l.told[leaf.lo:leaf.hi] {
		counts[i] = int(told)
	}
	return l.entries
}

// enter has a leaf's points that are no core points tell their neighbours.
func (c *clustering) enter(leaf int32, met []link) {
	l := c.ledger
	l.links[leaf] = slices.Clone(slices.DeleteFunc(met, func(m link) bool { return c.core[m.from] }))
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries++
	for _, m := range l.links[leaf] {
		l.told[m.to] += c.copies[m.from]
	}
	for p := c.nodes[leaf].lo; p < c.nodes[leaf].hi; p++ {
		if !c.core[p] {
			l.toldAs[p].Store(l.entries)
		}
	}
}

// countNeighbours stops counting for a point once it has K, so dense regions
// are the quickest.
func (c *clustering) countNeighbours(ctx context.Context) error {
	if n := len(c.core); c.k <= mostKeptK {
		c.ledger = &ledger{links: make([][]link, len(c.nodes)), told: make([]int32, n), toldAs: make([]atomic.Int32, n)}
	}
	return c.eachLeaf(ctx, newSweep("finding core points", &c.tree), func(s *scanner) func(int32) {
		w := &counter{clustering: c, scanner: s, counts: make([]int, leafSize(c.points.Cols))}
		if s.found = w.add; c.ledger != nil {
			s.skipPoint = w.hasTold
		}
		return w.count
	})
}

// counter is one worker of countNeighbours.
type counter struct {
	*clustering
	scanner *scanner
	counts  []int // by seeker
	met     []link
	entries int32 // of the ledger, which are in counts
}

func (c *counter) count(leaf int32) {
	s := c.scanner
	if clear(c.counts); c.ledger != nil {
		c.met, c.entries = c.met[:0], c.ledger.open(s.leaf, c.counts)
	}
	for p := s.leaf.lo; p < s.leaf.hi; p++ {
		s.seekers = append(s.seekers, seeker{p, c.bound})
	}
	s.scan(leaf)
	for i, seeker := range s.seekers {
		c.core[seeker.point] = c.counts[i] >= c.k
		c.lonely[seeker.point] = c.counts[i] == int(c.copies[seeker.point])
	}
	if c.ledger != nil {
		c.enter(leaf, c.met)
	}
}

func (c *counter) hasTold(p int32) bool {
	entry := c.ledger.toldAs[p].Load()
	return entry != 0 && entry <= c.entries
}

func (c *counter) add(pairs []pair) {
	s := c.scanner
	for _, p := range pairs {
		seeker := &s.seekers[p.seeker]
		if seeker.bound < 0 || !s.within(p, c.bound) {
			continue
		}
		if c.counts[p.seeker] += int(c.copies[p.point]); c.counts[p.seeker] >= c.k {
			seeker.bound = -1
		} else if c.ledger != nil && p.point != seeker.point {
			c.met = append(c.met, link{seeker.point, p.point})
		}
	}
}
