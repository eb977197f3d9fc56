package learn

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/matrix"
)

// shrink gives a session on so many nodes around the seeds, and the same folds
// in its numbering. Unless its networks are to run on the whole graph, it drops the words that
// they could learn nothing from.
func (s *session) shrink(ctx context.Context, count int, folds []fold, allWords bool) (*session, []fold, error) {
	nodes := surroundings(s.task.Graph, s.task.Seeds.Assigned(), count, rand.New(rand.NewPCG(s.Seed, 0x5a11)))
	task, err := s.task.miniature(nodes, slices.DeleteFunc(s.plan.localViews(Size{}), func(view View) bool { return view == Everything })...)
	if err != nil {
		return nil, nil, err
	}
	if words := task.Features.Sparse; words != nil && !allWords {
		keepSharedColumns(words)
	}
	small := &session{Options: s.Options, task: task, size: task.Size(s.Threads), plan: s.plan, truth: task.Seeds, clock: s.clock}
	small.plan.sideBySide = sideBySide(s.Threads)
	renumbered := make([]fold, len(folds))
	for i, f := range folds {
		renumbered[i].train = f.train.Pick(nodes)
		for _, v := range f.held {
			place, _ := slices.BinarySearch(nodes, v)
			renumbered[i].held = append(renumbered[i].held, int32(place))
		}
	}
	return small, renumbered, small.prepare(ctx, nil, gnn.Options{})
}

// miniature is t cut down to some nodes, in ascending order. It is always
// trained on this machine.
func (t *Task) miniature(nodes []int32, views ...View) (m *Task, err error) {
	m = &Task{Graph: t.Graph.Induced(nodes), Views: map[View]gnn.Features{}, Seeds: t.Seeds.Pick(nodes), Derived: t.Derived, Anchored: t.Anchored}
	for _, view := range views {
		if m.Views[view], err = pick(t.Input(view), nodes); err != nil {
			return nil, err
		}
	}
	m.Features, err = pick(t.Features, nodes)
	return m, err
}

func pick(features gnn.Features, nodes []int32) (picked gnn.Features, err error) {
	if features.Sparse != nil {
		picked.Sparse, err = scratch.Load(features.Sparse, nodes)
	}
	if features.Dense != nil && err == nil {
		picked.Dense, err = matrix.Pick(features.Dense, nodes)
	}
	return picked, err
}

// keepSharedColumns drops the columns that only one row has, which say nothing
// about any other. It leaves at least one column, if only an empty one.
func keepSharedColumns(m *matrix.Sparse) {
	place := make([]int32, m.Cols)
	for _, col := range m.Indices {
		place[col]++
	}
	cols := int32(0)
	for col, rows := range place {
		if place[col] = -1; rows > 1 {
			place[col], cols = cols, cols+1
		}
	}
	var from, kept int64
	for row := range m.Rows() {
		for ; from < m.Offsets[row+1]; from++ {
			if col := place[m.Indices[from]]; col >= 0 {
				m.Indices[kept], m.Values[kept], kept = col, m.Values[from], kept+1
			}
		}
		m.Offsets[row+1] = kept
	}
	m.Cols, m.Indices, m.Values = max(1, int(cols)), m.Indices[:kept], m.Values[:kept]
}

// surroundings lists count nodes in ascending order: the seeds, and an equal
// share of the nearest nodes for each. A seed that runs out of them leaves its
// share to the surroundings of a random node. count is at most half of g's nodes.
func surroundings(g *graph.Graph, seeds []int32, count int, rng *rand.Rand) []int32 {
	taken, nodes := make([]bool, g.Nodes()), slices.Clone(seeds)
	searches := make([]search, len(seeds))
	for i, v := range seeds {
		taken[v], searches[i].queue = true, []int32{v}
	}
	for turn := 0; len(nodes) < count; turn++ {
		s := &searches[turn%len(searches)]
		v := s.next(g, rng)
		for taken[v] {
			v = s.next(g, rng)
		}
		taken[v], nodes, s.queue = true, append(nodes, v), append(s.queue, v)
	}
	slices.Sort(nodes)
	return nodes
}

// search is breadth-first. It takes neighbours in random order, since their
// numbers often follow their communities.
type search struct {
	queue  []int32
	unseen []int32 // neighbours of the node that last left the queue
}

func (s *search) next(g *graph.Graph, rng *rand.Rand) int32 {
	for len(s.unseen) == 0 {
		if len(s.queue) == 0 {
			return rng.Int32N(int32(g.Nodes()))
		}
		s.queue, s.unseen = s.queue[1:], append(s.unseen, g.Neighbours(s.queue[0])...)
	}
	i, last := rng.IntN(len(s.unseen)), len(s.unseen)-1
	v := s.unseen[i]
	s.unseen[i], s.unseen = s.unseen[last], s.unseen[:last]
	return v
}
