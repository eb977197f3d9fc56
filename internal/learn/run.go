package learn

import (
	"context"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
	"github.com/kith/kith/matrix"
)

// run is the training of one network on one set of seeds.
type run struct {
	number  int // in the order that runs were made
	seed    uint64
	config  gnn.Config
	planned int // the epochs that config had at first
	view    View
	fold    fold
	races   bool // it may go on after any round
	kept    bool // its network is wanted, and not only its evidence

	Snapshot
	network  gnn.Network // if it is kept
	evidence tally.Table // on fold.held
	seconds  []float64   // of each epoch
}

// epochSeconds is the median time of the epochs that r ran, or 0 if it resumed after its last.
func (r *run) epochSeconds() float64 { return list.Median(r.seconds) }

func (s *session) newRun(config gnn.Config, view View, f fold, kept bool) *run {
	s.runs++
	return &run{number: s.runs, seed: s.Seed + uint64(s.runs-1)<<32, config: config, planned: config.Epochs, view: view, fold: f, kept: kept}
}

// advance trains each run up to the given share of its epochs.
func (s *session) advance(ctx context.Context, stage string, runs []*run, share float64) error {
	until := func(r *run) int { return int(math.Ceil(share * float64(r.config.Epochs))) }
	total := 0
	for _, r := range runs {
		total += until(r) - len(r.History)
	}
	var done atomic.Int64
	tick := func(epochs int) { s.Progress.Report(stage, int(done.Add(int64(epochs))), total) }
	if s.task.Remote != nil {
		if err := s.advanceRemotely(ctx, runs, until, tick); err != nil {
			return err
		}
		runs = slices.DeleteFunc(slices.Clone(runs), func(r *run) bool { return s.size.isRemote(r.view) })
	}

	side := max(1, min(s.plan.sideBySide, len(runs)))
	threads := parallel.Workers(s.Threads) / side
	return parallel.Try(ctx, side, len(runs), 1, func(_, i, _ int) error {
		defer s.freeGarbage()
		return s.train(ctx, runs[i], until(runs[i]), threads, tick)
	})
}

// train takes r up to an epoch. Between calls a run keeps only its State.
func (s *session) train(ctx context.Context, r *run, until, threads int, tick func(epochs int)) error {
	options := s.network()
	options.Seed, options.Threads = r.seed, threads
	trainer, err := gnn.NewTrainer(s.data[r.view], r.fold.train, r.config, options)
	if err != nil {
		return err
	}
	before := len(r.History)
	if err := s.resume(r, until); err != nil {
		return err
	}
	tick(len(r.History) - before)
	if r.State != nil {
		if err := trainer.Restore(r.State); err != nil {
			return err
		}
		r.State = nil
	}

	judge := s.judge(trainer, r)
	every := max(1, r.config.Epochs/s.plan.curvePoints)
	curved := r.kept && s.plan.keepsJudged // only a kept run's history is reported
	for len(r.History) < until {
		started := time.Now()
		loss, err := trainer.Epoch(ctx)
		if err != nil {
			return err
		}
		r.seconds = append(r.seconds, time.Since(started).Seconds())
		r.History = append(r.History, gnn.Epoch{Loss: loss})
		if epoch := len(r.History); curved && epoch%every == 0 && epoch < until {
			if err := judge(ctx); err != nil {
				return err
			}
		}
		if err := s.checkpoint(ctx, r, until, trainer); err != nil {
			return err
		}
		tick(1)
	}
	if r.races {
		r.State = trainer.State()
	}
	if r.kept {
		r.network = trainer.Network()
	}
	return judge(ctx)
}

// judge returns a function that records what the trainer now says of r's
// held-back nodes.
func (s *session) judge(trainer *gnn.Trainer, r *run) func(context.Context) error {
	held := r.fold.held
	if len(held) == 0 {
		return func(context.Context) error { return nil }
	}
	evaluator := trainer.Evaluator(held)
	return func(ctx context.Context) error {
		logits, err := evaluator.Logits(ctx)
		if err != nil {
			return err
		}
		s.noteEvidence(r, logits)
		return nil
	}
}

// noteEvidence records what r's network says of its held-back nodes after its last epoch.
func (s *session) noteEvidence(r *run, logits *matrix.Dense) {
	held := r.fold.held
	r.evidence = tally.NewTable(len(held), networkWidth)
	for i := range held {
		logitsToEvidence(r.evidence.Row(i), logits.Row(i))
	}
	if !r.fold.unlabelled {
		r.History[len(r.History)-1].Accuracy = new(accuracy(r.evidence, held, s.truth))
	}
}
