package learn

import (
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/parallel"
	"github.com/kith/kith/partition"
	"github.com/kith/kith/score"
)

// Options steers Fit.
type Options struct {
	Settings
	// Here Memory is all that may be used besides the task; see [Settings.LeastMemory].
	gnn.Options

	Checkpoints     Store // may be nil
	CheckpointEvery time.Duration
}

// Summary says what Fit tried and chose.
type Summary struct {
	Parts   int      `json:"parts"`
	Sources []Source `json:"sources"`
	// HeldBack is the number of nodes that the sources were judged on. With
	// none, confidence is not calibrated and there is no ExpectedAccuracy.
	HeldBack         int      `json:"held_back"`
	ExpectedAccuracy *float64 `json:"expected_accuracy,omitempty"`
	// History is that of the network that gives the embeddings.
	History []Epoch `json:"history"`

	// Times are not stored, so that the same fit gives the same file.
	PartitionSeconds float64 `json:"-"`
	EpochSeconds     float64 `json:"-"` // the median
}

// Source is a network or a rule that Fit considered.
type Source struct {
	Name     string      `json:"name"`
	Config   *gnn.Config `json:"config,omitempty"`   // nil for a rule
	Accuracy *float64    `json:"accuracy,omitempty"` // alone, on the held-back nodes
	Stopped  bool        `json:"stopped,omitempty"`  // fell behind, and was not trained to the end
	Say      float64     `json:"say"`                // the weight of its evidence; 0 if it was left out
}

// session is one call of Fit.
type session struct {
	Options
	task             *Task
	plan             plan
	data             *gnn.Data
	truth            *cover.Cover // of the held-back nodes
	runs             int
	clock            checkpointClock
	partitionSeconds float64
}

func newSession(ctx context.Context, task *Task, options Options) (*session, error) {
	size := task.Size(options.Threads)
	s := &session{Options: options, task: task, plan: newPlan(size, options.Settings, options.Memory)}
	s.Memory = max(0, s.Memory-s.plan.trainingBytes(size))
	s.clock.started, s.clock.saved = time.Now(), time.Now()
	if task.Remote != nil {
		return s, s.distribute(ctx)
	}
	part, err := s.split(ctx, s.plan.parts)
	if err != nil {
		return nil, err
	}
	s.partitionSeconds = time.Since(s.clock.started).Seconds()
	s.freeGarbage()
	s.data, err = gnn.Prepare(ctx, task.Graph, task.Features, part, s.Options.Options)
	return s, err
}

// Fit learns how to assign task's nodes.
func Fit(ctx context.Context, task *Task, options Options) (*Recipe, *Summary, error) {
	s, err := newSession(ctx, task, options)
	if err != nil {
		return nil, nil, err
	}
	contest := s.newContest()
	if err := contest.hold(ctx); err != nil {
		return nil, nil, err
	}
	recipe, leader, err := contest.finish(ctx)
	if err != nil {
		return nil, nil, err
	}
	summary := &Summary{Parts: s.plan.parts, History: leader.History, PartitionSeconds: s.partitionSeconds, EpochSeconds: leader.epochSeconds()}
	contest.describe(summary)
	s.data = nil
	s.freeGarbage()
	return recipe, summary, nil
}

// Judge trains the one network that options name, and scores it on held-back
// nodes: Val, or else each fold of the seeds in turn.
func Judge(ctx context.Context, task *Task, options Options) (result score.Classification, epochSeconds float64, err error) {
	s, err := newSession(ctx, task, options)
	if err != nil {
		return result, 0, err
	}
	s.plan.folds = parallel.Blocks(mostHeld*foldCount, len(task.Seeds.Communities))
	c := s.newContest()
	if len(c.held) == 0 {
		return result, 0, errors.New("no community has a seed to spare, so there is nothing to judge by")
	}
	if err := c.hold(ctx); err != nil {
		return result, 0, err
	}
	network := c.networks[0]
	predicted := make([]int32, task.Graph.Nodes())
	for i, v := range c.held {
		predicted[v] = network.evidence.of(i)[0].community
	}
	return score.Classify(predicted, s.truth, c.held), network.runs[0].epochSeconds(), nil
}

// freeGarbage lets the next phase of a large task reuse the memory of the last.
func (s *session) freeGarbage() {
	if s.task.Graph.Nodes() > mostBatchNodes {
		runtime.GC()
	}
}

func (s *session) split(ctx context.Context, parts int) ([]int32, error) {
	if parts == 1 {
		return nil, nil
	}
	options := partition.Options{Seed: s.Seed, Threads: s.Threads, Progress: s.Progress}
	if s.Paper {
		options.Coarsening = partition.Matching
	}
	return partition.Split(ctx, s.task.Graph, parts, options)
}

// network is the options for a trainer, whose progress the session reports itself.
func (s *session) network() gnn.Options {
	options := s.Options.Options
	options.Progress = nil
	return options
}
