package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
)

// setback is a failure that another attempt may get past.
type setback struct{ error }

func (e setback) Unwrap() error { return e.error }

// persist repeats a request that the coordinator makes outside any workflow, for
// as long as the server or the store may be coming back.
func (s *Session) persist(ctx context.Context, request func() error) error {
	var since time.Time
	for {
		err := request()
		if !errors.As(err, new(setback)) || ctx.Err() != nil {
			return err
		}
		if since.IsZero() {
			since = time.Now()
			s.options.Notes.printf("Waiting, since %v.", err)
		}
		if time.Since(since) > s.patience(laterPatience) || !pause(ctx, time.Second) {
			return err
		}
	}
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

// ifAway makes a setback of an error that says that the server is not answering.
func ifAway(err error) error {
	away := errors.As(err, new(*serviceerror.Unavailable)) || errors.As(err, new(*serviceerror.DeadlineExceeded)) ||
		errors.As(err, new(*serviceerror.ResourceExhausted)) || errors.Is(err, context.DeadlineExceeded)
	if away && !errors.As(err, new(*temporal.WorkflowExecutionError)) {
		return setback{fmt.Errorf("there is no answer from Temporal: %w", err)}
	}
	return err
}

// execute runs a workflow to its end, or cancels it with ctx.
func (s *Session) execute(ctx context.Context, result any, flow string, input ...any) error {
	options := client.StartWorkflowOptions{
		ID: s.name + "-" + randomName(), TaskQueue: s.name, WorkflowRunTimeout: longestRun,
		// Starting it again, after an answer was lost, finds the first.
		WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
	}
	var run client.WorkflowRun
	err := s.persist(ctx, func() (err error) {
		run, err = s.server.ExecuteWorkflow(ctx, options, flow, input...)
		return ifAway(err)
	})
	if err == nil {
		err = s.await(ctx, run, result)
	}
	if ctx.Err() != nil {
		s.stop(options.ID)
		return ctx.Err()
	}
	if errors.As(err, new(*temporal.WorkflowExecutionError)) {
		return errors.New(cause(err))
	}
	return err
}

// await asks afresh every so often. That shows a server that has gone; and now and
// then one misses the end of a workflow, and would answer only after 20 seconds.
func (s *Session) await(ctx context.Context, run client.WorkflowRun, result any) error {
	for wait := time.Second; ; wait = min(2*wait, requestTime) {
		request, cancel := context.WithCancel(ctx)
		impatience := time.AfterFunc(wait, cancel)
		err := ifAway(run.Get(request, result))
		answered := impatience.Stop() && !errors.As(err, new(setback))
		if cancel(); answered || err == nil || ctx.Err() != nil {
			return err
		}
		err = s.persist(ctx, func() error {
			hasty, cancel := context.WithTimeout(ctx, requestTime)
			defer cancel()
			_, err := s.server.CheckHealth(hasty, &client.CheckHealthRequest{})
			return ifAway(err)
		})
		if errors.As(err, new(setback)) {
			return err
		}
	}
}

// stop ends a workflow. Workers hear of it at their next heartbeat, and are waited
// for only if the store is to be cleaned, lest they write to it afterwards.
func (s *Session) stop(id string) {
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

// stopEarlier ends the workflows that a killed coordinator left.
func (s *Session) stopEarlier(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	running, err := s.server.ListWorkflow(ctx, &workflowservice.ListWorkflowExecutionsRequest{
		Query: fmt.Sprintf("TaskQueue = '%s' AND ExecutionStatus = 'Running'", s.name),
	})
	if err != nil {
		s.options.Notes.printf("Warning: cannot list the workflows that the earlier attempt left: %v.", err)
	}
	for _, w := range running.GetExecutions() {
		s.stop(w.GetExecution().GetWorkflowId())
	}
}
