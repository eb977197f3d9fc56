package leiden

import (
	"context"
	"math"
	"slices"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
)

// rounding exceeds the relative error of a float32 weight. A move must gain
// more than that, or nodes could trade places for ever.
const rounding = 2e-7

// A sweep of a large level goes in waves, and a wave in lanes that threads take. A
// lane sees its own moves and those of earlier waves, whichever thread takes it.
const (
	lanes       = maxThreads
	waveEnds    = 1 << 16 // the fewest link ends that repay sharing
	fewestWaves = 4
	mostWaves   = 16 // with 4, modularity falls by 0.001
	largeEnds   = fewestWaves * waveEnds
)

// step is a node's move from one community to another.
type step struct{ node, from, to int32 }

// move takes each node to the community that raises modularity most, and looks
// again at those that others' moves have unsettled, until none wants to. If rough,
// it leaves a large level's last moves to a later pass.
func (s *solver) move(ctx context.Context, l *level, community, order []int32, rough bool) (moves int, err error) {
	// Stopping at a sweep with a sixth of the moves so far costs no modularity on seven graphs; at a quarter, 0.0005.
	const trickle = 6
	views, large := s.views[:1], len(l.Targets) >= largeEnds
	if large {
		views = s.views
	}
	parallel.For(len(views), len(views), 1, func(_, i, _ int) { s.view(i).show(l, community) })
	waiting, ends := order, len(l.Targets)
	for work, before := s.mostWork(l), math.MaxInt; len(waiting) > 0; {
		if err := s.sweep(ctx, l, views, waiting, ends); err != nil {
			return 0, err
		}
		moved := len(s.moved)
		moves, work = moves+moved, work-ends
		// Lanes may undo each other's moves for ever.
		if moved == 0 || work < 0 || large && (moved >= before || rough && trickle*moved < moves) {
			break
		}
		waiting, ends = s.unsettled(l, views[0].group, order)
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

// unsettled lists the nodes whose lead the last sweep's moves may have used up, and
// counts their links. So a hub is not weighed again whenever one neighbour moves.
func (s *solver) unsettled(l *level, group, order []int32) (nodes []int32, ends int) {
	const manyEnds = 3 // once this share has moved, visiting all is quicker than finding out whom to
	for _, m := range s.moved {
		ends += l.Degree(m.node)
	}
	if manyEnds*ends > len(l.Targets) {
		return order, len(l.Targets)
	}
	leads := s.leads
	for _, m := range s.moved {
		first := l.Offsets[m.node]
		for i, u := range l.Neighbours(m.node) {
			rivalGains, homeLoses := list.OneIf(group[u] != m.to), list.OneIf(group[u] == m.from)
			leads[u] -= l.Weight(first+int64(i)) * float32(rivalGains+homeLoses)
		}
	}
	count := 0
	for _, v := range order {
		s.queue[count] = v
		count += int(math.Float32bits(leads[v]) >> 31)
	}
	ends = 0
	for _, v := range s.queue[:count] {
		ends += l.Degree(v)
	}
	return s.queue[:count], ends
}

// sweep visits nodes that have so many link ends, lists their moves in s.moved, and leaves all views alike.
func (s *solver) sweep(ctx context.Context, l *level, views []view, nodes []int32, ends int) error {
	if s.moved = s.moved[:0]; ends < waveEnds || len(l.Targets) < largeEnds {
		s.moved = s.visit(&views[0], l, nodes, s.moved)
		for i := range views[1:] {
			views[i+1].take(l, s.moved)
		}
		return ctx.Err()
	}
	lane := parallel.Blocks(len(nodes), lanes*min(max(ends/waveEnds, fewestWaves), mostWaves))
	for wave := range slices.Chunk(nodes, lane*lanes) {
		err := parallel.Try(ctx, len(views), len(wave), lane, func(worker, lo, hi int) error {
			s.steps[lo/lane] = s.visit(&views[worker], l, wave[lo:hi], s.steps[lo/lane][:0])
			views[worker].undo(l, s.steps[lo/lane])
			return nil
		})
		if err != nil {
			return err
		}
		first := len(s.moved)
		for _, steps := range s.steps[:parallel.Blocks(len(wave), lane)] {
			s.moved = append(s.moved, steps...)
		}
		parallel.For(len(views), len(views), 1, func(_, i, _ int) { views[i].take(l, s.moved[first:]) })
	}
	return nil
}

// visit moves each of the nodes in turn, notes its lead, and adds the moves to steps.
func (s *solver) visit(w *view, l *level, nodes []int32, steps []step) []step {
	const alone = -1
	group, price, vacant := w.group[:l.Nodes()], s.price, nodes[0]
	for i, v := range nodes {
		l.warm(nodes, i, group)
		home, volume, seen := group[v], l.volumes[v], w.tally(l, v, group, 0)
		own := &w.cells[home]
		own.volume -= volume
		best, gain := home, own.weight-price*volume*own.volume+rounding*volume
		if own.weight = 0; gain < 0 { // home is not its own rival
			best, gain = alone, 0
		}
		if best, s.leads[v] = w.best(seen, price*volume, gain, best); best == alone {
			for w.cells[vacant].volume > 0 {
				vacant = (vacant + 1) % int32(len(group))
			}
			best = vacant
		}
		if w.cells[best].volume += volume; best != home {
			group[v], steps = best, append(steps, step{v, home, best})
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
