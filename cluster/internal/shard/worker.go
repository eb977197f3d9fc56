package shard

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"
	"time"
)

// Worker does the steps of jobs on shards, one at a time, and keeps the shards
// loaded. The zero value uses every core, and keeps any number.
type Worker struct {
	Threads int
	// Memory is the bytes that it may use; 0 is no limit. It holds shards in up to
	// half, and loads those that do not fit again for each step.
	Memory int64
	// Loaded, if set, hears of each shard that is fetched.
	Loaded func(shard, nodes int)

	mu     sync.Mutex
	job    *job // the last
	shards map[int]*loaded
}

// A Task is a worker's part in a step.
type Task struct {
	Job  string // its folder
	Step int
	// The shards are dealt in turn to so many workers, and it lets go of the others'.
	Worker, Workers int
}

// Do carries out a task. The store must have moved nothing yet.
func (w *Worker) Do(ctx context.Context, store Store, t Task) (Effort, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.turnTo(ctx, store, t.Job); err != nil {
		return Effort{}, err
	}
	w.drop(func(shard int) bool { return shard%t.Workers != t.Worker })
	var slowest time.Duration
	for shard := t.Worker; shard < w.job.Shards; shard += t.Workers {
		started := time.Now()
		if err := w.step(ctx, store, t.Step, shard); err != nil {
			return Effort{}, fmt.Errorf("shard %d: %w", shard, err)
		}
		slowest = max(slowest, time.Since(started))
	}
	return Effort{slowest, store.Moved()}, nil
}

func (w *Worker) step(ctx context.Context, store Store, step, shard int) (err error) {
	s := w.shards[shard]
	if delete(w.shards, shard); s == nil {
		if s, err = load(ctx, store, shard, w.Threads, w.Memory); err != nil {
			return err
		}
		if w.Loaded != nil {
			w.Loaded(shard, s.Own)
		}
	}
	defer w.keep(s)
	for _, strand := range w.job.strands(step) {
		if err := strand.do(ctx, store, step, s); err != nil {
			return err
		}
	}
	return nil
}

// turnTo fetches a job if it is not the last one, and ends any training under way.
func (w *Worker) turnTo(ctx context.Context, store Store, folder string) error {
	if w.job != nil && w.job.folder == folder {
		return ctx.Err()
	}
	j := &job{folder: folder}
	if err := get(ctx, store, j.key(), j); err != nil {
		return err
	}
	if w.job == nil || w.job.Cut != j.Cut {
		w.drop(nil)
		w.shards = map[int]*loaded{}
	}
	for _, s := range w.shards {
		clear(s.replicas)
	}
	w.job = j
	return nil
}

// A replica holds a batch of features, and a large one is quickly made beside the
// time of its round. So after the first shard's, they are kept up to these bytes.
const mostReplicaBytes = 128 << 20

// keep holds on to s if there is room. Shards are used in turn, so to put out an
// earlier one would only have each be gone when it is next needed.
func (w *Worker) keep(s *loaded) {
	room, replicas := cmp.Or(w.Memory, math.MaxInt64)/2-s.bytes(), int64(0)
	for _, kept := range w.shards {
		room, replicas = room-kept.bytes(), replicas+kept.replicaBytes()
	}
	if room < 0 {
		s.close()
		return
	}
	if all := replicas + s.replicaBytes(); all > room || replicas > 0 && all > mostReplicaBytes {
		clear(s.replicas)
	}
	w.shards[s.number] = s
}

// Release frees all that the worker holds, unless it is at work.
func (w *Worker) Release() {
	if w.mu.TryLock() {
		defer w.mu.Unlock()
		w.drop(nil)
	}
}

// drop lets go of some shards, or of all if which is nil.
func (w *Worker) drop(which func(shard int) bool) {
	for number, s := range w.shards {
		if which == nil || which(number) {
			s.close()
			delete(w.shards, number)
		}
	}
}
