package dbscan

import (
	"context"
	"math"
	"slices"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

// findKth gives each point's squared distance to its K-th nearest, and the
// densest of a few points within that distance, which may be itself. Of equally
// dense points the first counts as the denser.
func (ix *Index) findKth(ctx context.Context) (kth []float64, denser []int32, err error) {
	const mostKept = 8
	kth, denser = slices.Repeat([]float64{math.Inf(1)}, ix.points.Rows), list.Indices[int32](ix.points.Rows)
	if ix.k > len(ix.pointOf) {
		return kth, denser, nil
	}
	kept := min(ix.k, mostKept)
	neighbours := make([]int32, kept*len(kth))
	err = ix.measureLeaves(ctx, newSweep(measuring, &ix.tree), -1, func(p int32, nearest []pair) {
		kth[p] = nearest[0].high
		for i := range kept {
			neighbours[int(p)*kept+i] = nearest[i%len(nearest)].point
		}
	})
	for i, q := range neighbours {
		if best := &denser[i/kept]; kth[q] < kth[*best] || kth[q] == kth[*best] && q < *best {
			*best = q
		}
	}
	return kth, denser, err
}

const measuring = "measuring density"

// defaultRadius is the least that makes 90% of the rows core points, of which
// there must be K. Only the sparsest tenth needs exact distances for that. So it
// measures the widest leaves first, and a later point only until it is known to be
// denser than a tenth of the rows. That spoils ix for any smaller radius.
func (ix *Index) defaultRadius(ctx context.Context) (float64, error) {
	const waves = 8
	rows := len(ix.pointOf)
	wanted := rows - (9*rows-1)/10
	leaves := list.SortDown(slices.Clone(ix.leaves), func(leaf int32) float64 { return ix.nodes[leaf].radius })
	ix.kth = make([]float64, ix.points.Rows)
	floor, sweep := -1.0, newSweep(measuring, &ix.tree)
	var largest []float64 // by row, in ascending order
	for sweep.leaves = range slices.Chunk(leaves, parallel.Blocks(len(leaves), waves)) {
		if err := ix.measureLeaves(ctx, sweep, floor, func(p int32, nearest []pair) { ix.kth[p] = nearest[0].high }); err != nil {
			return 0, err
		}
		for _, leaf := range sweep.leaves {
			for p := ix.nodes[leaf].lo; p < ix.nodes[leaf].hi; p++ {
				for copies := ix.copies[p]; copies > 0 && ix.kth[p] > floor; copies-- {
					largest = append(largest, ix.kth[p])
				}
			}
		}
		if slices.Sort(largest); len(largest) >= wanted {
			largest = largest[len(largest)-wanted:]
			floor = largest[0]
		}
	}
	return math.Sqrt(floor), nil
}

// measureLeaves finds the points nearest to each of a sweep's, the K-th first. A
// squared distance to that which is at most floor may be overstated, up to floor.
func (ix *Index) measureLeaves(ctx context.Context, leaves sweep, floor float64, found func(p int32, nearest []pair)) error {
	return ix.eachLeaf(ctx, leaves, func(s *scanner) func(int32) {
		lists := make([]nearest, leafSize(ix.points.Cols))
		s.found = func(pairs []pair) {
			for _, p := range pairs {
				seeker, nearest := &s.seekers[p.seeker], &lists[p.seeker]
				if seeker.bound < 0 || p.low >= seeker.bound {
					continue
				}
				if seeker.bound = nearest.offer(s, p, seeker.bound); nearest.spare >= 0 && nearest.heap[0].high <= floor {
					seeker.bound = -1
				}
			}
		}
		return func(leaf int32) {
			s.seekers = ix.firstBounds(ctx, leaf, s.seekers)
			for i := range s.seekers {
				lists[i] = nearest{lists[i].heap[:0], -ix.k}
			}
			if s.scan(leaf); ctx.Err() != nil {
				return
			}
			for i, seeker := range s.seekers {
				for lists[i].sharpen(s) {
				}
				found(seeker.point, lists[i].heap)
			}
		}
	})
}

// firstBounds appends a seeker for each point of a leaf, bounded by a squared
// distance within which it has K rows. A tight one spares most of the heap's work.
func (ix *Index) firstBounds(ctx context.Context, leaf int32, seekers []seeker) []seeker {
	own := &ix.nodes[leaf]
	n := own
	for int(n.hi-n.lo) < ix.k && n != &ix.nodes[0] {
		n = &ix.nodes[n.parent]
	}
	room := squaredDistance(n.min, n.max) + tiny
	t := tables.Get().(*table)
	defer tables.Put(t)
	size, width := int(own.hi-own.lo), ix.points.Cols
	points := &matrix.Dense{Rows: size, Cols: width, Data: ix.points.Data[int(own.lo)*width:]}
	tabulated := ix.k <= min(size, mostTabulatedK) && t.fill(ctx, points, ix.k, 1) == nil
	for i := range size {
		bound := room
		if tabulated {
			rough := root(t.core[i])
			bound = min(room, rough*rough+4*slack(width)*room+tiny)
		}
		seekers = append(seekers, seeker{own.lo + int32(i), bound})
	}
	return seekers
}

// nearest keeps the points nearest to one seeker that make up K rows. It
// measures a pair exactly only when rounding leaves the order in doubt.
type nearest struct {
	heap  []pair // the largest high first
	spare int    // how many more than K rows the points stand for
}

// offer adds a pair and returns the seeker's new bound.
func (n *nearest) offer(s *scanner, p pair, bound float64) float64 {
	i := len(n.heap)
	for n.heap = append(n.heap, p); i > 0 && n.heap[(i-1)/2].high < p.high; i = (i - 1) / 2 {
		n.heap[i] = n.heap[(i-1)/2]
	}
	n.heap[i] = p
	if n.spare += int(s.copies[p.point]); n.spare < 0 {
		return bound
	}
	for n.spare > 0 {
		if n.inDoubt() {
			n.sharpen(s)
			continue
		}
		copies := int(s.copies[n.heap[0].point])
		if copies > n.spare {
			break
		}
		n.spare -= copies
		last := n.heap[len(n.heap)-1]
		n.heap = n.heap[:len(n.heap)-1]
		n.sink(last)
	}
	return min(bound, n.heap[0].high)
}

// inDoubt tells whether some pair might be farther than the top one.
func (n *nearest) inDoubt() bool {
	h := n.heap
	return len(h) > 1 && h[1].high > h[0].low || len(h) > 2 && h[2].high > h[0].low
}

// sharpen measures the top pair exactly, and tells whether that was needed.
func (n *nearest) sharpen(s *scanner) bool {
	top := n.heap[0]
	if top.low == top.high {
		return false
	}
	top.low = s.exact(top)
	top.high = top.low
	n.sink(top)
	return true
}

// sink replaces the top pair.
func (n *nearest) sink(p pair) {
	h, i := n.heap, 0
	for child := 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1].high > h[child].high {
			child++
		}
		if h[child].high <= p.high {
			break
		}
		h[i] = h[child]
	}
	h[i] = p
}
