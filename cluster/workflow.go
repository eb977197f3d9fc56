package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/kith/kith/internal/shard"
)

// The workflows run in the coordinator, so a lost worker never holds one up, and
// a lost coordinator starts no more work. Only keys and settings go through
// Temporal; all else is in the store.
const (
	jobWorkflow   = "kith-job"
	greetWorkflow = "kith-greet"
	stepActivity  = "kith-step"
	greetActivity = "kith-greet"
	workerPrefix  = "kith-worker:" // of a worker's identity, which also names its queue

	// protocol changes with anything that coordinators and workers exchange.
	protocol = 1
	probeKey = "probe"
)

const (
	heartbeatEvery = time.Second
	// A worker that is silent for so long is taken for lost.
	silence = 10 * time.Second
	// A step that fails so often, on whichever workers, ends the fit.
	mostAttempts = 8
	longestStep  = 7 * 24 * time.Hour
)

type greeting struct {
	Protocol int
	Location location
}

// task is one worker's share of a step.
type task struct {
	Location   location
	Job        shard.Job
	Step       int
	Mine, Todo []int // the shards that it is to keep, and those not yet done
}

// on sends activities to one worker. Trying again is left to the workflow, which
// can choose another.
func on(ctx workflow.Context, worker string, limit time.Duration) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		TaskQueue: worker, ScheduleToStartTimeout: silence, HeartbeatTimeout: silence, StartToCloseTimeout: limit,
		WaitForCancellation: true, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1},
	})
}

func (s *Session) greetFlow(ctx workflow.Context, worker string) error {
	return workflow.ExecuteActivity(on(ctx, worker, silence), greetActivity, greeting{protocol, s.store.location}).Get(ctx, nil)
}

func (s *Session) jobFlow(ctx workflow.Context, job shard.Job) error {
	ctx = workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{
		StartToCloseTimeout: longestStep, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: mostAttempts},
	})
	for step := job.From; step < job.Until; step = job.Next(step) {
		if workflow.GetInfo(ctx).GetContinueAsNewSuggested() { // a history has a limited length
			job.From = step
			return workflow.NewContinueAsNewError(ctx, jobWorkflow, job)
		}
		slowest, err := s.everyShard(ctx, job, step)
		if err != nil {
			return err
		}
		if err := workflow.ExecuteLocalActivity(ctx, s.finish, job, step, slowest).Get(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}

// everyShard has a step done on each shard, and moves the shards of workers that
// fail to those that are left.
func (s *Session) everyShard(ctx workflow.Context, job shard.Job, step int) (slowest time.Duration, err error) {
	done := make([]bool, job.Shards)
	var lost []string
	for range mostAttempts {
		var workers []string
		if err := workflow.ExecuteLocalActivity(ctx, s.enlist, lost).Get(ctx, &workers); err != nil {
			return 0, err
		}
		tasks, futures := make([]task, len(workers)), make([]workflow.Future, len(workers))
		for i, worker := range workers {
			t := task{Location: s.store.location, Job: job, Step: step}
			for number := i; number < job.Shards; number += len(workers) {
				t.Mine = append(t.Mine, number)
			}
			if t.Todo = slices.DeleteFunc(slices.Clone(t.Mine), func(number int) bool { return done[number] }); len(t.Todo) > 0 {
				tasks[i], futures[i] = t, workflow.ExecuteActivity(on(ctx, worker, longestStep), stepActivity, t)
			}
		}
		lost = nil
		var final error
		for i, future := range futures {
			if future == nil {
				continue
			}
			var took time.Duration
			if failure := future.Get(ctx, &took); isFinal(failure) {
				final = failure
			} else if failure != nil {
				lost, err = append(lost, workers[i]), fmt.Errorf("%s: %s", workers[i], cause(failure))
				continue
			}
			for _, number := range tasks[i].Todo {
				done[number] = true
			}
			slowest = max(slowest, took)
		}
		if final != nil || lost == nil || ctx.Err() != nil {
			return slowest, cmp.Or(ctx.Err(), final)
		}
	}
	return 0, fmt.Errorf("a step failed %d times, last on %s", mostAttempts, err.Error())
}

func isFinal(err error) bool {
	failure, isOurs := errors.AsType[*temporal.ApplicationError](err)
	return isOurs && failure.NonRetryable() || temporal.IsPanicError(err)
}

// isRefusal tells a worker's own failure from its silence.
func isRefusal(err error) bool { return temporal.IsApplicationError(err) }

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

func (s *Session) enlist(ctx context.Context, lost []string) ([]string, error) {
	s.roster.lose(lost)
	workers, err := s.roster.await(ctx, 1, s.patience(laterPatience), false)
	return workers, classify(ctx, err)
}

func (s *Session) finish(ctx context.Context, job shard.Job, step int, slowest time.Duration) error {
	started := time.Now()
	if err := job.Finish(ctx, s.store, step); err != nil {
		return classify(ctx, err)
	}
	s.meter.finished(job, step, slowest, time.Since(started))
	return nil
}
