package learn

import (
	"context"
	"time"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/matrix"
)

// Remote trains and runs networks on other machines. All else in a fit, from
// choosing the networks to weighing them, is as on one machine.
type Remote interface {
	// Distribute comes first, and hands over the task. One machine would train
	// on so many parts, and split cuts the graph into any number.
	Distribute(ctx context.Context, task *Task, parts int, split func(parts int) ([]int32, error)) error
	// Train carries out the lessons side by side, telling tick of their epochs
	// as they pass.
	Train(ctx context.Context, lessons []Lesson, tick func(epochs int)) ([]Learned, error)
	// Infer is [gnn.Network.Infer] on the task.
	Infer(ctx context.Context, network gnn.Network, out gnn.Output) error
}

// Lesson is some epochs in the training of one network.
type Lesson struct {
	Config      gnn.Config
	Planned     int // the Epochs of the network's first lesson; later ones may have more
	Seed        uint64
	Held        []int32 // nodes not to learn from, in ascending order
	From, Until int     // From is the Until of the network's last lesson, or 0
}

// Learned is what a Lesson leaves.
type Learned struct {
	Network      gnn.Network
	Logits       *matrix.Dense // of the held nodes; nil if there are none
	Losses       []float64     // of the lesson's epochs
	EpochSeconds float64
}

func (s *session) distribute(ctx context.Context) error {
	defer s.freeGarbage()
	return s.task.Remote.Distribute(ctx, s.task, s.plan.parts, func(parts int) ([]int32, error) {
		defer func(started time.Time) { s.partitionSeconds = time.Since(started).Seconds() }(time.Now())
		return s.split(ctx, parts)
	})
}

func (s *session) advanceRemotely(ctx context.Context, runs []*run, until func(*run) int, tick func(epochs int)) error {
	var due []*run
	var lessons []Lesson
	for _, r := range runs {
		if s.size.isRemote(r.view) && len(r.History) < until(r) {
			due, lessons = append(due, r), append(lessons, Lesson{r.config, r.planned, r.seed, r.fold.held, len(r.History), until(r)})
		}
	}
	learned, err := s.task.Remote.Train(ctx, lessons, tick)
	for i, l := range learned {
		r := due[i]
		for _, loss := range l.Losses {
			r.History, r.seconds = append(r.History, gnn.Epoch{Loss: loss}), append(r.seconds, l.EpochSeconds)
		}
		if r.network = l.Network; l.Logits != nil {
			s.noteEvidence(r, l.Logits)
		}
	}
	return err
}

func (t *Task) infer(ctx context.Context, network Network, out gnn.Output, options gnn.Options) error {
	if (Size{Remote: t.Remote != nil}).isRemote(network.View) {
		return t.Remote.Infer(ctx, network.Network, out)
	}
	return network.Infer(ctx, t.Graph, t.Input(network.View), out, options)
}
