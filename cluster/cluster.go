// Package cluster runs a fit's networks on many machines. Each machine calls
// [Work]; one more calls [Open], and gives the session's Remote to kith.Fit.
// They meet at a Temporal server, and exchange data through a folder or a bucket.
//
// The graph is cut into shards. Workers train on their own shards for a round,
// the parameters are averaged, and so on; then the graph is embedded layer by
// layer, with no link cut. The model depends on the number of shards, but not on
// how many workers there were or on what befell them or the coordinator.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"github.com/kith/kith"
	"github.com/kith/kith/cluster/internal/shard"
	"github.com/kith/kith/progress"
)

const (
	// DefaultQueue is the Temporal task queue on which workers wait to be found.
	DefaultQueue = "kith"
	// MaxShards keeps the objects that each pair of shards exchanges countable.
	MaxShards = 256
)

// Options steers a Session. Only Store must be set.
type Options struct {
	// Store is a folder or file:// URL that every machine mounts at the same
	// path, or an s3://bucket/folder URL with the options of gocloud.dev/blob.
	Store string
	Queue string // "" means DefaultQueue
	// Workers is how many to wait for at the start; 0 takes those that are there.
	// More may join at any time, and all but one may leave.
	Workers int
	Shards  int // 0 means one for each worker at the start, or as many as before if the fit resumes
	// Checkpoints names a folder on this machine in which the session notes where
	// its work is. If the fit fails or is killed, the same fit resumes from there.
	Checkpoints string
	// Patience is how long to wait for workers, or for the server or the store to come back.
	// 0 means 30 seconds at the start and 10 minutes once work has begun.
	Patience time.Duration

	Threads  int // for cutting the shards; 0 means every core
	Progress progress.Func
	Notes    Notes
}

// Notes hears of events that an operator would want to know. It may be called
// from several goroutines at once.
type Notes func(format string, args ...any)

func (n Notes) printf(format string, args ...any) {
	if n != nil {
		n(format, args...)
	}
}

const (
	firstPatience, laterPatience = 30 * time.Second, 10 * time.Minute
	// A server or store gets so long to answer a small request.
	requestTime = 10 * time.Second
)

// Session is the coordinator of one fit.
type Session struct {
	options     Options
	server      client.Client
	ticket      *ticket
	store       *store
	flows       worker.Worker
	crew        crew
	workers     int // at the start
	coordinator *shard.Coordinator
	jobs        sync.Map // the shard.Advance of the one under way, by its folder
	unfinished  bool
}

// Open checks that the store can be written and that there are workers who can
// read it. Close the session once the fit has returned.
func Open(ctx context.Context, server client.Client, o Options) (*Session, error) {
	if o.Shards < 0 || o.Shards > MaxShards {
		return nil, fmt.Errorf("shards is %d; it must be from 1 to %d", o.Shards, MaxShards)
	}
	o.Queue = cmp.Or(o.Queue, DefaultQueue)
	t, err := claimTicket(o.Checkpoints)
	if err != nil {
		return nil, err
	}
	s := &Session{options: o, server: server, ticket: t}
	if err := s.open(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Session) open(ctx context.Context) (err error) {
	o, t := s.options, s.ticket
	if s.store, err = openStore(ctx, o.Store, t.Name); err != nil {
		return err
	}
	s.store.patience = patience{s.patience(laterPatience), o.Notes}
	switch {
	case !t.resumed: // noted at once, so that a kill leaves nothing that the next attempt does not clean
		t.Store = s.store.String()
		if err := t.save(ctx); err != nil {
			return err
		}
	case t.Store == s.store.String():
		o.Notes.printf("Resuming %s.", t.Name)
	default:
		o.Notes.printf("An earlier attempt left its folder %s in the store %s; delete it by hand.", t.Name, t.Store)
	}
	if err := s.startFlows(); err != nil {
		return err
	}
	if err := s.muster(ctx); err != nil {
		return err
	}
	t.Store, t.Shards = s.store.String(), cmp.Or(o.Shards, t.Shards, min(s.workers, MaxShards))
	s.coordinator = &shard.Coordinator{Store: s.store, Shards: t.Shards, Run: s.runJob, Threads: o.Threads, Progress: o.Progress}
	return t.save(ctx)
}

// Remote is for kith.FitOptions, in one fit.
func (s *Session) Remote() kith.Remote { return s.coordinator }

// Keep has Close leave the work in the store, as it does if the training failed.
// Call it if something after that fails, such as saving the model.
func (s *Session) Keep() { s.unfinished = true }

// Close removes all that the fit put in the store, unless it failed and
// Options.Checkpoints lets another attempt go on from there.
func (s *Session) Close() error {
	defer s.ticket.release()
	if s.flows != nil {
		s.flows.Stop()
	}
	if s.store == nil {
		return nil
	}
	defer s.store.bucket.Close()
	if begun := s.coordinator != nil && s.coordinator.Begun(); s.ticket.isKept() && (begun && s.unfinished || !begun && s.ticket.resumed) {
		s.options.Notes.printf("The same command goes on from the work in %s/%s. To give it up, delete that and %s.", s.store, s.store.Prefix, s.ticket.folder)
		return nil
	}
	s.ticket.discard()
	if err := s.store.Remove(context.Background(), ""); err != nil {
		return fmt.Errorf("%w; delete its folder %s by hand", err, s.store.Prefix)
	}
	return nil
}

func (s *Session) patience(usual time.Duration) time.Duration {
	return cmp.Or(s.options.Patience, usual)
}
