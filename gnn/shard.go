package gnn

import (
	"context"
	"fmt"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/sharded"
	"github.com/kith/kith/matrix"
)

// shardCalls is what package sharded hands on.
type shardCalls struct{}

func init() { sharded.Calls = shardCalls{} }

// Stages is how many calls of InferStage give what out asks for. Of the features
// only the columns count.
func (shardCalls) Stages(n Network, features Features, out Output) (int, error) {
	sweeps, err := n.sweeps(features.shape(n.Classes), out)
	stages := 0
	for _, sweep := range sweeps {
		stages += sweep.last() + 1
	}
	return stages, err
}

// InferStage is one stage of Infer on one shard. Every shard must finish a stage
// before any starts the next, and together they then cut no link. It holds the
// shard's own rows, and reads the halo's a range at a time.
func (shardCalls) InferStage(ctx context.Context, n Network, stage int, shard sharded.Shard, x sharded.Exchange, out Output, threads int) error {
	features, err := Features{Sparse: shard.Sparse, Dense: shard.Dense, Seeds: shard.Seeds}.checked(shard.Links.Nodes())
	if err != nil {
		return err
	}
	sweeps, err := n.sweeps(features.shape(n.Classes), out)
	if err != nil {
		return err
	}
	first := 0
	for _, sweep := range sweeps {
		if s := stage - first; s <= sweep.last() {
			p, own := sweep.plan, shard.Links.Nodes()
			// Memory only decides how much of the halo is read at once.
			opts := Options{Threads: threads, Memory: int64(3 * own * p.widestSpread())}
			f := shardInference{
				inference: newInference(ctx, p, n.Weights, shardSpreader(shard, p, threads), n.input(features, own, sweep), opts),
				exchange:  x, own: own, first: first, last: sweep.last(),
			}
			return f.runStage(s, sweep.out)
		}
		first += sweep.last() + 1
	}
	return fmt.Errorf("the network has no stage %d", stage)
}

func shardSpreader(s sharded.Shard, p *plan, threads int) *spreader {
	unit := float32(min(1/s.MeanWeight, 1e38))
	return spreaderOf(s.Links, p, unit, len(s.Strengths), func(v int32) float64 { return s.Strengths[v] }, threads)
}

// shardInference is an inference whose tables come from an Exchange.
type shardInference struct {
	*inference
	exchange    sharded.Exchange
	own         int
	first, last int // the plan's first stage among all the stages, and its own last
}

func (f shardInference) runStage(s int, out Output) error {
	stage, head := f.plan.stages[s], f.plan.stages[s][0]
	if err := f.fetch(s); err != nil {
		return err
	}
	spread, err := f.spreadWithHalo(head)
	for lo := 0; lo < f.own && err == nil; lo += f.chunkRows {
		hi := min(lo+f.chunkRows, f.own)
		err = f.runChunk(stage, spread.Slice(lo, hi), lo, hi, out)
	}
	for _, t := range stage {
		if err == nil && s < f.last && t.lastRead() > s {
			err = f.handOn(t)
		}
	}
	return err
}

func (f shardInference) name(t *tensor) sharded.Table {
	name := sharded.Table{ID: t.id, Until: f.first + min(t.lastRead(), f.last), Cols: t.stride}
	if t == f.plan.dense {
		name.Cols = t.width
	}
	return name
}

// fetch readies the own rows of the tables that a stage reads and writes.
func (f shardInference) fetch(stage int) error {
	for _, t := range f.plan.tensors {
		var rows *matrix.Dense
		switch {
		case t == f.plan.dense:
			continue
		case t.stage == stage && t.lastRead() > stage:
			rows = matrix.NewDense(f.own, t.stride)
		case t.stage < stage && stage <= t.lastRead():
			var err error
			if rows, err = f.exchange.Kept(f.name(t)); err != nil {
				return err
			}
		default:
			continue
		}
		f.tables.of[t.id].mat = kernel.Mat{Data: rows.Data, Rows: f.own, Cols: t.width, Stride: t.stride}
	}
	return nil
}

func (f shardInference) ownRows(t *tensor) matrix.Rows {
	if t == f.plan.dense {
		return f.features.Dense
	}
	return &matrix.Dense{Rows: f.own, Cols: t.stride, Data: f.tables.of[t.id].mat.Data}
}

func (f shardInference) spreadWithHalo(t *tensor) (kernel.Mat, error) {
	if t.source == nil {
		return kernel.Mat{}, nil
	}
	withHalo := func(t *tensor) matrix.Rows { return matrix.Above(f.ownRows(t), f.exchange.Halo(f.name(t))) }
	if t.scores != nil {
		scores, err := matrix.Load(withHalo(t.scores))
		if err != nil {
			return kernel.Mat{}, err
		}
		f.tables.of[t.scores.id].mat = kernel.Mat{Data: scores.Data, Rows: scores.Rows, Cols: t.scores.width, Stride: scores.Cols}
	}
	source := &f.tables.of[t.source.id]
	defer func(own table) { *source = own }(*source)
	*source = table{rows: withHalo(t.source)}
	return f.spread(t, 0, f.own)
}

// handOn gives a finished tensor to the stages that read it.
func (f shardInference) handOn(t *tensor) error {
	if t != f.plan.dense {
		if err := f.exchange.Keep(f.name(t), f.ownRows(t)); err != nil {
			return err
		}
	}
	if next := f.plan.stages[t.stage+1][0]; next.source == t || next.scores == t {
		return f.exchange.Share(f.name(t), f.ownRows(t))
	}
	return nil
}
