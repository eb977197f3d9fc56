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

	"github.com/kith/kith/internal/shard"
)

func (s *Session) nextWorkflow() client.StartWorkflowOptions {
	return client.StartWorkflowOptions{
		ID: fmt.Sprintf("%s-%d", s.name, s.started.Add(1)), TaskQueue: s.name,
		// Starting it again, after an answer was lost, finds the first.
		WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
	}
}

func (s *Session) greet(ctx context.Context, worker string) error {
	options := s.nextWorkflow()
	options.WorkflowExecutionTimeout = 2 * silence
	return s.execute(ctx, options, greetWorkflow, worker)
}

// runJob sees a job through, however often the server goes away.
func (s *Session) runJob(ctx context.Context, job shard.Job, reached func(step int)) error {
	defer s.meter.follow(job, reached)()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.alive, cancel)()
	options := s.nextWorkflow()
	err := s.execute(ctx, options, jobWorkflow, job)
	switch {
	case err == nil:
		return nil
	case s.alive.Err() != nil:
		return context.Cause(s.alive)
	case ctx.Err() != nil:
		s.abandon(options.ID)
		return ctx.Err()
	case errors.As(err, new(*serviceerror.NotFound)):
		return fmt.Errorf("the server has forgotten the fit, as one without a database does when it restarts: %w", err)
	}
	return errors.New(cause(err))
}

func (s *Session) execute(ctx context.Context, options client.StartWorkflowOptions, flow string, input any) error {
	var run client.WorkflowRun
	err := outlast(ctx, func() (err error) {
		run, err = s.server.ExecuteWorkflow(ctx, options, flow, input)
		return err
	})
	if err != nil {
		return err
	}
	return outlast(ctx, func() error { return run.Get(ctx, nil) })
}

// outlast repeats a request for as long as the server is away.
func outlast(ctx context.Context, request func() error) error {
	for {
		err := request()
		away := errors.As(err, new(*serviceerror.Unavailable)) || errors.As(err, new(*serviceerror.DeadlineExceeded)) ||
			errors.As(err, new(*serviceerror.ResourceExhausted)) || errors.As(err, new(*serviceerror.Canceled)) || errors.Is(err, context.DeadlineExceeded)
		if !away || errors.As(err, new(*temporal.WorkflowExecutionError)) || !pause(ctx, time.Second) {
			return err
		}
	}
}

// abandon waits for the workers to stop, since they would write to the store
// after it was cleaned.
func (s *Session) abandon(id string) {
	ctx, cancel := context.WithTimeout(context.Background(), stoppingTime)
	defer cancel()
	if s.server.CancelWorkflow(ctx, id, "") != nil {
		return
	}
	if _ = s.server.GetWorkflow(ctx, id, "").Get(ctx, nil); ctx.Err() != nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = s.server.TerminateWorkflow(ctx, id, "", "the fit was interrupted")
	}
}
