package gnn

import (
	"context"
	"slices"

	"github.com/kith/kith/cover"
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

// NewTrainer starts a trainer for one shard of a graph. The seeds are of the shard's own
// nodes. Any further nodes in data are borrowed, and have no loss: their own shards see to that.
func (shardCalls) NewTrainer(data *Data, seeds *cover.Cover, config Config, opts Options) (*Trainer, error) {
	own, padded := seeds.Nodes(), *seeds
	padded.Offsets = slices.Concat(seeds.Offsets, slices.Repeat(seeds.Offsets[own:], data.graph.Nodes()-own))
	t, err := NewTrainer(data, &padded, config, opts)
	if err != nil {
		return nil, err
	}
	t.learner.loss.own = own
	t.learner.optimiser.onlyAdam = true // the shards' states are merged by its moments
	return t, nil
}

// Step stands in for Epoch in a shard's trainer, which keeps pace with others. It
// trains on the next batch, with correction added to the gradient that moves the
// weights. An epoch ends after perEpoch steps, however many batches the shard has.
func (shardCalls) Step(ctx context.Context, t *Trainer, perEpoch int, correction []float32) (loss float64, err error) {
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
