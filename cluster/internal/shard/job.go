package shard

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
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
	folder  string // named by a digest of the rest
	Cut     string // the digest of the shards
	Shards  int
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

// digest names some work by all that decides its result. So a resumed fit finds
// what it has done, and never takes that of other data or settings for its own.
func digest(values ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(values) // they are plain data
	return fmt.Sprintf("%.12x", hash.Sum(nil))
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

// NoStep comes before a job's first step, and after its last.
const NoStep = -1

// Advance finishes a step that a [Worker] has done on every shard, and gives the
// one to do next. For any step but the one under way, it only gives that one.
type Advance func(done int, shards Effort) (next int, err error)

// Effort is the time of the slowest of some shards, and the bytes that all of them moved.
type Effort struct {
	Slowest time.Duration
	Bytes   int64
}

// And is the effort of both.
func (e Effort) And(other Effort) Effort {
	return Effort{max(e.Slowest, other.Slowest), e.Bytes + other.Bytes}
}

// Round is what a step took. Its Bytes include the coordinator's.
type Round struct {
	Effort
	Whole, Merging time.Duration
}

// run sees what is left of a job through, adds its time to total, and tells finished of each step.
func (c *Coordinator) run(ctx context.Context, j *job, total *time.Duration, finished func(step int, r Round)) error {
	defer func(started time.Time) { *total += time.Since(started) }(time.Now())
	j.Cut, j.Shards = c.cut, c.Shards
	j.folder = "job-" + digest(j)
	noted := array[int32]{[]int32{0}}
	if err := get(ctx, c.Store, j.nextKey(), &noted); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	next := int(noted.values[0])
	if len(j.strands(next)) == 0 {
		return nil
	}
	if err := put(ctx, c.Store, j.key(), j); err != nil {
		return err
	}

	var turn sync.Mutex
	var tidying sync.WaitGroup // while the shards are at work; what it leaves goes at the end of the fit
	opened := time.Now()
	defer func() {
		turn.Lock() // a job that was stopped may still be merging
		defer turn.Unlock()
		tidying.Wait()
	}()
	return c.Run(ctx, j.folder, func(done int, shards Effort) (int, error) {
		turn.Lock()
		defer turn.Unlock()
		if done == next && ctx.Err() == nil {
			merging, moved := time.Now(), c.Store.Moved()
			if err := j.finish(ctx, c.Store, done); err != nil {
				return done, err
			}
			finished(done, Round{shards.And(Effort{Bytes: c.Store.Moved() - moved}), time.Since(opened), time.Since(merging)})
			tidying.Go(func() { _ = j.eachStrand(ctx, c.Store, done, strand.tidy) })
			next, opened = done+1, time.Now()
		}
		if len(j.strands(next)) == 0 {
			return NoStep, nil
		}
		return next, ctx.Err()
	})
}

func (j *job) finish(ctx context.Context, store Store, step int) error {
	if err := j.eachStrand(ctx, store, step, strand.finish); err != nil {
		return err
	}
	return put(ctx, store, j.nextKey(), &array[int32]{[]int32{int32(step + 1)}})
}
