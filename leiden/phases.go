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

// move takes each node to the community that raises modularity most, and looks
// again at the neighbours of a node that moved, until none wants to.
func (s *solver) move(ctx context.Context, l *level, community, order []int32) (moves int, err error) {
	n := l.Nodes()
	totals, sizes, queue, queued := s.totals[:n], s.sizes[:n], s.queue[:n], s.queued[:n]
	clear(totals)
	clear(sizes)
	for v, c := range community {
		totals[c] += l.volumes[v]
		sizes[c]++
		queued[v] = true
	}
	copy(queue, order)
	t := s.tally(0)
	vacant := 0 // where the search for an empty community goes on
	work := s.mostWork(l)
	for head, waiting, visits := 0, n, 0; waiting > 0 && work > 0; visits++ {
		if visits%4096 == 0 && ctx.Err() != nil {
			return 0, ctx.Err()
		}
		v := queue[head]
		head, waiting, queued[v] = wrap(head+1, n), waiting-1, false
		home, volume := community[v], l.volumes[v]
		price := s.price * volume
		work -= int64(l.Degree(v))
		seen := t.add(l, v, community, 0)
		totals[home] -= volume
		best, bestGain := home, t.weights[home]-price*totals[home]+rounding*volume
		for _, c := range t.groups[:seen] {
			if gain := t.weights[c] - price*totals[c]; gain > bestGain {
				best, bestGain = c, gain
			}
			t.weights[c] = 0
		}
		if bestGain < 0 && sizes[home] > 1 {
			for sizes[vacant] > 0 {
				vacant = wrap(vacant+1, n)
			}
			best = int32(vacant)
		}
		totals[best] += volume
		if best == home {
			continue
		}
		community[v] = best
		sizes[home]--
		sizes[best]++
		moves++
		for _, u := range l.Neighbours(v) {
			if !queued[u] && community[u] != best {
				queue[wrap(head+waiting, n)], queued[u] = u, true
				waiting++
			}
		}
	}
	return moves, nil
}

// mostWork is how many links move may read. In a large graph with faint
// communities, nodes creep for dozens of sweeps towards what the next level does in one.
func (s *solver) mostWork(l *level) int64 {
	const sweeps, largeEnds = 3, 1 << 18
	if !s.quick || len(l.Targets) < largeEnds {
		return math.MaxInt64
	}
	return sweeps * int64(len(l.Targets))
}

func wrap(i, n int) int {
	if i >= n {
		return i - n
	}
	return i
}

// refine splits each community into connected pieces: a node that is still
// alone joins the piece of its own community that raises modularity most.
// Pieces are numbered community by community, so that neighbours on the next
// level lie close in memory.
func (s *solver) refine(ctx context.Context, l *level, community, order []int32) (piece []int32, pieces int, err error) {
	n := l.Nodes()
	communities := s.compact(community, order)
	starts := list.GroupBy(s.members, order, community, communities)
	piece = list.Number(s.piece[:n])
	totals, joined := s.totals[:n], s.queued[:n]
	copy(totals, l.volumes)
	clear(joined)
	err = parallel.Try(ctx, s.threads, communities, blockOf(l, communities), func(worker, lo, hi int) error {
		t := s.tally(worker)
		for _, v := range s.members[starts[lo]:starts[hi]] {
			if joined[v] {
				continue
			}
			seen, home := 0, community[v]
			for at := l.Offsets[v]; at < l.Offsets[v+1]; at++ {
				if u := l.Targets[at]; community[u] == home {
					p := piece[u]
					t.groups[seen] = p
					seen += isZero(t.weights[p])
					t.weights[p] += float64(l.Weight(at))
				}
			}
			best, bestGain, price := v, 0.0, s.price*l.volumes[v]
			for _, p := range t.groups[:seen] {
				if gain := t.weights[p] - price*totals[p]; gain > bestGain {
					best, bestGain = p, gain
				}
				t.weights[p] = 0
			}
			if best != v {
				piece[v], joined[best] = best, true
				totals[best] += l.volumes[v]
			}
		}
		return nil
	})
	return piece, s.compact(piece, s.members[:n]), err
}

// blockOf is how many of l's groups to hand a thread at once: about 32,768
// links' worth, so that a small graph stays on one.
func blockOf(l *level, groups int) int {
	return int(int64(groups)<<15/int64(len(l.Targets)+1)) + 1
}
