package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/kith/kith/cluster/internal/shard"
)

// startFlows starts running the session's workflows.
func (s *Session) startFlows() error {
	s.flows = worker.New(s.server, s.ticket.Name, worker.Options{LocalActivityWorkerOnly: true, DeadlockDetectionTimeout: time.Minute})
	s.flows.RegisterWorkflowWithOptions(s.jobFlow, workflow.RegisterOptions{Name: jobWorkflow})
	s.flows.RegisterWorkflowWithOptions(s.greetFlow, workflow.RegisterOptions{Name: greetWorkflow})
	if err := s.flows.Start(); err != nil {
		return fmt.Errorf("cannot use Temporal: %w", err)
	}
	return nil
}

// runJob has a workflow take a job to its end.
func (s *Session) runJob(ctx context.Context, job string, advance shard.Advance) error {
	s.jobs.Store(job, advance)
	defer s.jobs.Delete(job)
	err := s.execute(ctx, jobWorkflow, job)
	s.unfinished = s.unfinished || err != nil
	return err
}

// advance is the coordinator's part in a step.
func (s *Session) advance(job string, done int, shards shard.Effort) (next int, err error) {
	advance, isUnderWay := s.jobs.Load(job)
	if !isUnderWay {
		return 0, errors.New("the job is over")
	}
	return advance.(shard.Advance)(done, shards)
}

// execute takes the crew through a workflow, or cancels that with ctx. All of a
// fit's workflows have its name, so the first ends any that a killed coordinator left.
func (s *Session) execute(ctx context.Context, flow string, input any) error {
	options := client.StartWorkflowOptions{
		ID: s.ticket.Name, TaskQueue: s.ticket.Name, WorkflowRunTimeout: longestRun,
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING,
	}
	// It asks afresh every so often. That shows a server that has gone, or has lost its database;
	// and now and then one misses the end of a workflow, and would answer only after 20 seconds.
	for wait := time.Second; ; wait = min(2*wait, requestTime) {
		var run client.WorkflowRun
		err := s.store.persist(ctx, func() (err error) {
			if run, err = s.server.ExecuteWorkflow(ctx, options, flow, s.crew, input); isAway(err) {
				return setback{fmt.Errorf("there is no answer from Temporal: %w", err)}
			}
			return err
		})
		if err == nil {
			err = s.await(ctx, run, wait)
		}
		if ctx.Err() != nil {
			s.stop()
			return ctx.Err()
		} else if !errors.Is(err, errNoResult) {
			return err
		}
		// From now on, to start it is to find it, for as long as the server knows it.
		options.WorkflowIDConflictPolicy = enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING
		options.WorkflowIDReusePolicy = enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE
	}
}

var errNoResult = errors.New("the workflow has not been seen to end")

// await takes the crew that a workflow ends with.
func (s *Session) await(ctx context.Context, run client.WorkflowRun, limit time.Duration) error {
	ctx, cancel := context.WithCancel(ctx) // a deadline would have the server cut its long poll short
	defer cancel()
	defer time.AfterFunc(limit, cancel).Stop()
	switch err := run.Get(ctx, &s.crew); {
	case errors.As(err, new(*temporal.WorkflowExecutionError)):
		return errors.New(cause(err))
	case err != nil && (ctx.Err() != nil || isAway(err) || errors.As(err, new(*serviceerror.NotFound))):
		return errNoResult
	default:
		return err
	}
}

func isAway(err error) bool {
	return errors.As(err, new(*serviceerror.Unavailable)) || errors.As(err, new(*serviceerror.DeadlineExceeded)) ||
		errors.As(err, new(*serviceerror.ResourceExhausted)) || errors.Is(err, context.DeadlineExceeded)
}

// stop ends the workflow. Workers hear of it at their next heartbeat, and are waited
// for only if the store is to be cleaned, lest they write to it afterwards.
func (s *Session) stop() {
	id := s.ticket.Name
	if !s.ticket.isKept() {
		ctx, cancel := context.WithTimeout(context.Background(), silence)
		defer cancel()
		if s.server.CancelWorkflow(ctx, id, "") == nil {
			_ = s.server.GetWorkflow(ctx, id, "").Get(ctx, nil)
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	_ = s.server.TerminateWorkflow(ctx, id, "", "the fit was stopped") // else its time limit ends it
}
