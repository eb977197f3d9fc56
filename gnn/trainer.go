package gnn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/kith/kith/cover"
)

// Trainer trains one network. It is not safe for concurrent use, and needs no
// closing.
type Trainer struct {
	data    *Data
	config  Config
	seed    uint64
	state   *State
	learner *learner

	batch    *batch
	isTarget []bool  // marks the seeds; nil when all nodes have a loss
	parts    []int32 // in this epoch's order
	whole    bool    // batch holds the whole graph, and will do for every step
}

// Epoch is a point on a training curve.
type Epoch struct {
	Loss float64 `json:"loss"` // as [Trainer.Epoch] returns it
	// Accuracy is on nodes that were not learned from, and nil where it was not measured.
	Accuracy *float64 `json:"accuracy,omitempty"`
}

// NewTrainer starts a network that learns the communities of seeds. A seed in
// several communities counts for each, by the strength of its membership.
func NewTrainer(data *Data, seeds *cover.Cover, config Config, opts Options) (*Trainer, error) {
	nodes := data.graph.Nodes()
	if seeds == nil || len(seeds.Communities) == 0 {
		return nil, errors.New("training needs at least one seed")
	}
	if seeds.Nodes() != nodes {
		return nil, fmt.Errorf("the seeds are of a graph of %d nodes, not %d", seeds.Nodes(), nodes)
	}
	shape := data.shape
	shape.classes = len(seeds.Names)
	plan, err := checkedPlan(config, shape)
	if err != nil {
		return nil, err
	}
	t := &Trainer{data: data, config: config, seed: opts.Seed, parts: slices.Clone(data.all)}
	t.state = plan.firstState(opts.Seed)
	if config.Consistency > 0 {
		t.state.Beliefs = make([]float32, nodes*len(seeds.Names))
	} else {
		t.isTarget = data.marks(seeds.Assigned())
	}
	crew := newCrew(opts.Threads)
	t.batch = newBatch(data, plan, crew)
	seeds = seeds.Pick(data.order)
	t.learner = newLearner(newPass(plan, crew, t.state.Weights, seeds), newLoss(data, seeds, t.state.Beliefs), t.state)
	return t, nil
}

// Epoch deals the parts into batches afresh, takes a step on each batch that has
// something to learn from, and returns the mean loss. After an error the state
// is partway through the epoch.
func (t *Trainer) Epoch(ctx context.Context) (loss float64, err error) {
	t.deal(t.state.Epochs)
	for parts := range slices.Chunk(t.parts, t.config.Batch) {
		stepLoss, err := t.step(ctx, parts)
		if err != nil {
			return 0, err
		}
		loss += stepLoss * float64(len(parts)) / float64(len(t.parts))
	}
	t.state.Epochs++
	return loss, nil
}

// deal puts the parts in the order of an epoch.
func (t *Trainer) deal(epoch int64) {
	copy(t.parts, t.data.all)
	if t.config.Batch >= len(t.parts) {
		return
	}
	key := mix(mix(t.seed, epochStream), int(epoch))
	for i := range t.parts {
		j := below(mix(key, i), i+1)
		t.parts[i], t.parts[j] = t.parts[j], t.parts[i]
	}
}

func (t *Trainer) step(ctx context.Context, parts []int32) (float64, error) {
	c, l, b := &t.config, t.learner, t.batch
	key := mix(mix(t.seed, stepStream), int(t.state.Steps))
	if !t.whole {
		sample := 0
		if c.Model == SAGE {
			sample = c.Neighbours
		}
		if err := b.build(parts, t.isTarget, sample, mix(key, sampleStream)); err != nil {
			return 0, err
		}
		if len(b.nodes) > 0 {
			l.turnLinks(b)
		}
		t.whole = len(parts) == len(t.parts) && sample == 0
	}
	ramp := min(1, 2*float64(t.state.Epochs)/float64(c.Epochs))
	noise := newNoise(c, key)
	if !l.loss.start(b, ramp*c.Consistency, noise.veil) {
		return 0, ctx.Err()
	}
	if err := l.forward(ctx, b, noise); err != nil {
		return 0, err
	}
	if err := l.backward(); err != nil {
		return 0, err
	}
	loss := l.loss.value()
	if math.IsNaN(loss) || math.IsInf(loss, 0) {
		return 0, fmt.Errorf("training diverged in epoch %d; lower the learning rate, or check the features for huge or missing values", t.state.Epochs+1)
	}
	l.optimiser.update(c)
	return loss, nil
}

// State is a copy of the trainer's state.
func (t *Trainer) State() *State { return t.state.clone() }

// Restore continues from a copy of s. If s has no Beliefs, as after [Average],
// the trainer keeps its own.
func (t *Trainer) Restore(s *State) error {
	if !s.hasWeights(len(t.state.Weights)) || len(s.Beliefs) > 0 && len(s.Beliefs) != len(t.state.Beliefs) {
		return errStateSize
	}
	if s.Steps < 0 || s.Epochs < 0 {
		return errors.New("the training state has a negative counter")
	}
	copy(t.state.Weights, s.Weights)
	copy(t.state.Mean, s.Mean)
	copy(t.state.Square, s.Square)
	copy(t.state.Beliefs, s.Beliefs)
	t.state.Steps, t.state.Epochs = s.Steps, s.Epochs
	return nil
}

// Network is a copy of the network as it is now.
func (t *Trainer) Network() Network {
	return Network{Config: t.config, Classes: t.learner.plan.output.width, Weights: slices.Clone(t.state.Weights)}
}
