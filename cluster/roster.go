package cluster

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
)

// roster knows which workers can serve a fit. Temporal goes on listing a worker
// for minutes after it has died, so each must also answer a greeting.
type roster struct {
	queue string
	list  func(context.Context) ([]string, error)
	greet func(ctx context.Context, worker string) error
	notes Notes

	mu       sync.Mutex
	standing map[string]*standing
	waiting  int
	absent   bool // the server did not answer last time
}

type standing struct {
	live, greeting bool
	doubted        time.Time // when it was first listed, or lost
	greeted        time.Time
	refusal        error // if it answered that it cannot serve
}

const (
	lookEvery  = 25 * time.Millisecond
	greetEvery = time.Second
	// The list is read often while somebody waits for workers, and else seldom.
	hastyListEvery, calmListEvery = 100 * time.Millisecond, 2 * time.Second
	// Work is not shared out without a worker until it has had so long to answer.
	graceTime = 2 * time.Second
)

// keep updates the roster until ctx is done, or the server has been away too long.
func (r *roster) keep(ctx context.Context, patience time.Duration) error {
	var greetings sync.WaitGroup
	defer greetings.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for looked, answered := (time.Time{}), time.Now(); pause(ctx, hastyListEvery); {
		r.mu.Lock()
		calm := r.waiting == 0
		r.mu.Unlock()
		if calm && time.Since(looked) < calmListEvery {
			continue
		}
		looked = time.Now()
		workers, err := r.list(ctx)
		if ctx.Err() != nil {
			break
		}
		for _, worker := range r.update(workers, err) {
			greetings.Go(func() { r.hear(worker, r.greet(ctx, worker)) })
		}
		if err == nil {
			answered = time.Now()
		} else if time.Since(answered) > patience {
			return fmt.Errorf("no answer from Temporal for %s: %w", patience, err)
		}
	}
	return nil
}

// update takes the server's list, and gives the workers that are due a greeting.
func (r *roster) update(workers []string, err error) (due []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil && !r.absent {
		r.notes.printf("Temporal is not answering; waiting for it.")
	}
	if r.absent = err != nil; r.absent {
		return nil
	}
	for _, worker := range workers {
		if r.standing[worker] == nil {
			r.standing[worker] = &standing{doubted: time.Now()}
		}
		if s := r.standing[worker]; !s.live && !s.greeting && time.Since(s.greeted) > greetEvery {
			s.greeting, s.greeted, due = true, time.Now(), append(due, worker)
		}
	}
	return due
}

func (r *roster) hear(worker string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.standing[worker]
	s.live, s.greeting = err == nil, false
	if !isRefusal(err) {
		s.refusal = nil
	} else if s.refusal == nil {
		s.refusal = fmt.Errorf("%s cannot serve: %s", worker, cause(err))
		r.notes.printf("%v.", s.refusal)
	}
}

// lose sets a worker aside until it answers a greeting.
func (r *roster) lose(worker string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.standing[worker]
	s.live, s.doubted = false, time.Now()
	r.notes.printf("Lost %s; its shards go to the workers that answer.", worker)
}

// await gives the live workers, in a fixed order, once there are enough. If
// strict, it does not wait for one that has refused to think again.
func (r *roster) await(ctx context.Context, enough int, patience time.Duration, strict bool) ([]string, error) {
	r.addWaiting(1)
	defer r.addWaiting(-1)
	for started := time.Now(); ; {
		live, undecided, refusal := r.count()
		switch {
		case len(live) >= enough && !undecided:
			return live, nil
		case refusal != nil && len(live) < enough && (strict && !undecided || time.Since(started) > patience):
			return nil, refusal
		case len(live) < enough && time.Since(started) > patience:
			return nil, fmt.Errorf("found %d of the %d workers needed on the task queue %s in %s; start them with 'kith-cluster worker'", len(live), enough, r.queue, patience)
		case !pause(ctx, lookEvery):
			return nil, ctx.Err()
		}
	}
}

func (r *roster) addWaiting(n int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.waiting += n
}

// count also says whether some worker may be about to answer.
func (r *roster) count() (live []string, undecided bool, refusal error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, worker := range slices.Sorted(maps.Keys(r.standing)) {
		switch s := r.standing[worker]; {
		case s.live:
			live = append(live, worker)
		case s.refusal != nil:
			refusal = s.refusal
		case time.Since(s.doubted) < graceTime:
			undecided = true
		}
	}
	return live, undecided, refusal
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
