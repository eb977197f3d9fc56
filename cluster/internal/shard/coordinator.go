package shard

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/progress"
)

// Coordinator is the learn.Remote of one fit. It passes over any work that an
// earlier attempt at the same fit left in the Store.
type Coordinator struct {
	Store  Store
	Shards int
	// Run takes the job in a folder to its end.
	Run      func(ctx context.Context, job string, advance Advance) error
	Threads  int
	Progress progress.Func

	// Times grows as the fit goes on.
	Times Times

	task   *learn.Task
	layout *layout
	cut    string // the digest of the shards
}

// Times says where a fit's time went.
type Times struct {
	Rounds []Round // of training
	// Training and Inference are the sums over whole jobs.
	Training, Inference time.Duration
}

// Distribute implements learn.Remote.
func (c *Coordinator) Distribute(ctx context.Context, task *learn.Task, parts int, split func(int) ([]int32, error)) (err error) {
	c.task, c.Shards = task, min(c.Shards, task.Graph.Nodes())
	if c.layout, err = newLayout(task, c.Shards, parts, split); err != nil {
		return err
	}
	c.cut, err = c.putShards(ctx)
	c.layout.part, c.layout.members = nil, nil
	return err
}

// Begun reports whether all the shards have been stored.
func (c *Coordinator) Begun() bool { return c.cut != "" }

// Train implements learn.Remote.
func (c *Coordinator) Train(ctx context.Context, lessons []learn.Lesson, tick func(epochs int)) ([]learn.Learned, error) {
	j := &job{Lessons: make([]*lesson, len(lessons))}
	var err error
	for i := range lessons {
		if j.Lessons[i], err = c.newLesson(ctx, lessons[i]); err != nil {
			return nil, err
		}
	}
	var told int
	var epochSeconds []float64
	err = c.run(ctx, j, &c.Times.Training, func(step int, r Round) {
		c.Times.Rounds = append(c.Times.Rounds, r)
		epochs := j.epochsBefore(step + 1)
		epochSeconds = append(epochSeconds, r.Whole.Seconds()/(epochs-j.epochsBefore(step)))
		tick(int(epochs) - told)
		told = int(epochs)
	})
	if err != nil {
		return nil, err
	}
	outcomes := make([]learn.Learned, len(lessons))
	var judgements []*pass
	for i, l := range j.Lessons {
		state, losses, err := l.getState(ctx, c.Store, l.Bounds[l.steps()])
		if err != nil {
			return nil, err
		}
		outcomes[i] = learn.Learned{
			Network: gnn.Network{Config: l.Config, Classes: len(c.task.Seeds.Names), Weights: slices.Clone(state.Weights)},
			Losses:  losses[lessons[i].From:], EpochSeconds: list.Median(epochSeconds),
		}
		if o := &outcomes[i]; len(l.Held) > 0 {
			o.Logits = matrix.NewDense(len(l.Held), o.Network.Classes)
			judgements = append(judgements, newPass(o.Network, l.Held, gnn.Output{Logits: o.Logits.WriteRows}))
		}
	}
	return outcomes, c.infer(ctx, judgements, nil)
}

// epochsBefore is how many the job's lessons have done between them.
func (j *job) epochsBefore(step int) (epochs float64) {
	for _, l := range j.Lessons {
		epochs += float64(l.Bounds[min(step, l.steps())]-l.Bounds[0]) / float64(l.PerEpoch)
	}
	return epochs
}

// newLesson plans a lesson, and stores its network's first state.
func (c *Coordinator) newLesson(ctx context.Context, asked learn.Lesson) (_ *lesson, err error) {
	config := asked.Config
	config.Epochs = cmp.Or(asked.Planned, config.Epochs) // so that a training that is lengthened keeps its folder and pace
	l := &lesson{
		Config: config, Seed: asked.Seed, Held: asked.Held, Shares: c.seedShares(asked.Held),
		PerEpoch: c.layout.stepsPerEpoch(config.Epochs, config.Batch),
	}
	l.Folder = "network-" + digest(c.cut, l)
	l.Config = asked.Config
	if l.turn, err = networks.Turner(l.Config, c.task.Features, len(c.task.Seeds.Names)); err != nil {
		return nil, err
	}
	if l.Bounds = l.roundBounds(asked.From, asked.Until, config.Epochs, len(c.layout.owner)/c.Shards); asked.From > 0 {
		return l, nil
	}
	state, err := networks.FirstState(config, c.task.Features, len(c.task.Seeds.Names), asked.Seed)
	if err != nil {
		return nil, err
	}
	return l, put(ctx, c.Store, l.stateKey(0), learn.StateFile(state, nil))
}

// Infer implements learn.Remote.
func (c *Coordinator) Infer(ctx context.Context, network gnn.Network, out gnn.Output) error {
	return c.infer(ctx, []*pass{newPass(network, nil, out)}, c.Progress)
}
