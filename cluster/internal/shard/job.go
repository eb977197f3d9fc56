package shard

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/modelfile"
)

// A job is work in steps, on one or more networks. The coordinator opens a step,
// every shard does it, and the coordinator finishes it and opens the next.
//
// They tell each other by empty objects in the store, where the step's data has
// to pass anyway. A message through Temporal takes tens of milliseconds, and those
// of one workflow go one at a time. The same objects say where to resume.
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

func (*job) bind(*modelfile.Binder) {}

func (j *job) key() string                { return j.folder + "/job" }
func (j *job) openFolder() string         { return j.folder + "/open" }
func (j *job) doneFolder(step int) string { return fmt.Sprintf("%s/done-%d", j.folder, step) }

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

func (j *job) isOver(step int) bool { return len(j.strands(step)) == 0 }

// openStep is the step that shards are to do, or -1 if none was opened.
func (j *job) openStep(ctx context.Context, store Store) (int, error) {
	steps, err := marks(ctx, store, j.openFolder())
	return slices.Max(append(steps, -1)), err
}

// lead takes the job from the step that is open to its end. It tells finished
// of each step, and of when the last shard had done it.
func (j *job) lead(ctx context.Context, store Store, finished func(step int, done time.Time)) error {
	step, err := j.openStep(ctx, store)
	if err == nil && step < 0 {
		step, err = 0, mark(ctx, store, j.openFolder(), 0)
	}
	for ; err == nil && !j.isOver(step); step++ {
		err = await(ctx, pollTime, func() (bool, error) {
			done, err := marks(ctx, store, j.doneFolder(step))
			return len(done) == j.Shards, err
		})
		done := time.Now()
		if err == nil {
			err = j.eachStrand(ctx, store, step, strand.finish)
		}
		if err == nil {
			err = mark(ctx, store, j.openFolder(), step+1)
		}
		if err == nil {
			finished(step, done)
			err = j.tidy(ctx, store, step) // while the shards are at work
		}
	}
	return err
}

func (j *job) eachStrand(ctx context.Context, store Store, step int, do func(strand, context.Context, Store, int) error) error {
	strands := j.strands(step)
	return parallel.Try(ctx, 2, len(strands), 1, func(_, i, _ int) error { return do(strands[i], ctx, store, step) })
}

func (j *job) tidy(ctx context.Context, store Store, step int) error {
	for _, name := range []string{markKey(j.openFolder(), step), j.doneFolder(step)} {
		if err := store.Remove(ctx, name); err != nil {
			return err
		}
	}
	return j.eachStrand(ctx, store, step, strand.tidy)
}

func markKey(folder string, number int) string { return fmt.Sprintf("%s/%d", folder, number) }

func mark(ctx context.Context, store Store, folder string, number int) error {
	return store.Put(ctx, markKey(folder, number), func(io.Writer) error { return nil })
}

// marks lists the numbers that are marked in a folder.
func marks(ctx context.Context, store Store, folder string) (numbers []int, err error) {
	names, err := store.List(ctx, folder)
	for _, name := range names {
		if number, err := strconv.Atoi(name); err == nil { // else it is still being written
			numbers = append(numbers, number)
		}
	}
	return numbers, err
}

const pollTime = time.Millisecond

// await asks until the answer is yes, at first after each pause. It asks less often
// as time passes, so that a long wait costs few requests and is overslept by little.
func await(ctx context.Context, pause time.Duration, isReady func() (bool, error)) error {
	for started := time.Now(); ; {
		if ready, err := isReady(); ready || err != nil {
			return err
		}
		select {
		case <-time.After(min(max(time.Since(started)/32, pause), time.Second)):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
