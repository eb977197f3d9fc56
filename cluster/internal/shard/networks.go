package shard

import (
	"context"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/sharded"
)

// networks trains and runs a network a shard at a time.
var networks = sharded.Calls.(interface {
	FirstState(config gnn.Config, features gnn.Features, classes int, seed uint64) (*gnn.State, error)
	Turner(config gnn.Config, features gnn.Features, classes int) (func(s *gnn.State, mean, move []float32), error)
	NewTrainer(data *gnn.Data, seeds *cover.Cover, own int, config gnn.Config, opts gnn.Options) (*gnn.Trainer, error)
	Step(ctx context.Context, t *gnn.Trainer, perEpoch int) (loss float64, err error)
	Stages(n gnn.Network, features gnn.Features, out gnn.Output) (int, error)
	InferStage(ctx context.Context, n gnn.Network, stage int, shard sharded.Shard, x sharded.Exchange, out gnn.Output, threads int) error
})
