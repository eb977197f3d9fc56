package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/temporal"
	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/cluster/internal/shard"
)

// A step that fails so often, on whichever machines, ends the fit.
const mostAttempts = 8

// setback is a failure that another attempt may get past.
type setback struct{ error }

func (e setback) Unwrap() error { return e.error }

// runJob sees a job through, whatever befalls the workers and the server.
func (s *Session) runJob(ctx context.Context, job string, lead shard.Lead) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.alive, cancel)()

	var failures atomic.Int32 // of the current step
	group, ctx := errgroup.WithContext(ctx)
	persist := func(attempt func() error) error {
		for {
			err := attempt()
			if !errors.As(err, new(setback)) {
				return err
			}
			failed := failures.Add(1)
			if failed >= mostAttempts {
				return fmt.Errorf("a step failed %d times: %w", failed, err)
			}
			if !pause(ctx, time.Duration(failed-1)*time.Second) {
				return ctx.Err()
			}
		}
	}
	group.Go(func() error { return persist(func() error { return lead(ctx, func() { failures.Store(0) }) }) })
	group.Go(func() error { return persist(func() error { return s.staff(ctx, job) }) })
	if err := group.Wait(); err == nil || s.alive.Err() == nil {
		return err
	}
	return context.Cause(s.alive)
}

// staff keeps workers at a job, shift after shift, until it is done or one fails.
func (s *Session) staff(ctx context.Context, job string) error {
	for {
		workers, err := s.roster.await(ctx, 1, s.patience(laterPatience), false)
		if err != nil {
			return err
		}
		duties := make([]duty, min(len(workers), s.coordinator.Shards))
		for i := range duties {
			duties[i] = duty{Worker: workers[i], Location: s.store.location, Job: job}
			for number := i; number < s.coordinator.Shards; number += len(duties) {
				duties[i].Shards = append(duties[i].Shards, number)
			}
		}
		outcomes, err := s.shift(ctx, duties)
		if err != nil {
			return err
		}
		if done, err := s.review(duties, outcomes); done || err != nil {
			return err
		}
	}
}

// shift runs a workflow to its end, which it hastens if ctx ends or if a new
// worker could take on some of the shards.
func (s *Session) shift(ctx context.Context, duties []duty) (outcomes []outcome, err error) {
	options := s.nextWorkflow(longestShift)
	// Workers that had not stopped would write to the store after it was cleaned.
	lingering, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(stoppingTime, stop)
		s.cancel(lingering, options.ID)
	})()
	go func() {
		for len(duties) < s.coordinator.Shards && pause(lingering, time.Second) {
			if live, _, _ := s.roster.count(); len(live) > len(duties) {
				s.cancel(lingering, options.ID)
				return
			}
		}
	}()

	err = s.execute(lingering, options, &outcomes, shiftWorkflow, duties)
	switch {
	case ctx.Err() != nil:
		if err != nil {
			s.terminate(options.ID, "the fit has ended")
		}
		return nil, ctx.Err()
	case errors.As(err, new(*serviceerror.NotFound)), errors.As(err, new(*temporal.TimeoutError)):
		// A server without a database forgets its workflows when it restarts.
		return nil, setback{fmt.Errorf("the server ended a workflow: %w", err)}
	case temporal.IsCanceledError(err):
		return make([]outcome, len(duties)), nil
	}
	return outcomes, err
}

// review says whether a shift finished its job, and sets aside workers that failed.
func (s *Session) review(duties []duty, outcomes []outcome) (done bool, err error) {
	done = true
	var slowest time.Duration
	for i, o := range outcomes {
		switch done, slowest = done && o.Done, max(slowest, o.ShardTime); {
		case o.Final:
			return false, errors.New(o.Failure)
		case o.Failure != "":
			s.roster.lose(duties[i].Worker)
			err = setback{fmt.Errorf("%s: %s", duties[i].Worker, o.Failure)}
		}
	}
	if slowest > 0 {
		s.shardTimes = append(s.shardTimes, slowest)
	}
	return done, err
}
