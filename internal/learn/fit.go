package learn

import (
	"context"
	"errors"
	"io"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/partition"
	"github.com/kith/kith/score"
)

// Options steers Fit.
type Options struct {
	Pins
	// Here Memory is all that may be used besides the task; see [Pins.LeastMemory].
	gnn.Options

	Checkpoints     Store // may be nil
	CheckpointEvery time.Duration
}

// Outcome says what Fit tried and chose.
type Outcome struct {
	Parts    int
	Entrants []*Entrant
	HeldBack int
	Accuracy float64     // of the weighted sum on those nodes
	History  []gnn.Epoch // of the network that gives the embeddings

	PartitionSeconds, EpochSeconds float64
}

// session is one call of Fit.
type session struct {
	Options
	task             *Task
	plan             plan
	size             Size
	data             map[View]*gnn.Data
	truth            *cover.Cover // of the held-back nodes
	runs             int
	clock            *checkpointClock
	partitionSeconds float64
}

func newSession(ctx context.Context, task *Task, options Options) (*session, error) {
	size := task.Size(options.Threads)
	s := &session{Options: options, task: task, size: size, plan: newPlan(size, options.Pins, options.Memory)}
	s.Memory = max(0, s.Memory-s.plan.trainingBytes(size))
	s.clock = &checkpointClock{started: time.Now(), saved: time.Now()}
	if task.Remote != nil {
		if err := s.distribute(ctx); err != nil || s.plan.localViews(size) == nil {
			return s, err
		}
	}
	part, err := s.split(ctx, s.plan.parts)
	if err != nil {
		return nil, err
	}
	s.partitionSeconds = time.Since(s.clock.started).Seconds()
	s.freeGarbage()
	return s, s.prepare(ctx, part, s.Options.Options)
}

// prepare arranges the views. The first has all the memory that options allow.
func (s *session) prepare(ctx context.Context, part []int32, options gnn.Options) (err error) {
	s.data = map[View]*gnn.Data{}
	for _, view := range s.plan.localViews(s.size) {
		features := s.task.Input(view)
		if s.data[view], err = gnn.Prepare(ctx, s.task.Graph, features, part, options); err != nil {
			return err
		}
		if file := options.Scratch; file != nil && features.Dense != nil {
			rows, cols := features.Dense.Shape()
			used := 4 * int64(rows) * int64(cols)
			options.Memory, options.Scratch = 0, struct {
				io.ReaderAt
				io.WriterAt
			}{io.NewSectionReader(file, used, math.MaxInt64-used), io.NewOffsetWriter(file, used)}
		}
	}
	return nil
}

func (s *session) free() {
	for _, data := range s.data {
		data.Free()
	}
	s.data = nil
}

// Fit learns how to assign task's nodes.
func Fit(ctx context.Context, task *Task, options Options) (*Recipe, *Outcome, error) {
	s, err := newSession(ctx, task, options)
	if err != nil {
		return nil, nil, err
	}
	defer s.free()
	contest := s.newContest()
	if err := contest.hold(ctx); err != nil {
		return nil, nil, err
	}
	recipe, leader, err := contest.finish(ctx)
	if err != nil {
		return nil, nil, err
	}
	outcome := &Outcome{
		Parts: s.plan.parts, Entrants: slices.Concat(contest.networks, contest.rules), HeldBack: len(contest.held), Accuracy: contest.accuracy,
		History: leader.History, PartitionSeconds: s.partitionSeconds, EpochSeconds: leader.epochSeconds(),
	}
	s.free()
	contest.folds = nil
	for _, e := range contest.networks {
		e.runs, e.judged = nil, nil
	}
	s.freeGarbage()
	return recipe, outcome, nil
}

// Judge trains the one network that options name, and scores it on held-back
// nodes: Val, or else each fold of the seeds in turn.
func Judge(ctx context.Context, task *Task, options Options) (result score.Classification, epochSeconds float64, err error) {
	s, err := newSession(ctx, task, options)
	if err != nil {
		return result, 0, err
	}
	defer s.free()
	s.plan.folds, s.plan.keepsJudged = parallel.Blocks(mostHeld*foldCount, len(task.Seeds.Communities)), false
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
		predicted[v] = network.evidence.Row(i)[0].Label
	}
	return score.Classify(predicted, s.truth, c.held), network.runs[0].epochSeconds(), nil
}

// freeGarbage lets the next phase of a large task reuse the memory of the last.
func (s *session) freeGarbage() {
	const manyWords = 1 << 15
	if words := s.task.Features.Sparse; s.task.Graph.Nodes() > mostBatchNodes || words != nil && words.Cols > manyWords {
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
