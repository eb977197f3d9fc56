package shard

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/parallel"
	"github.com/kith/kith/internal/statefile"
)

// Training makes a Job's steps rounds of local training, after each of which the
// shards' weights and Adam's moments are averaged. A step is named by the epoch
// that it starts at. The job's nodes are those not to learn from.
type Training struct {
	Config gnn.Config
	Seed   uint64
	// The learning rate starts at Boost times Config's, and falls evenly to
	// Config's over so many epochs.
	Boost       float64
	BoostEpochs int
}

// notes go with a state.
type notes struct {
	Seeds  int       // that it learned from
	Losses []float64 // of every epoch so far
}

// roundFolder holds what the round that ends at an epoch made.
func (j Job) roundFolder(epoch int) string { return fmt.Sprintf("%s/epoch-%d", j.Folder, epoch) }
func (j Job) meanKey(epoch int) string     { return j.roundFolder(epoch) + "/mean" }

func (j Job) stateKey(epoch, shard int) string {
	return fmt.Sprintf("%s/state-%d", j.roundFolder(epoch), shard)
}

// Beliefs are of a shard's own nodes, so they are not averaged.
func (j Job) beliefsKey(epoch, shard int) string {
	return fmt.Sprintf("%s/beliefs-%d", j.roundFolder(epoch), shard)
}

func putState(ctx context.Context, store Store, key string, s *gnn.State, n notes) error {
	return store.Put(ctx, key, func(w io.Writer) error { return statefile.Write(w, s, n) })
}

func getState(ctx context.Context, store Store, key string) (s *gnn.State, n notes, err error) {
	contents, err := store.Get(ctx, key)
	if err != nil {
		return nil, n, err
	}
	if s, err = statefile.Read(contents, &n); err != nil {
		return nil, n, fmt.Errorf("%s in the store: %w", key, err)
	}
	return s, n, nil
}

func (j Job) train(ctx context.Context, store Store, step int, s *loaded, threads int) error {
	var held array[int32]
	if err := get(ctx, store, j.nodesKey(), &held); err != nil {
		return err
	}
	seeds := s.seeds.Filter(func(v int32) bool {
		_, isHeld := slices.BinarySearch(held.values, s.nodes[v])
		return !isHeld
	})
	end, n := j.Next(step), notes{Seeds: len(seeds.Communities)}
	if n.Seeds == 0 {
		return putState(ctx, store, j.stateKey(end, s.number), &gnn.State{}, n)
	}
	// All shards have the same random seed, and so the same first weights.
	trainer, err := gnn.NewTrainer(s.training, seeds, j.Training.configAt(step), gnn.Options{Seed: j.Training.Seed, Threads: threads})
	if err == nil && step > 0 {
		n.Losses, err = j.resume(ctx, store, step, s.number, trainer)
	}
	if err != nil {
		return err
	}
	for range end - step {
		loss, err := trainer.Epoch(ctx)
		if err != nil {
			return err
		}
		n.Losses = append(n.Losses, loss)
	}
	state := trainer.State()
	if state.Beliefs != nil {
		if err := put(ctx, store, j.beliefsKey(end, s.number), &array[float32]{state.Beliefs}); err != nil {
			return err
		}
		state.Beliefs = nil
	}
	return putState(ctx, store, j.stateKey(end, s.number), state, n)
}

func (j Job) resume(ctx context.Context, store Store, step, shard int, trainer *gnn.Trainer) (losses []float64, err error) {
	state, n, err := getState(ctx, store, j.meanKey(step))
	if err != nil {
		return nil, err
	}
	if j.Training.Config.Consistency > 0 {
		var beliefs array[float32]
		if err := get(ctx, store, j.beliefsKey(step, shard), &beliefs); err != nil {
			return nil, err
		}
		state.Beliefs = beliefs.values
	}
	return n.Losses, trainer.Restore(state)
}

// average weighs each shard by its seeds, as one machine's loss would.
func (j Job) average(ctx context.Context, store Store, step int) error {
	end := j.Next(step)
	states, noted := make([]*gnn.State, j.Shards), make([]notes, j.Shards)
	err := parallel.Try(ctx, transfers, j.Shards, 1, func(_, shard, _ int) (err error) {
		states[shard], noted[shard], err = getState(ctx, store, j.stateKey(end, shard))
		return err
	})
	if err != nil {
		return err
	}
	var taught []*gnn.State
	var shares []float64
	total := notes{Losses: make([]float64, end)}
	for _, n := range noted {
		total.Seeds += n.Seeds
	}
	for shard, n := range noted {
		if n.Seeds > 0 {
			taught, shares = append(taught, states[shard]), append(shares, float64(n.Seeds))
		}
		for i, loss := range n.Losses {
			total.Losses[i] += loss * float64(n.Seeds) / float64(total.Seeds)
		}
	}
	if total.Seeds == 0 {
		return errors.New("training needs at least one seed")
	}
	mean, err := gnn.Average(taught, shares)
	if err != nil {
		return err
	}
	if err := putState(ctx, store, j.meanKey(end), mean, total); err != nil {
		return err
	}
	return store.Remove(ctx, j.roundFolder(step))
}
