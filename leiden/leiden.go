// Package leiden divides a graph into communities of high modularity by the
// Leiden algorithm (Traag, Waltman and van Eck, 2019; doi:10.1038/s41598-019-41695-z).
//
// It departs from the paper in two places. Refinement takes the best merge in a
// random node order instead of drawing a merge at random. And on a large graph nodes
// move in parallel, for a bounded number of sweeps.
package leiden

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/progress"
)

// Options steers Find. The zero value is the default.
type Options struct {
	Resolution float64 // higher gives smaller communities; 0 means 1, plain modularity
	Quick      bool    // on a large graph, trade a little modularity for a third of the time
	MaxPasses  int     // 0 means 8, which only a small graph can reach
	Seed       uint64
	Threads    int // 0 means every core
	Progress   progress.Func
}

const (
	stage = "finding communities"

	// A graph gets two passes, or one if Quick. A small one gets more while they
	// still help, as long as passes × links stays under spareWork. On a larger one
	// the second only moves nodes, which gains half as much in a third of the time.
	maxPasses = 8
	spareWork = 200_000
)

// Find gives each node's community and the number of communities. Every
// community is connected, so a node without links is one of its own. They are
// numbered from 0 by falling size, then by lowest node. Link weights count.
// The same graph and seed give the same labels on any number of threads.
func Find(ctx context.Context, g *graph.Graph, options Options) (labels []int32, count int, err error) {
	resolution, err := options.resolution()
	if err != nil {
		return nil, 0, err
	}
	labels = list.Indices[int32](g.Nodes())
	s := newSolver(g, options)
	if err := s.improve(ctx, s.base, labels, resolution, options.passes(g), options.Progress); err != nil {
		return nil, 0, err
	}
	return labels, numberBySize(labels), nil
}

func (o Options) resolution() (float64, error) {
	if !(o.Resolution >= 0) || math.IsInf(o.Resolution, 0) {
		return 0, fmt.Errorf("resolution %v is not a positive number", o.Resolution)
	}
	return cmp.Or(o.Resolution, 1), nil
}

func (o Options) passes(g *graph.Graph) int {
	least := 2
	if o.Quick {
		least = 1
	}
	return min(max(spareWork/(g.Links()+1), least), cmp.Or(o.MaxPasses, maxPasses))
}

func (o Options) sweeps() int {
	const thorough, quick = 5, 3
	if o.Quick {
		return quick
	}
	return thorough
}

// improve makes up to the given number of passes over a level, each from the result of the last.
func (s *solver) improve(ctx context.Context, base *level, labels []int32, resolution float64, passes int, report progress.Func) error {
	if base.Links() == 0 {
		return ctx.Err()
	}
	s.price = resolution / s.volume
	for pass := range passes {
		report.Report(stage, pass, passes)
		var moved bool
		var err error
		if pass > 0 && base.Links() > spareWork/2 {
			moved, err = s.polish(ctx, base, labels)
		} else {
			moved, err = s.pass(ctx, base, labels, pass == passes-1)
		}
		if err != nil {
			return err
		}
		if !moved {
			break
		}
	}
	report.Report(stage, passes, passes)
	return nil
}

// pass improves labels in place: it moves nodes, splits each community into
// connected pieces, makes each piece one node, and repeats on the smaller graph.
func (s *solver) pass(ctx context.Context, base *level, labels []int32, last bool) (moved bool, err error) {
	l, community := base, slices.Clone(labels)
	list.Number(labels) // from here on, the node of l that stands for each node of the base
	for {
		order := s.shuffled(l.Nodes())
		moves, err := s.move(ctx, l, community, order, l == base && !last)
		if err != nil {
			return false, err
		}
		moved = moved || moves > 0
		piece, pieces, err := s.split(ctx, l, community, order, refine)
		if err != nil || pieces == l.Nodes() {
			return moved, err
		}
		for v, at := range labels {
			labels[v] = piece[at]
		}
		if l, community, err = s.contract(ctx, l, community, piece, pieces); err != nil {
			return false, err
		}
		if s.onContraction != nil {
			s.onContraction(l, labels)
			s.onContraction = nil
		}
	}
}

// polish moves nodes, and parts the communities that this leaves unconnected.
func (s *solver) polish(ctx context.Context, base *level, labels []int32) (moved bool, err error) {
	order := s.shuffled(base.Nodes())
	moves, err := s.move(ctx, base, labels, order, false)
	if err != nil || moves == 0 {
		return false, err
	}
	piece, _, err := s.split(ctx, base, labels, order, components)
	copy(labels, piece)
	return true, err
}

// numberBySize renumbers labels, which lie below len(labels), and counts them.
func numberBySize(labels []int32) int {
	size := make([]int32, len(labels))
	var used []int32
	for _, c := range labels {
		if size[c] == 0 {
			used = append(used, c)
		}
		size[c]++
	}
	slices.SortStableFunc(used, func(a, b int32) int { return cmp.Compare(size[b], size[a]) })
	number := size
	for rank, c := range used {
		number[c] = int32(rank)
	}
	for v, c := range labels {
		labels[v] = number[c]
	}
	return len(used)
}
