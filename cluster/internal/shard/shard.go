// Package shard divides the networks' work in a fit among machines that share
// only a Store. A Coordinator cuts the task into shards and plans jobs of steps,
// which Workers do on their shards. Which worker has which, and what happens
// when one of them fails, is left to package cluster.
//
// Every step reads only what earlier steps stored and is deterministic, so it can
// be repeated anywhere, and the result does not depend on who did it.
package shard

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/modelfile"
	"github.com/kith/kith/internal/sharded"
	"github.com/kith/kith/matrix"
)

// contents is a shard as it is stored, but for the dense features of its own nodes.
type contents struct {
	Own, Classes, SparseCols, DenseCols int
	MeanWeight                          float64

	// These are of the nodes that it trains on: its own, and then those that it borrows.
	nodes    []int32 // as the whole graph numbers them; its own ascend
	trained  []int32 // as links numbers them
	part     []int32
	seeds    *cover.Cover // with empty names
	sparse   matrix.Sparse
	borrowed []float32 // the dense features of the latter

	// The halo's nodes come after its own; see sharded.Shard.
	links      graph.Graph
	strengths  []float64
	haloStarts []int32 // where each shard's nodes start, and then the end
}

func (c *contents) Bind(b *modelfile.Binder) {
	for name, values := range map[string]*[]int32{"nodes": &c.nodes, "trained": &c.trained, "part": &c.part, "halo": &c.haloStarts} {
		modelfile.Bind(b, name, values)
	}
	modelfile.Bind(b, "strengths", &c.strengths)
	modelfile.Bind(b, "borrowed", &c.borrowed)
	modelfile.BindGraph(b, "links", &c.links)
	modelfile.BindCover(b, "seeds", &c.seeds)
	modelfile.BindSparse(b, "sparse", &c.sparse, c.SparseCols)
}

func contentsKey(shard int) string { return fmt.Sprintf("shards/%d/contents", shard) }
func denseKey(shard int) string    { return fmt.Sprintf("shards/%d/dense", shard) }

// loaded is a shard that a worker holds.
type loaded struct {
	contents
	number    int
	threads   int
	replicas  map[*lesson]replica
	size      gnn.Size
	training  *gnn.Data
	inference sharded.Shard
	sends     [][]int32 // by shard: the own nodes that are in its halo
	space     *scratch.Space
	byPart    *scratch.File // the dense features, in the order of training
}

// load keeps on disk the dense features, and whatever else is large beside the given
// memory, which may be 0 for any.
func load(ctx context.Context, store Store, number, threads int, memory int64) (*loaded, error) {
	s := &loaded{number: number, threads: threads, replicas: map[*lesson]replica{}, space: scratch.NewSpace("", memory), byPart: scratch.New("")}
	if err := s.prepare(ctx, store); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *loaded) prepare(ctx context.Context, store Store) (err error) {
	if err := getInto(ctx, store, contentsKey(s.number), &s.contents, s.space); err != nil {
		return err
	}
	own, links := s.Own, &s.links
	for peer, end := range s.haloStarts[1:] {
		linked := links.Targets[links.Offsets[s.haloStarts[peer]]:links.Offsets[end]]
		linked = slices.Compact(slices.Sorted(slices.Values(linked)))
		s.sends = append(s.sends, slices.DeleteFunc(linked, func(v int32) bool { return int(v) >= own }))
	}
	trained := links.Induced(s.trained)
	s.size = gnn.Size{
		Nodes: len(s.part), Links: trained.Links(), Parts: int(slices.Max(s.part)) + 1, Classes: s.Classes,
		SparseCols: s.SparseCols, SparseEntries: len(s.sparse.Indices), DenseCols: s.DenseCols, Threads: s.threads,
		SparseOnDisk: scratch.SpaceOf(s.sparse.Indices) != nil,
	}
	s.inference = sharded.Shard{
		Links:     &graph.Graph{Offsets: links.Offsets[:own+1], Targets: links.Targets, Weights: links.Weights},
		Strengths: s.strengths, MeanWeight: s.MeanWeight,
	}
	var features gnn.Features
	if m := &s.sparse; s.SparseCols > 0 {
		end := m.Offsets[own]
		features.Sparse, s.inference.Sparse = m, &matrix.Sparse{Cols: m.Cols, Offsets: m.Offsets[:own+1], Indices: m.Indices[:end], Values: m.Values[:end]}
	}
	if s.DenseCols > 0 {
		onDisk := scratch.NewMatrix("", own, s.DenseCols)
		s.inference.Dense, features.Dense = onDisk, matrix.Above(onDisk, &matrix.Dense{Rows: len(s.part) - own, Cols: s.DenseCols, Data: s.borrowed})
		if err := matrix.Scan(newStream(ctx, store, denseKey(s.number), own, s.DenseCols), onDisk.WriteRows); err != nil {
			return err
		}
	}
	s.training, err = gnn.Prepare(ctx, trained, features, s.part, gnn.Options{Threads: s.threads, Scratch: s.byPart})
	return err
}

// seedsBut leaves out some nodes of the whole graph, which are in ascending order.
func (s *loaded) seedsBut(held []int32) *cover.Cover {
	return s.seeds.Filter(func(v int32) bool { return !list.Has(held, s.nodes[v]) })
}

func (s *loaded) close() {
	_ = errors.Join(matrix.Close(s.inference.Dense), s.byPart.Close(), s.space.Close()) // they are scratch
}

// bytes is about how much memory s takes between steps, but for its replicas.
func (s *loaded) bytes() int64 {
	const perNode, perEntry = 72, 8
	entries := 4*s.size.Links + len(s.links.Targets)
	if !s.size.SparseOnDisk {
		entries += 2 * len(s.sparse.Indices)
	}
	return int64(len(s.part))*perNode + 4*int64(len(s.borrowed)) + perEntry*int64(entries+len(s.strengths))
}

func (s *loaded) replicaBytes() (total int64) {
	for l := range s.replicas {
		total += l.Config.TrainingBytes(s.size)
	}
	return total
}
