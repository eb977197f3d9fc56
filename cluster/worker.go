package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"go.temporal.io/api/serviceerror"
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

// A worker lets go of a fit's shards once it has had no work for so long.
const idleTime = 2 * time.Minute

// Work serves fits until ctx is done. It keeps nothing that the store does not,
// so it can be stopped or killed at any time.
func Work(ctx context.Context, server client.Client, o WorkerOptions) error {
	queue := cmp.Or(o.Queue, DefaultQueue)
	host, _ := os.Hostname()
	name := fmt.Sprintf("%s%s:%d:%s", workerPrefix, host, os.Getpid(), randomName())
	h := newHand(server, o)
	defer h.shards.ReleaseIfIdle()
	defer h.idle.Stop()

	// It polls the common queue only to be listed there. Work comes on a queue
	// of its own, so that a shard stays where it is loaded.
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	for _, queue := range []string{name, queue} {
		w := worker.New(server, queue, worker.Options{
			Identity: name, DisableWorkflowWorker: true, OnFatalError: func(err error) { stop(fatalError{err}) },
			// A worker that is stopped says so, and spares the fit its wait for a heartbeat.
			BackgroundActivityContext: ctx, WorkerStopTimeout: stoppingTime,
		})
		w.RegisterActivityWithOptions(h.greet, activity.RegisterOptions{Name: greetActivity})
		w.RegisterActivityWithOptions(h.follow, activity.RegisterOptions{Name: followActivity})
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
	server client.Client
	shards *shard.Worker
	idle   *time.Timer // frees the shards
}

func newHand(server client.Client, o WorkerOptions) *hand {
	shards := &shard.Worker{Threads: o.Threads, Memory: o.Memory, Patience: idleTime}
	shards.Loaded = func(number, nodes int) { o.Notes.printf("Loaded shard %d: %d nodes.", number, nodes) }
	return &hand{server, shards, time.AfterFunc(idleTime, func() {
		shards.ReleaseIfIdle()
		debug.FreeOSMemory()
	})}
}

// greet shows that the worker is alive, and can serve the fit.
func (*hand) greet(ctx context.Context, g greeting) error {
	if g.Protocol != protocol {
		return errors.New("it is of another release of kith-cluster")
	}
	s, err := g.Location.open(ctx)
	if err != nil {
		return err
	}
	defer s.bucket.Close()
	return s.find(ctx, probeKey)
}

var errDismissed = errors.New("the shift is over")

// follow does a duty until its job is done, the shift ends, or it has had nothing
// to do for idleTime.
func (h *hand) follow(ctx context.Context, d duty) (outcome, error) {
	defer h.idle.Reset(idleTime)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() { stop(h.heartbeat(ctx)) }()

	s, err := d.Location.open(ctx)
	if err != nil {
		return outcome{}, err
	}
	defer s.bucket.Close()
	shardTime, err := h.shards.Follow(ctx, s, d.Job, d.Shards)
	switch {
	case err == nil || errors.Is(err, shard.ErrWaiting) || errors.Is(context.Cause(ctx), errDismissed):
		return outcome{Done: err == nil, ShardTime: shardTime}, nil
	case ctx.Err() != nil:
		return outcome{}, temporal.NewApplicationError("it was stopped, or cut off from Temporal", "stopped")
	case errors.As(err, new(setback)):
		return outcome{}, temporal.NewApplicationError(err.Error(), "store")
	}
	return outcome{}, temporal.NewNonRetryableApplicationError(err.Error(), "fit", nil)
}

// heartbeat returns once the activity should end. The SDK's own would end it the
// first time that a busy server took a second to answer.
func (h *hand) heartbeat(ctx context.Context) error {
	token := activity.GetInfo(ctx).TaskToken
	for heard := time.Now(); pause(ctx, heartbeatEvery); {
		request, cancel := context.WithTimeout(ctx, silence)
		err := h.server.RecordActivityHeartbeat(request, token)
		cancel()
		switch {
		case err == nil:
			heard = time.Now()
		case temporal.IsCanceledError(err) || errors.As(err, new(*serviceerror.NotFound)):
			return errDismissed
		case time.Since(heard) > silence:
			return err
		}
	}
	return nil
}
