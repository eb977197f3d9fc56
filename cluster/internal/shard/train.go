package shard

import (
	"context"
	"fmt"
	"slices"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/internal/modelfile"
)

// A lesson is a strand whose steps are rounds: each shard trains from the same
// state, and their reports are merged into the next.
type lesson struct {
	Folder   string // shared by all the lessons of one network
	Config   gnn.Config
	Seed     uint64
	Held     []int32   // nodes not to learn from
	Shares   []float32 // by shard; one with no seeds sits out
	PerEpoch int       // the trainers' steps
	Bounds   []int     // those steps at which rounds start, and then the end

	turn func(s *gnn.State, mean, move []float32) // see gnn's Turner; only the coordinator has it
}

func (l *lesson) steps() int           { return len(l.Bounds) - 1 }
func (l *lesson) round(step int) round { return round{l.Bounds[step], l.Bounds[step+1]} }

// folder holds what there is after so many of the trainers' steps.
func (l *lesson) folder(at int) string   { return fmt.Sprintf("%s/%d", l.Folder, at) }
func (l *lesson) stateKey(at int) string { return l.folder(at) + "/state" }

func (l *lesson) reportKey(at, shard int) string {
	return fmt.Sprintf("%s/report-%d", l.folder(at), shard)
}

func (l *lesson) memoKey(at, shard int) string { return fmt.Sprintf("%s/memo-%d", l.folder(at), shard) }

// getState fetches a merged state, with the loss of each epoch so far.
func (l *lesson) getState(ctx context.Context, store Store, at int) (s *gnn.State, losses []float64, err error) {
	s = &gnn.State{}
	err = get(ctx, store, l.stateKey(at), learn.StateFile(s, &losses))
	return s, losses, err
}

// memo is what a shard carries from round to round and does not merge.
type memo struct {
	// The correction is complete once Gain times the merged mean is added.
	Gain       float32
	correction []float32
	beliefs    []float32 // nil while the trainer has them
}

func (m *memo) Bind(b *modelfile.Binder) {
	modelfile.Bind(b, "correction", &m.correction)
	modelfile.BindOptional(b, "beliefs", &m.beliefs)
}

// A replica is a shard's trainer of one network. To keep it only saves time.
type replica struct {
	memo
	trainer *gnn.Trainer
	at      int // the steps that it has taken
}

// replica takes the one that s has kept, or makes it anew.
func (l *lesson) replica(ctx context.Context, store Store, at int, s *loaded) (r *replica, err error) {
	r = s.replicas[l]
	if delete(s.replicas, l); r != nil && r.at == at {
		return r, nil
	}
	r = &replica{at: at}
	options := gnn.Options{Seed: l.Seed + uint64(s.number)<<48, Threads: s.threads}
	if r.trainer, err = networks.NewTrainer(s.training, s.seedsBut(l.Held), s.Own, l.Config, options); err != nil || at == 0 {
		return r, err
	}
	return r, get(ctx, store, l.memoKey(at, s.number), &r.memo)
}

func (l *lesson) do(ctx context.Context, store Store, step int, s *loaded) error {
	round, share := l.round(step), l.Shares[s.number]
	if share == 0 {
		return nil
	}
	start, _, err := l.getState(ctx, store, round.from)
	if err != nil {
		return err
	}
	r, err := l.replica(ctx, store, round.from, s)
	if err != nil {
		return err
	}
	report, err := r.train(ctx, start, round, l.PerEpoch, share)
	if err != nil {
		return err
	}
	keys, objects := []string{l.reportKey(r.at, s.number), l.memoKey(r.at, s.number)}, []modelfile.Object{report, &r.memo}
	if err := parallel.Try(ctx, transfers, len(keys), 1, func(_, i, _ int) error { return put(ctx, store, keys[i], objects[i]) }); err != nil {
		return err
	}
	if r.beliefs = nil; step+1 < l.steps() {
		s.replicas[l] = r
	}
	return nil
}

func (r *replica) train(ctx context.Context, start *gnn.State, round round, perEpoch int, share float32) (*report, error) {
	if r.correction == nil {
		r.correction = make([]float32, len(start.Mean))
	}
	kernel.AddScaled(r.correction, r.Gain, start.Mean)
	start.Beliefs = r.beliefs
	if err := r.trainer.Restore(start); err != nil {
		return nil, err
	}
	losses := make([]float64, round.steps())
	for i := range losses {
		loss, err := networks.Step(ctx, r.trainer, perEpoch, r.correction)
		if err != nil {
			return nil, err
		}
		losses[i] = float64(share) * loss
	}
	end := r.trainer.State()
	r.at, r.Gain, r.beliefs = round.until, round.gain(), end.Beliefs
	report := round.report(start, end, r.correction, share)
	kernel.AddScaled(r.correction, -r.Gain/share, report.mean)
	report.Losses = losses
	return report, nil
}

func (l *lesson) finish(ctx context.Context, store Store, step int) error {
	round := l.round(step)
	state, losses, err := l.getState(ctx, store, round.from)
	if err != nil {
		return err
	}
	sum, err := l.sumReports(ctx, store, round, len(state.Weights))
	if err != nil {
		return err
	}
	if l.turn != nil {
		l.turn(state, sum.mean, sum.move)
	}
	round.merge(state, sum)
	state.Steps, state.Epochs = int64(round.until), int64(round.until/l.PerEpoch)
	for i, loss := range sum.Losses {
		if (round.from+i)%l.PerEpoch == 0 {
			losses = append(losses, 0)
		}
		losses[len(losses)-1] += loss / float64(l.PerEpoch)
	}
	return put(ctx, store, l.stateKey(round.until), learn.StateFile(state, losses))
}

// sumReports fetches a few at a time, and adds them in the shards' order.
func (l *lesson) sumReports(ctx context.Context, store Store, round round, weights int) (*report, error) {
	sum := newReport(round.steps(), weights)
	taught := slices.DeleteFunc(list.Indices[int](len(l.Shares)), func(shard int) bool { return l.Shares[shard] == 0 })
	for shards := range slices.Chunk(taught, transfers) {
		reports := make([]report, len(shards))
		err := parallel.Try(ctx, transfers, len(shards), 1, func(_, i, _ int) error {
			return get(ctx, store, l.reportKey(round.until, shards[i]), &reports[i])
		})
		if err != nil {
			return nil, err
		}
		for i := range reports {
			sum.add(&reports[i])
		}
	}
	return sum, nil
}

// tidy spares the end of the lesson before, which a resumed fit reads again.
func (l *lesson) tidy(ctx context.Context, store Store, step int) error {
	if step == 0 {
		return nil
	}
	return store.Remove(ctx, l.folder(l.Bounds[step]))
}
