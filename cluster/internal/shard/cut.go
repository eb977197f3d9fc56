package shard

import (
	"context"
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/learn"
)

// A cutter makes the contents of shards, one at a time.
type cutter struct {
	*learn.Task
	layout     *layout
	threads    int
	meanWeight float64
	place      []int32 // scratch with a zero for each node
}

func newCutter(task *learn.Task, l *layout, threads int) *cutter {
	return &cutter{Task: task, layout: l, threads: threads, meanWeight: task.Graph.MeanWeight(), place: make([]int32, task.Graph.Nodes())}
}

// put stores a shard but for its dense features.
func (c *cutter) put(ctx context.Context, store Store, shard int) error {
	nodes := c.layout.members[shard]
	s := &contents{
		Nodes: c.Graph.Nodes(), Classes: len(c.Seeds.Names), MeanWeight: c.meanWeight,
		nodes: nodes, part: list.Pick(c.layout.part, nodes), seeds: c.Seeds.Pick(nodes),
	}
	s.seeds.Names = make([]string, s.Classes)
	c.link(s, shard)
	if m := c.Features.Dense; m != nil {
		_, s.DenseCols = m.Shape()
	}
	if m := c.Features.Sparse; m != nil {
		rows, err := scratch.Pick(m, nodes)
		if err != nil {
			return err
		}
		defer scratch.FreeSparse(rows)
		s.sparse, s.SparseCols = *rows, m.Cols
	}
	return put(ctx, store, contentsKey(shard), s)
}

// link numbers the shard's own nodes and then its halo, shard by shard, and gives
// it all the links of its own by those numbers.
func (c *cutter) link(s *contents, shard int) {
	g, owner := c.Graph, c.layout.owner
	halo := make([][]int32, len(c.layout.members))
	for _, v := range s.nodes {
		for _, u := range g.Neighbours(v) {
			if peer := owner[u]; int(peer) != shard && c.place[u] == 0 {
				c.place[u], halo[peer] = 1, append(halo[peer], u)
			}
		}
	}
	numbered := slices.Clone(s.nodes)
	s.haloStarts = []int32{int32(len(numbered))}
	for _, nodes := range halo {
		slices.Sort(nodes)
		numbered = append(numbered, nodes...)
		s.haloStarts = append(s.haloStarts, int32(len(numbered)))
	}
	s.strengths = make([]float64, len(numbered))
	for i, v := range numbered {
		c.place[v], s.strengths[i] = int32(i), g.Strength(v)
	}
	var links graph.Builder
	for i, v := range s.nodes {
		for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
			if near, far := int32(i), c.place[g.Targets[at]]; near < far && g.Weights == nil {
				links.Add(near, far)
			} else if near < far {
				links.AddWeighted(near, far, g.Weights[at])
			}
		}
	}
	built, _ := links.Build(len(numbered), c.threads)
	s.links = *built
	for _, v := range numbered {
		c.place[v] = 0
	}
}
