package gnn

import (
	"context"
	"math/rand/v2"

	"github.com/kith/kith/internal/kernel"
	"github.com/kith/kith/internal/parallel"
)

// FirstState is where a Trainer with the given Options.Seed starts, without
// Beliefs. Of the features only the columns count.
func FirstState(config Config, features Features, classes int, seed uint64) (*State, error) {
	plan, err := checkedPlan(config, features.shape(classes))
	if err != nil {
		return nil, err
	}
	return plan.sharedStart(seed), nil
}

// Step stands in for Epoch in a trainer that has one shard of a graph, and keeps
// pace with others. It trains on the next batch, with correction added to the
// gradient that moves the weights. An epoch ends after perEpoch steps, however
// many batches the shard has.
func (t *Trainer) Step(ctx context.Context, perEpoch int, correction []float32) (loss float64, err error) {
	s, c := t.state, &t.config
	step, batches := s.Steps, int64(parallel.Blocks(len(t.parts), c.Batch))
	t.dealShard(step / batches)
	first := int(step%batches) * c.Batch
	kernel.AddScaled(s.Mean, 0.1/0.9, correction)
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
func (t *Trainer) dealShard(epoch int64) {
	copy(t.parts, t.data.all)
	if t.config.Batch < len(t.parts) {
		key := mix(mix(t.seed, epochStream), int(epoch))
		for i := range t.parts {
			j := below(mix(key, i), i+1)
			t.parts[i], t.parts[j] = t.parts[j], t.parts[i]
		}
	}
}
func (p *plan) sharedStart(seed uint64) *State {
	return &State{Weights: p.initialWeights(rand.New(rand.NewPCG(mix(seed, weightStream), 0))), Mean: make([]float32, p.weights), Square: make([]float32, p.weights)}
}
