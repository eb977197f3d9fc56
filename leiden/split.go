package leiden

import (
	"context"
	"math"
	"slices"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
)

// A cutter cuts a community into connected pieces. It finds the view's group of
// each member set to its place among the members, and leaves there the place of
// one member of its piece. All other nodes are in one group that none can join.
type cutter func(w *view, l *level, price float64, members []int32)

// split cuts each community into pieces. They are numbered community by
// community, so that neighbours on the next level lie close in memory.
func (s *solver) split(ctx context.Context, l *level, community, order []int32, cut cutter) (piece []int32, pieces int, err error) {
	n := l.Nodes()
	communities := s.compact(community, order)
	starts := list.GroupBy(s.members, order, community, communities)
	piece = s.piece[:n]
	var ready [maxThreads]bool
	err = parallel.Try(ctx, s.threads, n, blockOf(l, n), func(worker, lo, hi int) error {
		w, outside := s.view(worker), int32(n)
		if !ready[worker] {
			for v := range n {
				w.group[v] = outside
			}
			w.cells[outside].volume, ready[worker] = math.Inf(1), true
		}
		// A block is the communities that start in it, since a few may hold most of the nodes.
		for c, _ := slices.BinarySearch(starts, int32(lo)); int(starts[c]) < hi; c++ {
			members := s.members[starts[c]:starts[c+1]]
			for i, v := range members {
				w.group[v] = int32(i)
			}
			cut(w, l, s.price, members)
			for _, v := range members {
				piece[v], w.group[v] = starts[c]+w.group[v], outside
			}
		}
		return nil
	})
	if err != nil {
		return nil, 0, err
	}
	return piece, s.compact(piece, s.members[:n]), nil
}

// refine is Leiden's cutter: a node that is still alone joins the piece that raises modularity most.
func refine(w *view, l *level, price float64, members []int32) {
	group, joined := w.group[:l.Nodes()], w.marks[:len(members)]
	for i, v := range members {
		w.cells[i].volume = l.volumes[v]
	}
	for i, v := range members {
		if l.warm(members, i, group); joined[i] == 0 {
			best, _ := w.best(w.tally(l, v, group, 0), price*l.volumes[v], 0, int32(i))
			w.shift(l, v, int32(i), best)
			joined[best] = 1
		}
	}
	clear(joined)
}

// components is the cutter that leaves whole whatever is connected.
func components(w *view, l *level, _ float64, members []int32) {
	unreached, queue, head, tail := w.marks, w.seen, 0, 0
	for _, v := range members {
		unreached[v] = 1
	}
	reach := func(v int32) { queue[tail], tail, unreached[v] = v, tail+int(unreached[v]), 0 }
	for i, root := range members {
		for reach(root); head < tail; head++ {
			if w.group[queue[head]] = int32(i); tail < len(members) {
				for _, u := range l.Neighbours(queue[head]) {
					reach(u)
				}
			}
		}
	}
}

// blockOf is how many of l's groups to hand a thread at once: about 32,768
// links' worth, so that a small graph stays on one.
func blockOf(l *level, groups int) int {
	return int(int64(groups)<<15/int64(len(l.Targets)+1)) + 1
}
