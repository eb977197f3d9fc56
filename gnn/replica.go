package gnn

import (
	"context"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/parallel"
)

// FirstState is where a Trainer with the given Options.Seed starts, without
// Beliefs. Of the features only the columns count.
func (shardCalls) FirstState(config Config, features Features, classes int, seed uint64) (*State, error) {
	plan, err := checkedPlan(config, features.shape(classes))
	if err != nil {
		return nil, err
	}
	return plan.firstState(seed), nil
}

// Step stands in for Epoch in a trainer that has one shard of a graph, and keeps
// pace with others. It trains on the next batch, with correction added to the
// gradient that moves the weights. An epoch ends after perEpoch steps, however
// many batches the shard has.
func (shardCalls) Step(ctx context.Context, t *Trainer, perEpoch int, correction []float32) (loss float64, err error) {
	t.learner.optimiser.onlyAdam = true // the shards' states are merged by its moments
	s, c := t.state, &t.config
	step, batches := s.Steps, int64(parallel.Blocks(len(t.parts), c.Batch))
	t.deal(step / batches)
	first := int(step%batches) * c.Batch
	kernel.AddScaled(s.Mean, (1-kernel.MeanDecay)/kernel.MeanDecay, correction)
	if loss, err = t.step(ctx, t.parts[first:min(first+c.Batch, len(t.parts))]); err != nil {
		return 0, err
	}
	if s.Steps == step { // the batch has no seed, and so no gradient
		s.Steps++
		kernel.NewAdamStep(s.Steps, c.rate(s.Epochs), c.Decay).Apply(s.Weights, s.Mean, s.Square, make([]float32, len(s.Weights)))
	}
	s.Epochs = s.Steps / int64(perEpoch)
	return loss, nil
}
