package shard

import (
	"context"
	"fmt"
	"slices"
	"sync"
)

// Job is work in steps: every shard does a step, then the job finishes it, and
// only then may any shard start the next. It travels as JSON, and stays small
// however large the graph and the network.
type Job struct {
	Folder string // of its objects in the store
	Shards int
	// The steps start at From and are Stride apart; the last ends at Until.
	From, Until, Stride int

	Training  *Training  `json:",omitempty"`
	Inference *Inference `json:",omitempty"`
}

// Next is the step after the given one, or Until if there is none.
func (j Job) Next(step int) int { return min(step+j.Stride, j.Until) }

// Finish follows a step that every shard has done. It may be repeated until a
// shard starts the next.
func (j Job) Finish(ctx context.Context, store Store, step int) error {
	if j.Training != nil {
		return j.average(ctx, store, step)
	}
	return store.Remove(ctx, j.tablesFolder(step))
}

func (j Job) nodesKey() string { return j.Folder + "/nodes" }

// Worker does steps on shards of one fit, one at a time, and keeps the shards
// loaded. The zero value uses every core and keeps any number.
type Worker struct {
	Threads int
	// Keep is the most bytes of shards to hold between steps; 0 is no limit.
	// Those that do not fit are loaded again for each step.
	Keep int64
	// Loaded, if set, hears of each shard that is fetched, guests and all.
	Loaded func(shard, nodes int)

	mu     sync.Mutex
	shards map[int]*loaded
}

// Do does a step of a job on a shard.
func (w *Worker) Do(ctx context.Context, store Store, job Job, step, shard int) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	s, err := w.load(ctx, store, shard)
	if err == nil {
		defer w.keep(s)
		do := job.infer
		if job.Training != nil {
			do = job.train
		}
		err = do(ctx, store, step, s, w.Threads)
	}
	if err != nil {
		return fmt.Errorf("shard %d: %w", shard, err)
	}
	return nil
}

func (w *Worker) load(ctx context.Context, store Store, shard int) (*loaded, error) {
	if s := w.shards[shard]; s != nil {
		delete(w.shards, shard)
		return s, nil
	}
	s, err := load(ctx, store, shard, w.Threads)
	if err == nil && w.Loaded != nil {
		w.Loaded(shard, len(s.nodes))
	}
	return s, err
}

// keep holds on to s if there is room. Shards are used in turn, so to put out an
// earlier one would only have each be gone when it is next needed.
func (w *Worker) keep(s *loaded) {
	total := s.bytes()
	for _, kept := range w.shards {
		total += kept.bytes()
	}
	if w.Keep > 0 && total > w.Keep {
		s.close()
		return
	}
	if w.shards == nil {
		w.shards = map[int]*loaded{}
	}
	w.shards[s.number] = s
}

// Retain lets go of all shards but the given ones. With none, it frees all that
// the worker holds.
func (w *Worker) Retain(shards []int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for number, s := range w.shards {
		if !slices.Contains(shards, number) {
			s.close()
			delete(w.shards, number)
		}
	}
}
