package dbscan

import (
	"context"
	"math"
	"sync/atomic"

	"github.com/kith/kith/internal/base/parallel"
)

// seeker is a point that looks for others within a squared distance of it.
type seeker struct {
	point int32
	bound float64 // may shrink during a scan; negative once the seeker is done
}

// pair is a point found near a seeker. Their squared distance is between low
// and high.
type pair struct {
	seeker    int32 // an index into scanner.seekers
	point     int32
	low, high float64
}

// quest says what a scan looks for.
type quest struct {
	skipNode  func(node int32) bool  // optional
	skipPoint func(point int32) bool // optional
	// found is given every pair within the seeker's bound and perhaps some
	// just beyond.
	found func(pairs []pair)
}

// scanner finds the neighbours of several points of one leaf at once. It walks
// the tree outward from the leaf, leaving out what is provably too far, and
// measures the rest in batches.
type scanner struct {
	*tree
	quest
	*batch
	ctx     context.Context
	home    *tree // where the seekers are, usually the tree searched
	leaf    *node
	seekers []seeker
	reach   float64 // the largest bound; negative once every seeker is done
	slack   float64
}

// sweep is a pass over the leaves of a tree, or a part of one.
type sweep struct {
	stage  string
	home   *tree
	leaves []int32
	done   *atomic.Int64 // leaves, in all its parts
}

func newSweep(stage string, home *tree) sweep {
	return sweep{stage, home, home.leaves, new(atomic.Int64)}
}

// eachLeaf calls body for every leaf of a sweep, in parallel, with a scanner that
// has no seekers yet. newBody makes one worker's body.
func (ix *Index) eachLeaf(ctx context.Context, over sweep, newBody func(s *scanner) func(leaf int32)) error {
	home := over.home
	type worker struct {
		scanner
		body func(leaf int32)
	}
	workers := make([]*worker, parallel.Workers(ix.threads))
	defer func() {
		for _, w := range workers {
			if w != nil {
				batches.Put(w.batch)
			}
		}
	}()
	return parallel.Try(ctx, ix.threads, len(over.leaves), 1+len(home.leaves)/512, func(w, lo, hi int) error {
		if workers[w] == nil {
			workers[w] = &worker{scanner: scanner{tree: &ix.tree, home: home, batch: batches.Get().(*batch), ctx: ctx, slack: slack(ix.points.Cols)}}
			workers[w].body = newBody(&workers[w].scanner)
		}
		for _, leaf := range over.leaves[lo:hi] {
			workers[w].leaf, workers[w].seekers = &home.nodes[leaf], workers[w].seekers[:0]
			workers[w].body(leaf)
		}
		ix.progress.Report(over.stage, int(over.done.Add(int64(hi-lo))), len(home.leaves))
		return ctx.Err()
	})
}

// scanNode searches one subtree.
func (s *scanner) scanNode(at int32) {
	if len(s.seekers) == 0 {
		return
	}
	s.pack()
	s.visit(at, 0)
	s.flush()
}

// scan searches the whole tree, from the seekers' leaf outward.
func (s *scanner) scan(leaf int32) {
	if len(s.seekers) == 0 || len(s.nodes) == 0 {
		return
	}
	if s.home != s.tree {
		leaf = 0
	}
	s.scanNode(leaf)
	for at := leaf; at != 0 && s.reach >= 0; at = s.nodes[at].parent {
		sibling := s.nodes[s.nodes[at].parent].left
		if sibling == at {
			sibling++
		}
		s.visit(sibling, 0)
	}
	s.flush()
}

// visit searches a subtree. The seekers before first cannot reach it.
func (s *scanner) visit(at int32, first int) {
	n := &s.nodes[at]
	if s.reach < 0 || s.skipNode != nil && s.skipNode(at) || s.beyond(n.gap(s.leaf.box), s.reach) {
		return
	}
	if n.left == 0 && len(n.centre) > narrow && squaredDistance(n.centre, s.leaf.centre) > s.horizon(n.radius) {
		return
	}
	for ; first < len(s.seekers); first++ {
		if seeker := s.seekers[first]; seeker.bound >= 0 {
			if p := s.home.point(seeker.point); !s.beyond(n.gap(box{p, p}), seeker.bound) {
				break
			}
		}
	}
	switch {
	case first == len(s.seekers):
	case n.left == 0:
		for p := n.lo; p < n.hi && s.reach >= 0; p++ {
			if s.skipPoint == nil || !s.skipPoint(p) {
				if s.rows = append(s.rows, p); len(s.rows) == batchRows {
					s.flush()
				}
			}
		}
	default:
		near, far := n.left, n.left+1
		if centre := (box{s.leaf.centre, s.leaf.centre}); s.nodes[far].gap(centre) < s.nodes[near].gap(centre) {
			near, far = far, near
		}
		s.visit(near, first)
		s.visit(far, first)
	}
}

// beyond tells whether a squared distance in float32 surely exceeds bound.
func (s *scanner) beyond(distance float32, bound float64) bool {
	return float64(distance)*(1-s.slack) > bound+tiny
}

// horizon is the squared distance from the leaf's centre beyond which no seeker
// reaches a ball of the given radius.
func (s *scanner) horizon(radius float64) float64 {
	far := s.leaf.radius + math.Sqrt(max(s.reach, 0)) + radius
	return far*far*(1+2*s.slack) + tiny
}

// exact measures a pair in full precision.
func (s *scanner) exact(p pair) float64 {
	return squaredDistance(s.home.point(s.seekers[p.seeker].point), s.point(p.point))
}

// within tells whether a pair's squared distance is at most bound.
func (s *scanner) within(p pair, bound float64) bool {
	return p.high <= bound || p.low <= bound && s.exact(p) <= bound
}
