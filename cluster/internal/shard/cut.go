package shard

import (
	"context"
	"math"
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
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

// link numbers the shard's own nodes and then its halo, shard by shard, and lists
// all the links of its own by those numbers.
func (c *cutter) link(s *contents, shard int) {
	g, l, own := c.Graph, c.layout, c.layout.members[shard]
	halo := make([][]int32, len(l.members))
	s.links.Offsets = make([]int64, len(own)+1)
	for i, v := range own {
		s.links.Offsets[i+1] = s.links.Offsets[i] + int64(g.Degree(v))
		for _, u := range g.Neighbours(v) {
			if peer := l.owner[u]; int(peer) != shard && c.place[u] == 0 {
				c.place[u], halo[peer] = 1, append(halo[peer], u)
			}
		}
	}
	numbered := slices.Clone(own)
	s.haloStarts = []int32{0}
	for _, nodes := range halo {
		slices.Sort(nodes)
		numbered = append(numbered, nodes...)
		s.haloStarts = append(s.haloStarts, int32(len(numbered)-len(own)))
	}
	s.strengths = make([]float64, len(numbered))
	for i, v := range numbered {
		c.place[v], s.strengths[i] = int32(i), g.Strength(v)
	}
	c.renumber(&s.links, own)
	for _, v := range numbered {
		c.place[v] = 0
	}
}

// renumber fills links, which has its offsets, with those of nodes by c.place.
func (c *cutter) renumber(links *graph.Graph, nodes []int32) {
	g := c.Graph
	links.Targets = make([]int32, links.Offsets[len(nodes)])
	if g.Weights != nil {
		links.Weights = make([]float32, len(links.Targets))
	}
	parallel.For(c.threads, len(nodes), 4096, func(_, lo, hi int) {
		var row []uint64 // the far end, and then the weight
		for i := lo; i < hi; i++ {
			row = row[:0]
			for at := g.Offsets[nodes[i]]; at < g.Offsets[nodes[i]+1]; at++ {
				row = append(row, uint64(c.place[g.Targets[at]])<<32|uint64(math.Float32bits(g.Weight(at))))
			}
			slices.Sort(row)
			for j, link := range row {
				at := links.Offsets[i] + int64(j)
				if links.Targets[at] = int32(link >> 32); links.Weights != nil {
					links.Weights[at] = math.Float32frombits(uint32(link))
				}
			}
		}
	})
}
