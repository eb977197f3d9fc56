package shard

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/parallel"
	"github.com/kith/kith/matrix"
)

// Inference makes a Job's steps the stages of a network's run over the graph.
// Between stages the shards send each other the rows at the ends of their links.
type Inference struct {
	Config             gnn.Config
	Embeddings, Logits bool // what to store
	Some               bool // store them for the job's nodes only
}

const (
	embeddingsName = "embeddings"
	logitsName     = "logits"
)

func (j Job) weightsKey() string { return j.Folder + "/weights" }

// tablesFolder holds the tables that no stage after the given one reads.
func (j Job) tablesFolder(stage int) string { return fmt.Sprintf("%s/until-%d", j.Folder, stage) }

func (j Job) resultFolder(name string, shard int) string {
	return fmt.Sprintf("%s/%s-%d", j.Folder, name, shard)
}

func (j Job) infer(ctx context.Context, store Store, stage int, s *loaded, threads int) error {
	var weights array[float32]
	if err := get(ctx, store, j.weightsKey(), &weights); err != nil {
		return err
	}
	var wanted array[int32]
	if j.Inference.Some {
		if err := get(ctx, store, j.nodesKey(), &wanted); err != nil {
			return err
		}
	}
	keep := func(w *rowWriter) func(int, *matrix.Dense) error {
		return func(lo int, rows *matrix.Dense) error {
			for i := range rows.Rows {
				if _, isWanted := slices.BinarySearch(wanted.values, s.nodes[s.own[lo+i]]); isWanted || !j.Inference.Some {
					if err := w.add(rows.Row(i)); err != nil {
						return err
					}
				}
			}
			return nil
		}
	}
	var out gnn.Output
	embeddings := newRowWriter(ctx, store, j.resultFolder(embeddingsName, s.number))
	logits := newRowWriter(ctx, store, j.resultFolder(logitsName, s.number))
	if j.Inference.Embeddings {
		out.Embeddings = keep(embeddings)
	}
	if j.Inference.Logits {
		out.Logits = keep(logits)
	}
	network := gnn.Network{Config: j.Inference.Config, Classes: s.Classes, Weights: weights.values}
	if err := network.InferStage(ctx, stage, s.inference, exchange{ctx, store, j, s}, out, threads); err != nil {
		return err
	}
	return errors.Join(embeddings.flush(), logits.flush())
}

// exchange is a shard's gnn.Exchange.
type exchange struct {
	ctx   context.Context
	store Store
	job   Job
	shard *loaded
}

// folder holds the rows of a table that one shard gives to another, or keeps.
func (x exchange) folder(t gnn.Table, from, to int) string {
	return fmt.Sprintf("%s/%d-from-%d-to-%d", x.job.tablesFolder(t.Until), t.ID, from, to)
}

func (x exchange) Keep(t gnn.Table, rows matrix.Rows) error {
	return putRows(x.ctx, x.store, x.folder(t, x.shard.number, x.shard.number), rows)
}

func (x exchange) Kept(t gnn.Table) (*matrix.Dense, error) {
	return matrix.Load(newRowReader(x.ctx, x.store, x.folder(t, x.shard.number, x.shard.number), len(x.shard.own), t.Cols))
}

func (x exchange) Share(t gnn.Table, rows matrix.Rows) error {
	return parallel.Try(x.ctx, transfers, x.job.Shards, 1, func(_, peer, _ int) error {
		return putRows(x.ctx, x.store, x.folder(t, x.shard.number, peer), picked{rows, x.shard.sends[peer]})
	})
}

func (x exchange) Halo(t gnn.Table) matrix.Rows {
	parts, starts := make([]matrix.Rows, x.job.Shards), x.shard.haloStarts
	for peer := range parts {
		parts[peer] = newRowReader(x.ctx, x.store, x.folder(t, peer, x.shard.number), int(starts[peer+1]-starts[peer]), t.Cols)
	}
	return matrix.Above(parts...)
}

// merged is a result that the shards stored, as one matrix to be read once from
// top to bottom. owner has the shard of each row.
type merged struct {
	owner  []int32
	shards []*rowReader
	next   []int // by shard
}

func (j Job) result(ctx context.Context, store Store, name string, owner []int32, cols int) *merged {
	m := &merged{owner: owner, next: make([]int, j.Shards)}
	for shard := range j.Shards {
		m.shards = append(m.shards, newRowReader(ctx, store, j.resultFolder(name, shard), 0, cols))
	}
	for _, shard := range owner {
		m.shards[shard].rows++
	}
	return m
}

func (m *merged) Shape() (rows, cols int) { return len(m.owner), m.shards[0].cols }

func (m *merged) ReadRows(dst []float32, lo, hi int) error {
	_, cols := m.Shape()
	for i, shard := range m.owner[lo:hi] {
		if err := m.shards[shard].ReadRows(dst[i*cols:], m.next[shard], m.next[shard]+1); err != nil {
			return err
		}
		m.next[shard]++
	}
	return nil
}
