package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"

	"github.com/kith/kith/cluster/internal/shard"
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

const (
	// A worker lets go of a fit's shards once it has had no work for so long.
	idleTime = 5 * time.Minute
	// It gets so long to put down its work when it is stopped.
	stoppingTime = 5 * time.Second
)

// Work serves fits until ctx is done. It keeps nothing that the store does not,
// so it can be stopped or killed at any time.
func Work(ctx context.Context, server client.Client, o WorkerOptions) error {
	queue := cmp.Or(o.Queue, DefaultQueue)
	host, _ := os.Hostname()
	name := fmt.Sprintf("kith-worker:%s:%d:%s", host, os.Getpid(), randomName())
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	h := newHand(ctx, name, o)
	defer h.shards.Release()
	defer h.idle.Stop()

	for _, queue := range []string{name, queue} {
		w := worker.New(server, queue, worker.Options{
			Identity: name, DisableWorkflowWorker: true, OnFatalError: func(err error) { stop(fatalError{err}) },
			// A worker that is stopped says so, and spares the fit its wait for a heartbeat.
			BackgroundActivityContext: ctx, WorkerStopTimeout: stoppingTime,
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
	name   string
	life   context.Context // ends when the worker is stopped
	shards *shard.Worker
	idle   *time.Timer // frees the shards

	mu    sync.Mutex
	store *store // the last that was used, with its connections
}

func newHand(ctx context.Context, name string, o WorkerOptions) *hand {
	shards := &shard.Worker{Threads: o.Threads, Memory: o.Memory}
	shards.Loaded = func(number, nodes int) { o.Notes.printf("Loaded shard %d: %d nodes.", number, nodes) }
	return &hand{name: name, life: ctx, shards: shards, idle: time.AfterFunc(idleTime, func() {
		shards.Release()
		debug.FreeOSMemory()
	})}
}

func (h *hand) open(ctx context.Context, l location) (*store, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.store == nil || h.store.location != l {
		opened, err := l.open(ctx)
		if err != nil {
			return nil, err
		}
		h.store = opened // the one before may be in use, and its connections time out
	}
	return &store{location: l, bucket: h.store.bucket}, nil // with its own count of bytes
}

// greet gives the name of the worker's own queue, if it can serve the fit.
func (h *hand) greet(ctx context.Context, g greeting) (string, error) {
	if g.Protocol != protocol {
		return "", fmt.Errorf("%s is of another release of kith-cluster", h.name)
	}
	s, err := h.open(ctx, g.Location)
	if err == nil {
		err = s.find(ctx, probeKey)
	}
	if err != nil {
		return "", fmt.Errorf("%s cannot serve: %w", h.name, err)
	}
	return h.name, nil
}

func (h *hand) step(ctx context.Context, l location, t shard.Task) (effort shard.Effort, err error) {
	defer h.idle.Reset(idleTime)
	ctx, done := context.WithCancel(ctx)
	defer done()
	go func() {
		for pause(ctx, silence/5) { // the SDK passes on only as many as are needed
			activity.RecordHeartbeat(ctx)
		}
	}()
	s, err := h.open(ctx, l)
	if err == nil {
		effort, err = h.shards.Do(ctx, s, t)
	}
	switch {
	case h.life.Err() != nil:
		err = temporal.NewNonRetryableApplicationError("it was stopped", "", nil)
	case err == nil:
	case ctx.Err() != nil:
		err = ctx.Err()
	case !errors.As(err, new(setback)): // Temporal is to try again after a setback, and after nothing else
		err = temporal.NewNonRetryableApplicationError(err.Error(), finalError, nil)
	}
	return effort, err
}
