package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// crew is the workers that have answered a greeting on the shared queue, which only
// a live one can, and have failed no step since.
type crew struct {
	Queues  []string  // each one's own
	Sought  time.Time // when they were last greeted
	Refusal string    // the answer, then, of a worker that cannot serve
}

type greeting struct {
	Protocol int
	Location location
}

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
		switch s.workers = len(s.crew.Queues); {
		case s.workers > before:
		case s.workers >= needed:
			return nil
		case s.crew.Refusal != "" || time.Since(started) > patience:
			return s.shortage(s.crew, needed, patience)
		case !pause(ctx, time.Since(started)/4):
			return ctx.Err()
		}
	}
}

func (s *Session) shortage(c crew, needed int, waited time.Duration) error {
	if c.Refusal != "" {
		return errors.New(c.Refusal)
	}
	return fmt.Errorf("found %d of the %d workers needed on the task queue %s in %s; start them with 'kith-cluster worker'", len(c.Queues), needed, s.options.Queue, waited)
}

func (s *Session) greetFlow(ctx workflow.Context, c crew, workers int) (crew, error) {
	s.greet(ctx, &c, workers, min(s.patience(firstPatience), requestTime), 1)
	return c, ctx.Err()
}

// greet adds to a crew the workers that answer in time. Temporal picks a worker for
// each greeting, so there are enough for each of so many workers to get one, most likely.
func (s *Session) greet(ctx workflow.Context, c *crew, workers int, limit time.Duration, attempts int32) {
	const each = 3
	c.Sought, c.Refusal = workflow.Now(ctx), ""
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		TaskQueue: s.options.Queue, StartToCloseTimeout: requestTime, ScheduleToCloseTimeout: limit, RetryPolicy: retries(attempts),
	})
	answers := workflow.NewSelector(ctx)
	count := each * (min(workers, MaxShards) + 1)
	for range count {
		answers.AddFuture(workflow.ExecuteActivity(ctx, greetActivity, greeting{protocol, s.store.location}), func(answer workflow.Future) {
			var queue string
			if err := answer.Get(ctx, &queue); temporal.IsApplicationError(err) {
				c.Refusal = cause(err)
			} else if err == nil && !slices.Contains(c.Queues, queue) {
				c.Queues = append(c.Queues, queue)
			}
		})
	}
	for range count {
		answers.Select(ctx)
	}
}
