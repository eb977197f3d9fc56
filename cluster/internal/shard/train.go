package shard

import (
	"context"
	"fmt"
	"slices"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/learn"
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

// beliefsKey holds what a trainer with a consistency loss keeps of its own nodes.
func (l *lesson) beliefsKey(at, shard int) string { return l.reportKey(at, shard) + "-beliefs" }

// getState fetches a merged state, with the loss of each epoch so far.
func (l *lesson) getState(ctx context.Context, store Store, at int) (s *gnn.State, losses []float64, err error) {
	s = &gnn.State{}
	err = get(ctx, store, l.stateKey(at), learn.StateFile(s, &losses))
	return s, losses, err
}

// A replica is a shard's trainer of one network. To keep it only saves time.
type replica struct {
	trainer *gnn.Trainer
	at      int // the steps that it has taken
}

// trainer is the one that s has kept, or else a new one, in a merged state.
func (l *lesson) trainer(ctx context.Context, store Store, s *loaded, at int, state *gnn.State) (*gnn.Trainer, error) {
	kept, isKept := s.replicas[l]
	if delete(s.replicas, l); isKept && kept.at == at {
		return kept.trainer, kept.trainer.Restore(state)
	}
	options := gnn.Options{Seed: l.Seed + uint64(s.number)<<48, Threads: s.threads}
	trainer, err := networks.NewTrainer(s.training, s.seedsBut(l.Held), s.Own, l.Config, options)
	if err != nil {
		return nil, err
	}
	if at > 0 && l.Config.Consistency > 0 {
		var beliefs array[float32]
		if err := get(ctx, store, l.beliefsKey(at, s.number), &beliefs); err != nil {
			return nil, err
		}
		state.Beliefs = beliefs.values
	}
	return trainer, trainer.Restore(state)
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
	trainer, err := l.trainer(ctx, store, s, round.from, start)
	if err != nil {
		return err
	}
	losses := make([]float64, round.steps())
	for i := range losses {
		if losses[i], err = networks.Step(ctx, trainer, l.PerEpoch); err != nil {
			return err
		}
		losses[i] *= float64(share)
	}
	if step+1 < l.steps() {
		s.replicas[l] = replica{trainer, round.until}
	}
	end := trainer.State()
	if l.Config.Consistency > 0 {
		if err := put(ctx, store, l.beliefsKey(round.until, s.number), &array[float32]{end.Beliefs}); err != nil {
			return err
		}
	}
	return put(ctx, store, l.reportKey(round.until, s.number), round.report(start, end, losses, share))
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
