package shard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"
)

// Worker does the steps of jobs on shards, one at a time, and keeps the shards
// loaded. The zero value uses every core, keeps any number, and waits for ever.
type Worker struct {
	Threads int
	// Memory is the bytes that it may use; 0 is no limit. It holds shards in up to
	// half, and loads those that do not fit again for each step.
	Memory int64
	// Patience is how long to wait for the next step.
	Patience time.Duration
	// Loaded, if set, hears of each shard that is fetched, guests and all.
	Loaded func(shard, nodes int)

	mu        sync.Mutex
	following int    // jobs
	cut       string // that the shards are of
	shards    map[int]*loaded
}

// ErrWaiting says that no step was opened within a Worker's Patience: another
// worker is slow, or the coordinator is gone.
var ErrWaiting = errors.New("the next step has not been opened")

// Follow does what is left of the job in a folder on some of its shards. For a job
// of training it gives the time of its slowest shard, as a median over the rounds.
func (w *Worker) Follow(ctx context.Context, store Store, folder string, shards []int) (time.Duration, error) {
	j := &job{folder: folder}
	if err := get(ctx, store, j.key(), j); err != nil {
		return 0, err
	}
	defer w.begin(shards)()
	var rounds []time.Duration
	for last := -1; !j.isOver(last + 1); {
		step, err := w.awaitStep(ctx, store, j, last)
		if err != nil || j.isOver(step) {
			return Median(rounds), err
		}
		var done []int
		if last < 0 { // another worker may have had these shards
			if done, err = marks(ctx, store, j.doneFolder(step)); err != nil {
				return 0, err
			}
		}
		var slowest time.Duration
		for _, shard := range slices.DeleteFunc(slices.Clone(shards), func(shard int) bool { return slices.Contains(done, shard) }) {
			started := time.Now()
			if err := w.do(ctx, store, j, step, shard); err != nil {
				return 0, fmt.Errorf("shard %d: %w", shard, err)
			}
			slowest = max(slowest, time.Since(started))
		}
		if last = step; j.Lessons != nil {
			rounds = append(rounds, slowest)
		}
	}
	return Median(rounds), nil
}

func (w *Worker) awaitStep(ctx context.Context, store Store, j *job, after int) (step int, err error) {
	started := time.Now()
	// Many workers must not swamp the store, and their reports take longer to merge.
	err = await(ctx, max(pollTime, pollTime*time.Duration(j.Shards)/8), func() (ready bool, err error) {
		if step, err = j.openStep(ctx, store); err == nil && step <= after && w.Patience > 0 && time.Since(started) > w.Patience {
			err = ErrWaiting
		}
		return step > after, err
	})
	return step, err
}

func (w *Worker) do(ctx context.Context, store Store, j *job, step, shard int) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	s, err := w.take(ctx, store, j, shard)
	if err != nil {
		return err
	}
	defer w.keep(s)
	for _, strand := range j.strands(step) {
		if err := strand.do(ctx, store, step, s); err != nil {
			return err
		}
	}
	return mark(ctx, store, j.doneFolder(step), shard)
}

// take gives a shard from those that are kept, or else from the store.
func (w *Worker) take(ctx context.Context, store Store, j *job, shard int) (*loaded, error) {
	if w.cut != j.Cut {
		w.drop(nil)
		w.cut, w.shards = j.Cut, map[int]*loaded{}
	}
	if s := w.shards[shard]; s != nil {
		delete(w.shards, shard)
		return s, nil
	}
	s, err := load(ctx, store, shard, w.Threads, w.Memory)
	if err == nil && w.Loaded != nil {
		w.Loaded(shard, len(s.nodes))
	}
	return s, err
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

// ReleaseIfIdle frees all that the worker holds, unless it is following a job.
func (w *Worker) ReleaseIfIdle() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.following == 0 {
		w.drop(nil)
	}
}

// begin readies the worker for a job on some shards, until end is called.
func (w *Worker) begin(shards []int) (end func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.drop(shards)
	w.following++
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.following--
	}
}

// drop lets go of all shards but the given ones, and of any training under way.
func (w *Worker) drop(but []int) {
	for number, s := range w.shards {
		if clear(s.replicas); !slices.Contains(but, number) {
			s.close()
			delete(w.shards, number)
		}
	}
}
