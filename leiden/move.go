package leiden

import (
	"context"
	"math"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
)

// rounding exceeds the relative error of a float32 weight. A move must gain
// more than that, or nodes could trade places for ever.
const rounding = 2e-7

// A large sweep goes in waves, and a wave in lanes that threads take. A lane sees
// its own moves and those of earlier waves, whichever thread takes it.
const (
	lanes     = maxThreads
	waveEnds  = 1 << 16 // the fewest link ends that repay starting threads
	mostWaves = 16      // with 4, modularity falls by 0.001
	largeEnds = 4 * waveEnds
)

// step is a node's move from one community to another.
type step struct{ node, from, to int32 }

// move takes each node to the community that raises modularity most, and looks
// again at the neighbours of the nodes that moved, until none wants to.
func (s *solver) move(ctx context.Context, l *level, community, order []int32) (moves int, err error) {
	views, large := s.views[:1], len(l.Targets) >= largeEnds
	if large {
		views = s.views
	}
	parallel.For(len(views), len(views), 1, func(_, i, _ int) { s.view(i).show(l, community) })
	waiting, ends := order, len(l.Targets)
	for work, before := s.mostWork(l), math.MaxInt; len(waiting) > 0 && work > 0; {
		moved, err := s.sweep(ctx, l, views, waiting, ends)
		if err != nil {
			return 0, err
		}
		moves, work = moves+moved, work-ends
		if waiting, ends = s.stirred(l, views, order); large && moved >= before {
			break // lanes may undo each other's moves for ever
		}
		before = moved
	}
	copy(community, views[0].group)
	return moves, nil
}

// mostWork is how many links move may read. In a large graph with faint
// communities, nodes creep for dozens of sweeps towards what the next level does in one.
func (s *solver) mostWork(l *level) int {
	const endless = 500 // sweeps; only weights that vanish beside the others' sum could take more
	if len(l.Targets) < largeEnds {
		return endless * len(l.Targets)
	}
	return s.sweeps * len(s.base.Targets)
}

// stirred lists the nodes that the views have marked, counts their links, and clears the marks.
func (s *solver) stirred(l *level, views []view, order []int32) (nodes []int32, ends int) {
	marks, count := views[0].marks[:len(order)], 0
	for i := range views[1:] {
		others := views[i+1].marks[:len(marks)]
		for v, mark := range others {
			marks[v] |= mark
		}
		clear(others)
	}
	for _, v := range order {
		s.queue[count] = v
		count += int(marks[v])
		ends += int(marks[v]) * l.Degree(v)
	}
	clear(marks)
	return s.queue[:count], ends
}

// sweep visits nodes that have so many link ends, and leaves all views alike.
func (s *solver) sweep(ctx context.Context, l *level, views []view, nodes []int32, ends int) (moves int, err error) {
	if ends < largeEnds {
		s.steps[0] = views[0].visit(l, s.price, nodes, s.steps[0][:0])
		for i := range views[1:] {
			views[i+1].take(l, s.steps[0])
		}
		return len(s.steps[0]), ctx.Err()
	}
	lane := parallel.Blocks(len(nodes), lanes*min(ends/waveEnds, mostWaves))
	for len(nodes) > 0 {
		wave := list.First(nodes, lane*lanes)
		nodes = nodes[len(wave):]
		err := parallel.Try(ctx, len(views), len(wave), lane, func(worker, lo, hi int) error {
			s.steps[lo/lane] = views[worker].visit(l, s.price, wave[lo:hi], s.steps[lo/lane][:0])
			views[worker].undo(l, s.steps[lo/lane])
			return nil
		})
		if err != nil {
			return 0, err
		}
		taken := s.steps[:parallel.Blocks(len(wave), lane)]
		parallel.For(len(views), len(views), 1, func(_, i, _ int) {
			for _, steps := range taken {
				views[i].take(l, steps)
			}
		})
		for _, steps := range taken {
			moves += len(steps)
		}
	}
	return moves, nil
}

// visit moves each of the nodes in turn, adds the moves to steps, and marks the neighbours left behind.
func (w *view) visit(l *level, price float64, nodes []int32, steps []step) []step {
	const alone = -1
	group, marks, vacant := w.group[:l.Nodes()], w.marks, nodes[0]
	for i, v := range nodes {
		l.warm(nodes, i, group)
		home, volume, seen := group[v], l.volumes[v], w.tally(l, v, group, 0)
		own := &w.cells[home]
		own.volume -= volume
		best, gain := home, own.weight-price*volume*own.volume+rounding*volume
		if gain < 0 {
			best, gain = alone, 0
		}
		if best = w.best(seen, price*volume, gain, best); best == alone {
			for w.cells[vacant].volume > 0 {
				vacant = (vacant + 1) % int32(len(group))
			}
			best = vacant
		}
		if w.cells[best].volume += volume; best != home {
			group[v], steps = best, append(steps, step{v, home, best})
			for _, u := range l.Neighbours(v) {
				marks[u] |= byte(list.OneIf(group[u] != best))
			}
		}
	}
	return steps
}

func (w *view) show(l *level, community []int32) {
	copy(w.group, community)
	clear(w.cells[:len(community)])
	for v, c := range community {
		w.cells[c].volume += l.volumes[v]
	}
}

func (w *view) take(l *level, steps []step) {
	for _, s := range steps {
		w.shift(l, s.node, s.from, s.to)
	}
}

func (w *view) undo(l *level, steps []step) {
	for _, s := range steps {
		w.shift(l, s.node, s.to, s.from)
	}
}

func (w *view) shift(l *level, v, from, to int32) {
	w.group[v] = to
	w.cells[from].volume -= l.volumes[v]
	w.cells[to].volume += l.volumes[v]
}
