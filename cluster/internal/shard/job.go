package shard

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/modelfile"
)

// A job is work in steps, on one or more networks. Every shard does a step, and
// then the coordinator finishes it.
type job struct {
	folder  string    // named by a digest of the rest
	Cut     string    // the digest of the shards
	Lessons []*lesson `json:",omitempty"`
	Passes  []*pass   `json:",omitempty"`
}

// A strand is one network's part in a job.
type strand interface {
	steps() int
	do(ctx context.Context, store Store, step int, s *loaded) error
	// finish follows a step that every shard has done, and may be repeated.
	finish(ctx context.Context, store Store, step int) error
	// tidy removes what no later step reads.
	tidy(ctx context.Context, store Store, step int) error
}

func (*job) Bind(*modelfile.Binder) {}

func (j *job) key() string { return j.folder + "/job" }

// nextKey holds the first step that is not finished, for a later attempt at the fit.
func (j *job) nextKey() string { return j.folder + "/next" }

// strands lists those that take part in a step. There are none after the last.
func (j *job) strands(step int) (all []strand) {
	for _, l := range j.Lessons {
		all = append(all, l)
	}
	for _, p := range j.Passes {
		all = append(all, p)
	}
	return slices.DeleteFunc(all, func(s strand) bool { return step >= s.steps() })
}

func (j *job) eachStrand(ctx context.Context, store Store, step int, do func(strand, context.Context, Store, int) error) error {
	strands := j.strands(step)
	return parallel.Try(ctx, 2, len(strands), 1, func(_, i, _ int) error { return do(strands[i], ctx, store, step) })
}

// Run is a job under way. For each step from Next to Steps, a [Worker] must Do
// each shard, and then Finish must be called.
type Run struct {
	Folder        string
	Shards, Steps int

	job      *job
	finished func(step int, r *Round)
	tidy     func(step int)

	mu     sync.Mutex
	next   int
	opened time.Time
}

// Round is what a step took. Slowest and Bytes are for the caller of Finish to fill in.
type Round struct {
	Whole, Merging, Slowest time.Duration
	Bytes                   int64
}

// Next is the first step that is not finished.
func (r *Run) Next() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.next
}

// Finish may be called again for a step, and then gives no Round.
func (r *Run) Finish(ctx context.Context, store Store, step int) (*Round, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if step != r.next {
		return nil, nil
	}
	started := time.Now()
	if err := r.job.eachStrand(ctx, store, step, strand.finish); err != nil {
		return nil, err
	}
	if err := put(ctx, store, r.job.nextKey(), &array[int32]{[]int32{int32(step + 1)}}); err != nil {
		return nil, err
	}
	round := &Round{Whole: time.Since(r.opened), Merging: time.Since(started)}
	r.next, r.opened = step+1, time.Now()
	r.finished(step, round)
	r.tidy(step)
	return round, nil
}

// run sees what is left of a job through, adds its time to total, and tells finished of each step.
func (c *Coordinator) run(ctx context.Context, j *job, total *time.Duration, finished func(step int, r *Round)) error {
	defer func(started time.Time) { *total += time.Since(started) }(time.Now())
	j.Cut = c.cut
	j.folder = "job-" + digest(j)
	r := &Run{Folder: j.folder, Shards: c.Shards, job: j, finished: finished}
	for len(j.strands(r.Steps)) > 0 {
		r.Steps++
	}
	next := array[int32]{[]int32{0}}
	if err := get(ctx, c.Store, j.nextKey(), &next); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if r.next = int(next.values[0]); r.next >= r.Steps {
		return nil
	}
	if err := put(ctx, c.Store, j.key(), j); err != nil {
		return err
	}
	var tidying sync.WaitGroup // while the shards are at work; what it leaves goes at the end of the fit
	defer tidying.Wait()
	r.tidy = func(step int) { tidying.Go(func() { _ = j.eachStrand(ctx, c.Store, step, strand.tidy) }) }
	r.opened = time.Now()
	return c.Run(ctx, r)
}
