package shard

import (
	"context"
	"errors"
	"fmt"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/sharded"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/progress"
)

// A pass is a strand whose steps are the stages of a network's run over the graph.
// Between stages the shards send each other the rows at the ends of their links.
type pass struct {
	Folder             string
	Config             gnn.Config
	Stages             int
	Embeddings, Logits bool    // what to store
	Nodes              []int32 // those held back, ascending, whose rows alone are stored; nil for all rows

	// Only the coordinator has these.
	network gnn.Network
	out     gnn.Output
}

const (
	embeddingsName = "embeddings"
	logitsName     = "logits"
)

func (p *pass) steps() int         { return p.Stages }
func (p *pass) weightsKey() string { return p.Folder + "/weights" }

// tablesFolder holds the tables that no stage after the given one reads.
func (p *pass) tablesFolder(stage int) string { return fmt.Sprintf("%s/until-%d", p.Folder, stage) }

func (p *pass) resultKey(name string, shard int) string {
	return fmt.Sprintf("%s/%s-%d", p.Folder, name, shard)
}

func (p *pass) do(ctx context.Context, store Store, stage int, s *loaded) error {
	var weights array[float32]
	if err := get(ctx, store, p.weightsKey(), &weights); err != nil {
		return err
	}
	var out gnn.Output
	embeddings := &stream{ctx: ctx, store: store, key: p.resultKey(embeddingsName, s.number)}
	logits := &stream{ctx: ctx, store: store, key: p.resultKey(logitsName, s.number)}
	if p.Embeddings {
		out.Embeddings = p.keepWanted(s, embeddings)
	}
	if p.Logits {
		out.Logits = p.keepWanted(s, logits)
	}
	network := gnn.Network{Config: p.Config, Classes: s.Classes, Weights: weights.values}
	shard := s.inference
	shard.Seeds = s.seedsBut(p.Nodes).Pick(s.trained[:s.Own])
	if err := networks.InferStage(ctx, network, stage, shard, exchange{ctx, store, p, s}, out, s.threads); err != nil {
		return err
	}
	return errors.Join(embeddings.flush(), logits.flush())
}

func (p *pass) keepWanted(s *loaded, w *stream) func(int, *matrix.Dense) error {
	return func(lo int, rows *matrix.Dense) error {
		for i := range rows.Rows {
			if list.Has(p.Nodes, s.nodes[lo+i]) || p.Nodes == nil {
				if err := w.add(rows.Row(i)); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

func (*pass) finish(context.Context, Store, int) error { return nil }

func (p *pass) tidy(ctx context.Context, store Store, stage int) error {
	return store.Remove(ctx, p.tablesFolder(stage))
}

// exchange is a shard's sharded.Exchange.
type exchange struct {
	ctx   context.Context
	store Store
	pass  *pass
	shard *loaded
}

// key names the rows of a table that one shard gives to another, or keeps.
func (x exchange) key(t sharded.Table, from, to int) string {
	return fmt.Sprintf("%s/%d-from-%d-to-%d", x.pass.tablesFolder(t.Until), t.ID, from, to)
}

func (x exchange) Keep(t sharded.Table, rows matrix.Rows) error {
	key, all := x.key(t, x.shard.number, x.shard.number), x.shard.trained[:x.shard.Own]
	return scatter(x.ctx, x.store, rows, func(int) string { return key }, [][]int32{all}, nil)
}

func (x exchange) Kept(t sharded.Table) (*matrix.Dense, error) {
	return matrix.Load(newStream(x.ctx, x.store, x.key(t, x.shard.number, x.shard.number), x.shard.Own, t.Cols))
}

func (x exchange) Share(t sharded.Table, rows matrix.Rows) error {
	return scatter(x.ctx, x.store, rows, func(peer int) string { return x.key(t, x.shard.number, peer) }, x.shard.sends, nil)
}

func (x exchange) Halo(t sharded.Table) matrix.Rows {
	parts, starts := make([]matrix.Rows, len(x.shard.sends)), x.shard.haloStarts
	for peer := range parts {
		parts[peer] = newStream(x.ctx, x.store, x.key(t, peer, x.shard.number), int(starts[peer+1]-starts[peer]), t.Cols)
	}
	return matrix.Above(parts...)
}

// newPass plans a network's run for the rows of some nodes, or of all if nodes is nil.
func newPass(network gnn.Network, nodes []int32, out gnn.Output) *pass {
	return &pass{Config: network.Config, Embeddings: out.Embeddings != nil, Logits: out.Logits != nil, Nodes: nodes, network: network, out: out}
}

// infer runs passes side by side, and hands on what they ask for.
func (c *Coordinator) infer(ctx context.Context, passes []*pass, progress progress.Func) (err error) {
	for _, p := range passes {
		if p.Stages, err = networks.Stages(p.network, c.task.Features, p.out); err != nil {
			return err
		}
		p.Folder = "pass-" + digest(c.cut, p, mapped.As[byte](p.network.Weights))
		if err := put(ctx, c.Store, p.weightsKey(), &array[float32]{p.network.Weights}); err != nil {
			return err
		}
	}
	err = c.run(ctx, &job{Passes: passes}, &c.Times.Inference, func(stage int, _ Round) {
		progress.Report("embedding", stage+1, passes[0].Stages)
	})
	for _, p := range passes {
		if err == nil && p.Embeddings {
			err = matrix.Scan(c.result(ctx, p, embeddingsName, p.Config.EmbeddingWidth(p.network.Classes)), p.out.Embeddings)
		}
		if err == nil && p.Logits {
			err = matrix.Scan(c.result(ctx, p, logitsName, p.network.Classes), p.out.Logits)
		}
	}
	return err
}

func (c *Coordinator) result(ctx context.Context, p *pass, name string, cols int) matrix.Rows {
	m := gathered{from: c.layout.owner}
	if p.Nodes != nil {
		m.from = list.Pick(m.from, p.Nodes)
	}
	for shard := range c.Shards {
		m.streams = append(m.streams, newStream(ctx, c.Store, p.resultKey(name, shard), 0, cols))
	}
	for _, shard := range m.from {
		m.streams[shard].rows++
	}
	return m
}
