package leiden

import (
	"context"
	"slices"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
)

// end is one end of a contracted link.
type end struct {
	target int32
	weight float32
}

// contract makes each piece one node, which starts in its members' community.
// The result may overwrite l, unless l is the base.
func (s *solver) contract(ctx context.Context, l *level, community, piece []int32, pieces int) (*level, []int32, error) {
	starts, block := list.GroupBy(s.members, list.Number(s.order[:l.Nodes()]), piece, pieces), blockOf(l, pieces)
	volumes, next, offsets := make([]float64, pieces), make([]int32, pieces), make([]int64, pieces+1)
	for v, p := range piece {
		volumes[p] += l.volumes[v]
		next[p] = community[v]
	}
	for len(s.blocks) < parallel.Blocks(pieces, block) {
		s.blocks = append(s.blocks, nil)
	}
	err := parallel.Try(ctx, s.threads, pieces, block, func(worker, lo, hi int) error {
		w := s.view(worker)
		ends := w.ends[:0]
		for p := lo; p < hi; p++ {
			seen, before := 0, len(ends)
			for i := starts[p]; i < starts[p+1]; i++ {
				l.warm(s.members[:len(piece)], int(i), piece)
				seen = w.tally(l, s.members[i], piece, seen)
			}
			if cap(ends) < before+seen {
				ends = slices.Grow(ends, before+seen)
			}
			room, count := ends[before:before+seen], 0
			for _, q := range w.seen[:seen] {
				room[count], w.cells[q].weight = end{q, float32(w.cells[q].weight)}, 0
				count += list.OneIf(int(q) != p)
			}
			ends = ends[:before+count]
			offsets[p+1] = int64(len(ends) - before)
		}
		w.ends, s.blocks[lo/block] = ends, append(s.blocks[lo/block][:0], ends...)
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	for p := range pieces {
		offsets[p+1] += offsets[p]
	}
	g, size := &s.contracted, int(offsets[pieces])
	g.Offsets, g.Targets, g.Weights = offsets, list.Resize(g.Targets, size), list.Resize(g.Weights, size)
	parallel.For(s.threads, pieces, block, func(_, lo, _ int) {
		targets, weights := g.Targets[offsets[lo]:], g.Weights[offsets[lo]:]
		for i, e := range s.blocks[lo/block] {
			targets[i], weights[i] = e.target, e.weight
		}
	})
	return &level{*g, volumes}, next, nil
}
