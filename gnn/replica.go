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

// Turner is nil unless a network has weights that take Muon's steps, which do not
// add up over shards. Given the merged Mean after one step from s, it moves those
// weights of s as one machine would, and clears the shards' own move of them.
func (shardCalls) Turner(config Config, features Features, classes int) (func(s *State, mean, move []float32), error) {
	plan, err := checkedPlan(config, features.shape(classes))
	if err != nil {
		return nil, err
	}
	turned := slices.DeleteFunc(plan.params, func(w *param) bool { return !w.orthogonal })
	if len(turned) == 0 {
		return nil, nil
	}
	return func(s *State, mean, move []float32) {
		var o orthogonaliser
		for _, w := range turned {
			gradient := o.start(w.rows).Data
			kernel.Scale(gradient, 1/(1-kernel.MeanDecay), w.in(mean).Data)
			kernel.AddScaled(gradient, -kernel.MeanDecay/(1-kernel.MeanDecay), w.in(s.Mean).Data)
			o.step(w.in(s.Weights), w.in(s.Mean), float32(config.rate(s.Epochs)))
			clear(w.in(move).Data)
		}
	}, nil
}

// NewTrainer starts a trainer for one shard of a graph, whose own nodes come first. The rest
// are borrowed: their labels may be hints, but their loss is left to their own shards.
func (shardCalls) NewTrainer(data *Data, seeds *cover.Cover, own int, config Config, opts Options) (*Trainer, error) {
	t, err := NewTrainer(data, seeds.Filter(func(v int32) bool { return int(v) < own }), config, opts)
	if err != nil {
		return nil, err
	}
	t.learner.loss.own, t.learner.seeds = own, seeds.Pick(data.order)
	t.learner.optimiser.onlyAdam = true // the shards' states are merged by its moments; see Turner
	return t, nil
}

// Step stands in for Epoch in a shard's trainer, which keeps pace with others. It trains
// on the next batch. An epoch ends after perEpoch steps, however many batches the shard has.
func (shardCalls) Step(ctx context.Context, t *Trainer, perEpoch int) (loss float64, err error) {
	s, c := t.state, &t.config
	step, batches := s.Steps, int64(parallel.Blocks(len(t.parts), c.Batch))
	t.deal(step / batches)
	first := int(step%batches) * c.Batch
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
