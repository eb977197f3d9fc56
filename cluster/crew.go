package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/kith/kith/internal/base/list"
)

// crew is the workers of a fit. They are found by greetings on the shared queue,
// which only a live worker can answer.
type crew struct {
	Members []*member
	Sought  time.Time // when more were last looked for
	Refusal string    // the last answer of a worker that cannot serve
}

type member struct {
	Queue  string // its own
	Shards []int
}

type greeting struct {
	Protocol int
	Location location
}

// While some worker has two shards, more are looked for so often.
const seekEvery = 30 * time.Second

// muster greets workers until there are enough, and a round has found no more.
func (s *Session) muster(ctx context.Context) error {
	o, patience := s.options, s.patience(firstPatience)
	needed := max(1, o.Workers)
	hint := time.AfterFunc(4*time.Second, func() { o.Notes.printf("Waiting for workers on the task queue %s.", o.Queue) })
	defer hint.Stop()
	for started := time.Now(); ; {
		before := s.workers
		if err := s.execute(ctx, greetWorkflow, max(needed, 2*before)); err != nil {
			return err
		}
		switch s.workers = len(s.crew.Members); {
		case s.workers > before:
		case s.workers >= needed:
			return nil
		case s.crew.Refusal != "":
			return errors.New(s.crew.Refusal)
		case time.Since(started) > patience:
			return fmt.Errorf("found %d of the %d workers needed on the task queue %s in %s; start them with 'kith-cluster worker'", s.workers, needed, o.Queue, patience)
		case !pause(ctx, time.Since(started)/4):
			return ctx.Err()
		}
	}
}

// greetFlow adds to a crew the workers that answer in time, and expects about so many.
func (s *Session) greetFlow(ctx workflow.Context, c crew, workers int) (crew, error) {
	greetings := s.seek(ctx, &c, workers, min(s.patience(firstPatience), requestTime))
	for _, g := range greetings {
		_ = g.Get(ctx, nil)
	}
	c.admit(ctx, greetings)
	return c, ctx.Err()
}

// seek sends enough greetings for each of so many workers to get one, most likely.
// Temporal picks a worker for each, and one that is passed over is in the next round.
func (s *Session) seek(ctx workflow.Context, c *crew, workers int, limit time.Duration) (greetings []workflow.Future) {
	const each = 3
	c.Sought = workflow.Now(ctx)
	for range each * (min(workers, MaxShards) + 1) {
		greetings = append(greetings, s.greet(ctx, limit, 1))
	}
	return greetings
}

func (s *Session) greet(ctx workflow.Context, limit time.Duration, attempts int32) workflow.Future {
	return workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		TaskQueue: s.options.Queue, StartToCloseTimeout: requestTime, ScheduleToCloseTimeout: limit, RetryPolicy: retries(attempts),
	}), greetActivity, greeting{protocol, s.store.location})
}

// ensureCrew waits for a worker if none is left. Temporal repeats the greeting until one can serve.
func (s *Session) ensureCrew(ctx workflow.Context, c *crew) error {
	if len(c.Members) > 0 {
		return nil
	}
	greeting := s.greet(ctx, s.patience(laterPatience), 0)
	err := greeting.Get(ctx, nil)
	if c.admit(ctx, []workflow.Future{greeting}); temporal.IsTimeoutError(err) && !temporal.IsApplicationError(err) {
		return fmt.Errorf("no worker has answered on the task queue %s for %s", s.options.Queue, s.patience(laterPatience))
	}
	return err
}

// admit takes on the workers that have answered so far.
func (c *crew) admit(ctx workflow.Context, greetings []workflow.Future) {
	for _, g := range greetings {
		if !g.IsReady() {
			continue
		}
		var queue string
		if err := g.Get(ctx, &queue); temporal.IsApplicationError(err) {
			c.Refusal = cause(err)
		} else if err == nil && !slices.ContainsFunc(c.Members, func(m *member) bool { return m.Queue == queue }) {
			c.Members = append(c.Members, &member{Queue: queue})
		}
	}
}

// dismiss has others sought at once.
func (c *crew) dismiss(lost *member) {
	c.Members, c.Sought = slices.DeleteFunc(c.Members, func(m *member) bool { return m == lost }), time.Time{}
}

// deal spreads so many shards evenly, and moves as few as it can.
func (c *crew) deal(shards int) {
	byLoad := func(a, b *member) int { return len(a.Shards) - len(b.Shards) }
	loose := list.Indices[int](shards)
	for _, m := range c.Members {
		loose = slices.DeleteFunc(loose, func(shard int) bool { return slices.Contains(m.Shards, shard) })
	}
	for _, shard := range loose {
		least := slices.MinFunc(c.Members, byLoad)
		least.Shards = append(least.Shards, shard)
	}
	for {
		least, most := slices.MinFunc(c.Members, byLoad), slices.MaxFunc(c.Members, byLoad)
		if byLoad(most, least) <= 1 {
			return
		}
		least.Shards, most.Shards = append(least.Shards, most.Shards[0]), most.Shards[1:]
	}
}
