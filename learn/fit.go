package learn

import (
	"context"
	"slices"
	"time"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/partition"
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
	task  *Task
	plan  plan
	data  *gnn.Data
	truth *cover.Cover // of the held-back nodes
	runs  int
	clock checkpointClock
}

// Fit learns how to assign task's nodes.
func Fit(ctx context.Context, task *Task, options Options) (*Recipe, *Summary, error) {
	size := task.Size(options.Threads)
	s := &session{Options: options, task: task, plan: newPlan(size, options.Settings, options.Memory)}
	s.Memory = max(0, s.Memory-s.plan.trainingBytes(size))
	s.clock.started, s.clock.saved = time.Now(), time.Now()
	summary := &Summary{Parts: s.plan.parts}

	started := time.Now()
	part, err := s.split(ctx)
	if err != nil {
		return nil, nil, err
	}
	summary.PartitionSeconds = time.Since(started).Seconds()
	if s.data, err = gnn.Prepare(ctx, task.Graph, task.Features, part, s.Options.Options); err != nil {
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
	contest.describe(summary)
	summary.History = leader.History
	if slices.Sort(leader.seconds); len(leader.seconds) > 0 {
		summary.EpochSeconds = leader.seconds[len(leader.seconds)/2]
	}
	return recipe, summary, nil
}

func (s *session) split(ctx context.Context) ([]int32, error) {
	if s.plan.parts == 1 {
		return nil, nil
	}
	options := partition.Options{Seed: s.Seed, Threads: s.Threads, Progress: s.Progress}
	if s.Paper {
		options.Coarsening = partition.Matching
	}
	return partition.Split(ctx, s.task.Graph, s.plan.parts, options)
}

// network is the options for a trainer, whose progress the session reports itself.
func (s *session) network() gnn.Options {
	options := s.Options.Options
	options.Progress = nil
	return options
}
