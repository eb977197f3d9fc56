package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/kith/kith/cluster/internal/shard"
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
	protocol = 5
)

const (
	// A worker that is silent for so long is taken for lost. The SDK sends a
	// heartbeat after four fifths of it.
	silence = 15 * time.Second
	// A step that loses workers so many times in turn ends the fit.
	mostLosses = 8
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
		done, shards := step, s.coordinator.Shards
		err := workflow.ExecuteLocalActivity(here, s.advance, job, done, effort).Get(ctx, &step)
		if err != nil || step == shard.NoStep {
			return c, err
		}
		if done != shard.NoStep && workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			return c, workflow.NewContinueAsNewError(ctx, jobWorkflow, c, job)
		}
		var greetings []workflow.Future
		if len(c.Members) < shards && workflow.Now(ctx).Sub(c.Sought) > seekEvery {
			greetings = s.seek(ctx, &c, len(c.Members), requestTime)
		}
		if effort, err = s.step(ctx, &c, job, step, shards); err != nil {
			return c, err
		}
		c.admit(ctx, greetings)
	}
}

func retries(attempts int32) *temporal.RetryPolicy {
	return &temporal.RetryPolicy{MaximumAttempts: attempts, MaximumInterval: 5 * time.Second}
}

// step has the workers do their shards' parts, and leaves it to Temporal to try
// again. If one is lost, or fails every time, its shards go to the others.
func (s *Session) step(ctx workflow.Context, c *crew, job string, step, shards int) (total shard.Effort, err error) {
	done := map[int]bool{}
	var loss error
	for range mostLosses {
		if err := s.ensureCrew(ctx, c); err != nil {
			return total, err
		}
		c.deal(shards)
		parts := make([]workflow.Future, len(c.Members))
		for i, m := range c.Members {
			if due := slices.DeleteFunc(slices.Clone(m.Shards), func(shard int) bool { return done[shard] }); len(due) > 0 {
				parts[i] = workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
					TaskQueue: m.Queue, ScheduleToStartTimeout: silence / 2, HeartbeatTimeout: silence, StartToCloseTimeout: longestRun,
					RetryPolicy: retries(4), WaitForCancellation: true,
				}), stepActivity, s.store.location, shard.Task{Job: job, Step: step, Due: due, Hosted: m.Shards})
			}
		}
		for i, m := range slices.Clone(c.Members) {
			if parts[i] == nil {
				continue
			}
			var own shard.Effort
			switch failure := parts[i].Get(ctx, &own); {
			case failure == nil:
				total = total.And(own)
				for _, shard := range m.Shards {
					done[shard] = true
				}
			case ctx.Err() != nil || isFinal(failure):
				err = cmp.Or(err, failure)
			default:
				loss = failure
				if c.dismiss(m); !workflow.IsReplaying(ctx) {
					s.options.Notes.printf("Lost %s (%s); its shards go to the workers that answer.", m.Queue, cause(loss))
				}
			}
		}
		if err != nil || len(done) == shards {
			return total, err
		}
	}
	return total, fmt.Errorf("a step failed on %d workers in turn: %s", mostLosses, cause(loss))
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
