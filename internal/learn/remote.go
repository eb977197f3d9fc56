package learn

import (
	"context"
	"time"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/parallel"
	"github.com/kith/kith/matrix"
)

// Remote trains and runs networks on other machines. All else in a fit, from
// choosing the networks to weighing them, is as on one machine. After Distribute,
// its methods may be called from several goroutines at once.
type Remote interface {
	// Distribute comes first, and hands over the task. One machine would train
	// on so many parts, and split cuts the graph into any number.
	Distribute(ctx context.Context, task *Task, parts int, split func(parts int) ([]int32, error)) error
	// Train carries out a lesson, telling tick of the epochs as they pass. It
	// gives the network so far, and the loss of each of the lesson's epochs.
	Train(ctx context.Context, lesson Lesson, tick func(epochs int)) (gnn.Network, []float64, error)
	// Logits has a row for each of some nodes, which are in ascending order.
	Logits(ctx context.Context, network gnn.Network, nodes []int32) (*matrix.Dense, error)
	// Infer is [gnn.Network.Infer] on the task.
	Infer(ctx context.Context, network gnn.Network, out gnn.Output) error
}

// Lesson is some epochs in the training of one network.
type Lesson struct {
	Run         int // tells the network from the others of a fit
	Config      gnn.Config
	Seed        uint64
	Held        []int32 // nodes not to learn from, in ascending order
	From, Until int     // From is the Until of the run's last lesson, or 0
}

// So many remote runs go at a time, so that one works while another waits for
// its messages.
const remoteRuns = 4

func (s *session) distribute(ctx context.Context) error {
	defer s.freeGarbage()
	return s.task.Remote.Distribute(ctx, s.task, s.plan.parts, func(parts int) ([]int32, error) {
		defer func(started time.Time) { s.partitionSeconds = time.Since(started).Seconds() }(time.Now())
		return s.split(ctx, parts)
	})
}

func (s *session) advanceRemotely(ctx context.Context, runs []*run, until func(*run) int, tick func(epochs int)) error {
	return parallel.Try(ctx, remoteRuns, len(runs), 1, func(_, i, _ int) error {
		return s.trainRemotely(ctx, runs[i], until(runs[i]), runs[i].seed, tick)
	})
}

func (s *session) trainRemotely(ctx context.Context, r *run, until int, seed uint64, tick func(epochs int)) error {
	if len(r.History) == until {
		return nil
	}
	started := time.Now()
	network, losses, err := s.task.Remote.Train(ctx, Lesson{r.number, r.config, seed, r.fold.held, len(r.History), until}, tick)
	if err != nil {
		return err
	}
	each := time.Since(started).Seconds() / float64(len(losses))
	for _, loss := range losses {
		r.History, r.seconds = append(r.History, gnn.Epoch{Loss: loss}), append(r.seconds, each)
	}
	if r.network = network; len(r.fold.held) == 0 {
		return nil
	}
	logits, err := s.task.Remote.Logits(ctx, network, r.fold.held)
	if err == nil {
		s.noteEvidence(r, logits)
	}
	return err
}

func (t *Task) infer(ctx context.Context, network gnn.Network, out gnn.Output, options gnn.Options) error {
	if t.Remote != nil {
		return t.Remote.Infer(ctx, network, out)
	}
	return network.Infer(ctx, t.Graph, t.Features, out, options)
}
