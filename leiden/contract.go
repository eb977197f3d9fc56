package leiden

import (
	"context"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
)

// contraction merges the nodes of a level that are in the same piece.
type contraction struct {
	*solver
	fine          *level
	piece, starts []int32 // piece p has the nodes members[starts[p]:starts[p+1]]
	pieces, block int
}

// contract makes each piece one node, which starts in its members' community.
// The result may overwrite l, unless l is the base.
func (s *solver) contract(ctx context.Context, l *level, community, piece []int32, pieces int) (*level, []int32, error) {
	starts, block := list.GroupBy(s.members, list.Number(s.order[:l.Nodes()]), piece, pieces), blockOf(l, pieces)
	c := contraction{s, l, piece, starts, pieces, block}
	volumes, next := make([]float64, pieces), make([]int32, pieces)
	for v, p := range piece {
		volumes[p] += l.volumes[v]
		next[p] = community[v]
	}
	room, err := c.room(ctx)
	if err != nil {
		return nil, nil, err
	}
	resize(&s.loose, int(room[pieces]))
	offsets := make([]int64, pieces+1)
	err = parallel.Try(ctx, s.threads, pieces, block, func(worker, lo, hi int) error {
		t, at := s.tally(worker), room[lo]
		for p := lo; p < hi; p++ {
			first := at
			for _, q := range c.gather(t, p) {
				if int(q) != p {
					s.loose.Targets[at], s.loose.Weights[at] = q, float32(t.weights[q])
					at++
				}
				t.weights[q] = 0
			}
			offsets[p+1] = at - first
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	for p := range pieces {
		offsets[p+1] += offsets[p]
	}
	s.packed.Offsets = offsets
	resize(&s.packed, int(offsets[pieces]))
	for lo := 0; lo < pieces; lo += block {
		from, to := offsets[lo], offsets[min(lo+block, pieces)]
		copy(s.packed.Targets[from:to], s.loose.Targets[room[lo]:])
		copy(s.packed.Weights[from:to], s.loose.Weights[room[lo]:])
	}
	return &level{s.packed, volumes}, next, nil
}

// gather tallies the links of a piece, and lists the pieces at their far ends.
func (c contraction) gather(t tally, p int) []int32 {
	seen := 0
	for _, v := range c.members[c.starts[p]:c.starts[p+1]] {
		seen = t.add(c.fine, v, c.piece, seen)
	}
	return t.groups[:seen]
}

// room gives each piece a place for its links that is large enough. On a small
// level it supposes that none merge. On a large one it counts them, which saves
// most of the memory if the graph has communities.
func (c contraction) room(ctx context.Context) (starts []int64, err error) {
	const largeEnds = 1 << 22
	starts = make([]int64, c.pieces+1)
	if len(c.fine.Targets) < largeEnds {
		for v, p := range c.piece {
			starts[p+1] += int64(c.fine.Degree(int32(v)))
		}
	} else {
		err = parallel.Try(ctx, c.threads, c.pieces, c.block, func(worker, lo, hi int) error {
			t := c.tally(worker)
			for p := lo; p < hi; p++ {
				for _, q := range c.gather(t, p) {
					t.weights[q] = 0
					starts[p+1]++
				}
			}
			return nil
		})
	}
	for p := range c.pieces {
		starts[p+1] += starts[p]
	}
	return starts, err
}

func resize(g *graph.Graph, ends int) {
	g.Targets = list.Resize(g.Targets, ends)
	g.Weights = list.Resize(g.Weights, ends)
}
