package shard

import (
	"context"
	"crypto/sha256"
	"io"
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/modelfile"
	"github.com/kith/kith/matrix"
)

// putShards stores the shards one at a time, and gives a digest of all that they hold.
func (c *Coordinator) putShards(ctx context.Context) (string, error) {
	g, hash := c.task.Graph, sha256.New()
	common, place := contents{Classes: len(c.task.Seeds.Names), MeanWeight: g.MeanWeight()}, make([]int32, g.Nodes())
	dense := c.task.Features.Dense
	if dense != nil {
		_, common.DenseCols = dense.Shape()
	}
	for shard, nodes := range c.layout.members {
		c.Progress.Report("storing shards", shard, c.Shards)
		s := common
		s.nodes, s.part, s.seeds = nodes, list.Pick(c.layout.part, nodes), c.task.Seeds.Pick(nodes)
		s.seeds.Names = make([]string, s.Classes)
		c.link(&s, shard, place)
		if err := c.putContents(ctx, &s, shard, hash); err != nil {
			return "", err
		}
	}
	if dense != nil {
		err := scatter(ctx, c.Store, dense, denseKey, c.layout.members, func(first int, block *matrix.Dense) {
			c.Progress.Report("storing features", first, g.Nodes())
			hash.Write(mapped.As[byte](block.Data))
		})
		if err != nil {
			return "", err
		}
	}
	return digest(hash.Sum(nil)), nil
}

// putContents adds a shard's sparse features, which may be on disk, for as long as they are needed.
func (c *Coordinator) putContents(ctx context.Context, s *contents, shard int, hash io.Writer) error {
	if m := c.task.Features.Sparse; m != nil {
		rows, err := scratch.Pick(m, s.nodes)
		if err != nil {
			return err
		}
		defer scratch.FreeSparse(rows)
		s.sparse, s.SparseCols = *rows, m.Cols
	}
	if err := modelfile.WriteObject(hash, s); err != nil {
		return err
	}
	return put(ctx, c.Store, contentsKey(shard), s)
}

// link numbers the shard's own nodes and then its halo, shard by shard, and gives
// it all the links of its own by those numbers. place is scratch with a zero for each node.
func (c *Coordinator) link(s *contents, shard int, place []int32) {
	g, owner := c.task.Graph, c.layout.owner
	halo := make([][]int32, len(c.layout.members))
	for _, v := range s.nodes {
		for _, u := range g.Neighbours(v) {
			if peer := owner[u]; int(peer) != shard && place[u] == 0 {
				place[u], halo[peer] = 1, append(halo[peer], u)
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
		place[v], s.strengths[i] = int32(i), g.Strength(v)
	}
	var links graph.Builder
	for i, v := range s.nodes {
		for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
			if near, far := int32(i), place[g.Targets[at]]; near < far && g.Weights == nil {
				links.Add(near, far)
			} else if near < far {
				links.AddWeighted(near, far, g.Weights[at])
			}
		}
	}
	built, _ := links.Build(len(numbered), c.Threads)
	s.links = *built
	for _, v := range numbered {
		place[v] = 0
	}
}
