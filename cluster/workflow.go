package cluster

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/kith/kith/cluster/internal/shard"
	"github.com/kith/kith/internal/base/list"
)

// The workflows run in the coordinator, so a lost worker never holds one up, and
// a lost coordinator starts no more work. Only keys go through Temporal; all else
// is in the store.
const (
	jobWorkflow   = "kith-job"
	greetWorkflow = "kith-greet"
	stepActivity  = "kith-step"  // on a worker's own queue, so that a shard stays where it is loaded
	greetActivity = "kith-greet" // on the queue that all workers share

	// protocol changes with anything that coordinators and workers exchange.
	protocol = 6
)

const (
	// A worker that is silent for so long is taken for lost. The SDK sends a
	// heartbeat after four fifths of it.
	silence = 15 * time.Second
	// A step that loses workers so many times in turn ends the fit.
	mostLosses = 8
	// While some worker has two shards, more are looked for so often.
	seekEvery = 30 * time.Second
	// This ends the workflow of a coordinator that was killed and never resumed.
	longestRun = 7 * 24 * time.Hour
)

// jobFlow is the loop of a training, or of a run over the graph: in each step
// every shard does its part, and then the coordinator merges them.
func (s *Session) jobFlow(ctx workflow.Context, c crew, job string) (crew, error) {
	// The coordinator waits for its store by itself, so a failure here is final.
	here := workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{StartToCloseTimeout: longestRun, RetryPolicy: retries(1)})
	var effort shard.Effort
	for step := shard.NoStep; ; {
		done := step
		err := workflow.ExecuteLocalActivity(here, s.advance, job, done, effort).Get(ctx, &step)
		if err != nil || step == shard.NoStep {
			return c, err
		}
		if done != shard.NoStep && workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			return c, workflow.NewContinueAsNewError(ctx, jobWorkflow, c, job)
		}
		if len(c.Queues) < s.coordinator.Shards && workflow.Now(ctx).Sub(c.Sought) > seekEvery {
			workflow.Go(ctx, func(ctx workflow.Context) { s.greet(ctx, &c, len(c.Queues), requestTime, 1) })
		}
		if effort, err = s.step(ctx, &c, shard.Task{Job: job, Step: step}); err != nil {
			return c, err
		}
	}
}

func retries(attempts int32) *temporal.RetryPolicy {
	return &temporal.RetryPolicy{MaximumAttempts: attempts, MaximumInterval: 5 * time.Second}
}

// step deals the shards to the workers in turn, and leaves it to Temporal to try
// again. If one is lost, or fails every time, the others do the step without it.
func (s *Session) step(ctx workflow.Context, c *crew, task shard.Task) (shard.Effort, error) {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		ScheduleToStartTimeout: silence / 2, HeartbeatTimeout: silence, StartToCloseTimeout: longestRun, RetryPolicy: retries(4), WaitForCancellation: true,
	})
	for attempt, patience := 1, s.patience(laterPatience); ; attempt++ {
		if len(c.Queues) == 0 {
			if s.greet(ctx, c, 0, patience, 0); len(c.Queues) == 0 {
				return shard.Effort{}, s.shortage(*c, 1, patience)
			}
		}
		queues := slices.Clone(list.First(c.Queues, s.coordinator.Shards))
		parts := make([]workflow.Future, len(queues))
		for i, queue := range queues {
			task.Worker, task.Workers = i, len(queues)
			parts[i] = workflow.ExecuteActivity(workflow.WithTaskQueue(ctx, queue), stepActivity, s.store.location, task)
		}
		var total, own shard.Effort
		var final, loss error
		for i, queue := range queues {
			switch err := parts[i].Get(ctx, &own); {
			case err == nil:
				total = total.And(own)
			case ctx.Err() != nil || isFinal(err):
				final = err
			default:
				loss, c.Sought = err, time.Time{}
				if c.Queues = slices.DeleteFunc(c.Queues, func(q string) bool { return q == queue }); !workflow.IsReplaying(ctx) {
					s.options.Notes.printf("Lost %s (%s); its shards go to the workers that answer.", queue, cause(loss))
				}
			}
		}
		if final != nil || loss == nil {
			return total, final
		} else if attempt == mostLosses {
			return total, fmt.Errorf("a step failed on %d workers in turn: %s", mostLosses, cause(loss))
		}
	}
}

// finalError is the type of an activity's error that would only happen again.
const finalError = "final"

func isFinal(err error) bool {
	failure, isOurs := errors.AsType[*temporal.ApplicationError](err)
	return isOurs && failure.Type() == finalError || temporal.IsPanicError(err)
}

// cause is err without Temporal's account of how it travelled.
func cause(err error) string {
	if failure, isOurs := errors.AsType[*temporal.ApplicationError](err); isOurs {
		return failure.Message()
	}
	if temporal.IsTimeoutError(err) {
		return "it stopped answering; was it out of memory?"
	}
	return err.Error()
}
