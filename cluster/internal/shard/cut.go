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
		s.Own, s.nodes, s.part = len(nodes), nodes, list.Pick(c.layout.part, nodes)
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

// putContents adds a shard's seeds, and the features that are stored with it.
func (c *Coordinator) putContents(ctx context.Context, s *contents, shard int, hash io.Writer) error {
	s.seeds = c.task.Seeds.Pick(s.nodes)
	s.seeds.Names = make([]string, s.Classes)
	if m := c.task.Features.Dense; m != nil {
		rows, err := matrix.Pick(m, s.nodes[s.Own:])
		if err != nil {
			return err
		}
		s.borrowed = rows.Data
	}
	if m := c.task.Features.Sparse; m != nil {
		rows, err := scratch.Pick(m, s.nodes)
		if err != nil {
			return err
		}
		defer scratch.FreeSparse(rows)
		s.sparse, s.SparseCols = *rows, m.Cols
	}
	own := sha256.New()
	err := c.Store.Put(ctx, contentsKey(shard), func(w io.Writer) error {
		own.Reset() // the store may try again
		return modelfile.WriteObject(io.MultiWriter(w, own), s)
	})
	_, _ = hash.Write(own.Sum(nil))
	return err
}

// A shard borrows up to so many nodes to train on: those of its halo with the most
// links to it, and then the nearest beyond. A large one so keeps its hubs, and a small
// one loses nothing to the cut. The halo alone costs a GCN 2 points on squirrel in 16 shards.
const mostBorrowed = 4096

// number lists the shard's own nodes, its halo shard by shard, and any that it borrows
// beyond that, and chooses those that it trains on. It counts and marks them in links.
func (c *Coordinator) number(s *contents, shard int, links []int32) (numbered []int32) {
	g, owner, own := c.task.Graph, c.layout.owner, int32(s.Own)
	halo := make([][]int32, c.Shards)
	for _, v := range s.nodes {
		for _, u := range g.Neighbours(v) {
			if links[u]++; links[u] == 1 && int(owner[u]) != shard {
				halo[owner[u]] = append(halo[owner[u]], u)
			}
		}
	}
	numbered, s.haloStarts = slices.Clone(s.nodes), []int32{own}
	for _, nodes := range halo {
		slices.Sort(nodes)
		numbered = append(numbered, nodes...)
		s.haloStarts = append(s.haloStarts, int32(len(numbered)))
	}
	s.trained = list.Indices[int32](s.Own)
	most := min(mostBorrowed, pieceFloats/max(1, s.DenseCols))
	for _, i := range list.First(list.Ranked(list.Pick(links, numbered[own:])), most) {
		s.trained = append(s.trained, own+i)
	}
	slices.Sort(s.trained[own:])
	for i := s.Own; i < len(numbered) && len(numbered) < s.Own+most; i++ {
		for _, u := range g.Neighbours(numbered[i]) {
			if links[u] == 0 && int(owner[u]) != shard && len(numbered) < s.Own+most {
				links[u], s.trained, numbered = 1, append(s.trained, int32(len(numbered))), append(numbered, u)
			}
		}
	}
	return numbered
}

// link gives a shard all the links of its own nodes, and those among the ones that it borrows.
// place is scratch with a zero for each node.
func (c *Coordinator) link(s *contents, shard int, place []int32) {
	g, own, numbered := c.task.Graph, int32(s.Own), c.number(s, shard, place)
	s.strengths = make([]float64, len(numbered))
	for i, v := range numbered {
		place[v], s.strengths[i] = int32(i), g.Strength(v)
	}
	var links graph.Builder
	for _, near := range s.trained {
		for at := g.Offsets[numbered[near]]; at < g.Offsets[numbered[near]+1]; at++ {
			switch far := place[g.Targets[at]]; {
			case far <= near || near >= own && !list.Has(s.trained[own:], far):
			case g.Weights == nil:
				links.Add(near, far)
			default:
				links.AddWeighted(near, far, g.Weights[at])
			}
		}
	}
	built, _ := links.Build(len(numbered), c.Threads)
	s.nodes, s.links, s.strengths = list.Pick(numbered, s.trained), *built, s.strengths[:s.haloStarts[c.Shards]]
	for _, v := range s.trained[own:] { // it joins a neighbour's part
		s.part = append(s.part, s.part[built.Neighbours(v)[0]])
	}
	for _, v := range numbered {
		place[v] = 0
	}
}
