package dbscan

import (
	"context"
	"slices"
	"sync/atomic"
)

// forest is a set of disjoint sets that many threads may join at once. Each
// entry is how far back its point's parent is; a root has 0.
type forest []atomic.Int32

func (f forest) find(p int32) int32 {
	for {
		back := f[p].Load()
		if back == 0 {
			return p
		}
		further := f[p-back].Load()
		if further == 0 {
			return p - back
		}
		f[p].Store(back + further) // a race here only stores another ancestor
		p -= back + further
	}
}

func (f forest) join(a, b int32) {
	for {
		a, b = f.find(a), f.find(b)
		if a == b || f[max(a, b)].CompareAndSwap(0, max(a, b)-min(a, b)) {
			return
		}
	}
}

// connectCores joins the core points that are within the radius of each other.
// Each leaf joins its own, then looks at earlier leaves. Points already in one
// set look together and pass over whatever is in that set, whole subtrees at a
// time, so dense clusters take linear time.
func (c *clustering) connectCores(ctx context.Context) error {
	c.sets = make(forest, c.points.Rows)
	united := make([]atomic.Int32, len(c.nodes))
	return c.eachLeaf(ctx, newSweep("joining core points", &c.tree), func(s *scanner) func(int32) {
		con := &connector{clustering: c, scanner: s, united: united}
		s.quest = quest{con.skipsNode, con.skipsPoint, con.join}
		return con.connect
	})
}

// connector is one worker of connectCores.
type connector struct {
	*clustering
	scanner  *scanner
	united   []atomic.Int32 // by node: 1 + a core point known to be in one set with all its others
	end      int32          // the points before it are looked at
	together bool           // whether the seekers are in one set
	waiting  []int32
	roots    []int32
}

func (c *connector) connect(leaf int32) {
	s := c.scanner
	c.waiting = c.waiting[:0]
	for p := s.leaf.lo; p < s.leaf.hi; p++ {
		if c.core[p] {
			c.waiting = append(c.waiting, p)
			s.seekers = append(s.seekers, seeker{p, c.bound})
		}
	}
	c.end, c.together = s.leaf.hi, false
	s.scanNode(leaf)

	for c.end = s.leaf.lo; len(c.waiting) > 0 && c.end > 0; {
		c.nextSeekers()
		s.scan(leaf)
	}
}

// nextSeekers takes the largest set among the waiting points, or all of them if
// no set is large enough to be worth a scan of its own.
func (c *connector) nextSeekers() {
	s := c.scanner
	c.roots = c.roots[:0]
	var counts [maxLeafSize]int32 // by the first waiting point of each set
	largest := 0
	for _, p := range c.waiting {
		c.roots = append(c.roots, c.sets.find(p))
		set := slices.Index(c.roots, c.roots[len(c.roots)-1])
		if counts[set]++; counts[set] > counts[largest] {
			largest = set
		}
	}
	c.together = 3*int(counts[largest]) > len(c.waiting)
	s.seekers = s.seekers[:0]
	rest := c.waiting[:0]
	for i, p := range c.waiting {
		if !c.together || c.roots[i] == c.roots[largest] {
			s.seekers = append(s.seekers, seeker{p, c.bound})
		} else {
			rest = append(rest, p)
		}
	}
	c.waiting = rest
}

func (c *connector) join(pairs []pair) {
	s := c.scanner
	point, root := int32(-1), int32(0)
	for _, p := range pairs {
		if p.point != point {
			point, root = p.point, c.sets.find(p.point)
		}
		if seeker := s.seekers[p.seeker].point; c.sets.find(seeker) != root && s.within(p, c.bound) {
			c.sets.join(seeker, point)
			root = c.sets.find(point)
		}
	}
	if !c.together {
		root = c.sets.find(s.seekers[0].point)
		c.together = !slices.ContainsFunc(s.seekers, func(k seeker) bool { return c.sets.find(k.point) != root })
	}
}

func (c *connector) withSeekers(p int32) bool {
	return c.together && c.sets.find(p) == c.sets.find(c.scanner.seekers[0].point)
}

func (c *connector) skipsPoint(p int32) bool { return !c.core[p] || c.withSeekers(p) }

func (c *connector) skipsNode(at int32) bool {
	n := &c.nodes[at]
	if n.lo >= c.end || c.coreless(n) {
		return true
	}
	if !c.together {
		return false
	}
	member := c.member(at)
	return member >= 0 && c.withSeekers(member)
}

// member is a core point of a node whose core points are known to be in one
// set, or -1. It builds on what is known of the children.
func (c *connector) member(at int32) int32 {
	if known := c.united[at].Load(); known != 0 {
		return known - 1
	}
	n, member := &c.nodes[at], int32(-1)
	agrees := func(p int32) bool {
		if member < 0 {
			member = p
		}
		return p >= 0 && c.sets.find(p) == c.sets.find(member)
	}
	if n.left == 0 {
		for p := n.lo; p < n.hi; p++ {
			if c.core[p] && !agrees(p) {
				return -1
			}
		}
	} else {
		for child := n.left; child <= n.left+1; child++ {
			if !c.coreless(&c.nodes[child]) && !agrees(c.united[child].Load()-1) {
				return -1
			}
		}
	}
	c.united[at].Store(member + 1)
	return member
}
