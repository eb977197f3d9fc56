package cluster

import (
	"context"
	"errors"
	"time"
)

// setback is a failure that another attempt may get past.
type setback struct{ error }

func (e setback) Unwrap() error { return e.error }

// patience is how long the coordinator waits for the server or the store to come
// back. Workers have none, as Temporal repeats their steps.
type patience struct {
	limit time.Duration
	notes Notes
}

// persist repeats a request after setbacks.
func (p patience) persist(ctx context.Context, request func() error) error {
	err := request()
	if p.limit > 0 && ctx.Err() == nil && errors.As(err, new(setback)) {
		p.notes.printf("Waiting, since %v.", err)
	}
	for since := time.Now(); errors.As(err, new(setback)) && time.Since(since) < p.limit && pause(ctx, time.Second); {
		err = request()
	}
	return err
}

// pause reports whether the time passed before ctx was done.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
