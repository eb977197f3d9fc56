package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"

	"github.com/kith/kith/internal/shard"
)

// WorkerOptions steers Work. The zero value is the default.
type WorkerOptions struct {
	Queue   string // that coordinators find it on; "" means DefaultQueue
	Threads int    // 0 means every core
	// Memory is the bytes that it may use, or 0 for any. It keeps its shards in up
	// to half, and fetches any others again for each step.
	Memory int64
	Notes  Notes
}

// A worker lets go of a fit's shards once it has had no work for so long.
const idleTime = 2 * time.Minute

// Work serves fits until ctx is done. It keeps nothing that the store does not,
// so it can be stopped or killed at any time.
func Work(ctx context.Context, server client.Client, o WorkerOptions) error {
	queue := cmp.Or(o.Queue, DefaultQueue)
	host, _ := os.Hostname()
	name := fmt.Sprintf("%s%s:%d:%s", workerPrefix, host, os.Getpid(), randomName())
	h := &hand{options: o, turn: make(chan struct{}, 1)}
	h.idle = time.AfterFunc(idleTime, h.rest)
	defer h.rest()
	defer h.idle.Stop()

	// It polls the common queue only to be listed there. Work comes on a queue
	// of its own, so that a shard stays where it is loaded.
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	for _, queue := range []string{name, queue} {
		w := worker.New(server, queue, worker.Options{
			Identity: name, DisableWorkflowWorker: true, MaxHeartbeatThrottleInterval: heartbeatEvery,
			OnFatalError: func(err error) { stop(fatalError{err}) },
		})
		w.RegisterActivityWithOptions(h.greet, activity.RegisterOptions{Name: greetActivity})
		w.RegisterActivityWithOptions(h.step, activity.RegisterOptions{Name: stepActivity})
		if err := w.Start(); err != nil {
			return fmt.Errorf("cannot poll the task queue %s: %w", queue, err)
		}
		defer w.Stop()
	}
	o.Notes.printf("Waiting for work on the task queue %s, as %s.", queue, name)
	<-ctx.Done()
	if err := context.Cause(ctx); errors.As(err, new(fatalError)) {
		return err
	}
	return nil
}

type fatalError struct{ error }

// hand is a worker's activities.
type hand struct {
	options WorkerOptions
	idle    *time.Timer

	turn   chan struct{} // held by the one step at work; guards what follows
	store  *store
	shards *shard.Worker
}

// greet shows that the worker is alive, and can serve the fit.
func (h *hand) greet(ctx context.Context, g greeting) error {
	if g.Protocol != protocol {
		return errors.New("it is of another release of kith-cluster")
	}
	s, err := g.Location.open(ctx)
	if err != nil {
		return err
	}
	defer s.bucket.Close()
	_, err = s.Get(ctx, probeKey)
	return err
}

// step does a task, and gives the longest time that one of its shards took.
func (h *hand) step(ctx context.Context, t task) (slowest time.Duration, err error) {
	ctx, done := context.WithCancel(ctx)
	defer done()
	go heartbeat(ctx)
	select {
	case h.turn <- struct{}{}:
		defer func() { <-h.turn }()
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	defer h.idle.Reset(idleTime)
	if err := h.turnTo(ctx, t.Location); err != nil {
		return 0, err
	}
	h.shards.Retain(t.Mine)
	for _, number := range t.Todo {
		started := time.Now()
		if err := h.shards.Do(ctx, h.store, t.Job, t.Step, number); err != nil {
			return 0, classify(ctx, err)
		}
		slowest = max(slowest, time.Since(started))
	}
	return slowest, nil
}

func heartbeat(ctx context.Context) {
	for {
		select {
		case <-time.After(heartbeatEvery / 2):
			activity.RecordHeartbeat(ctx)
		case <-ctx.Done():
			return
		}
	}
}

// classify marks the failures that would only happen again.
func classify(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, new(storeError)):
		return temporal.NewApplicationError(err.Error(), "store")
	}
	return temporal.NewNonRetryableApplicationError(err.Error(), "fit", nil)
}

// turnTo makes the fit at l the one whose shards are kept.
func (h *hand) turnTo(ctx context.Context, l location) error {
	if h.store != nil && h.store.location == l {
		return nil
	}
	h.release()
	s, err := l.open(context.WithoutCancel(ctx))
	if err != nil {
		return err
	}
	h.store, h.shards = s, &shard.Worker{Threads: h.options.Threads, Keep: h.options.Memory / 2}
	h.shards.Loaded = func(number, nodes int) {
		h.options.Notes.printf("Loaded shard %d of %s: %d nodes.", number, l.Prefix, nodes)
	}
	return nil
}

func (h *hand) release() {
	if h.store != nil {
		h.shards.Retain(nil)
		_ = h.store.bucket.Close()
	}
	h.store, h.shards = nil, nil
}

func (h *hand) rest() {
	select {
	case h.turn <- struct{}{}:
		h.release()
		<-h.turn
		debug.FreeOSMemory()
	default: // a long step is at work, and will set the timer again
	}
}
