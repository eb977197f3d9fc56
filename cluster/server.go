package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
)

func (s *Session) nextWorkflow(limit time.Duration) client.StartWorkflowOptions {
	return client.StartWorkflowOptions{
		ID: s.name + "-" + randomName(), TaskQueue: s.name, WorkflowExecutionTimeout: limit,
		// Starting it again, after an answer was lost, finds the first.
		WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
	}
}

func (s *Session) greet(ctx context.Context, worker string) error {
	return s.execute(ctx, s.nextWorkflow(2*silence), nil, greetWorkflow, worker, greeting{protocol, s.store.location})
}

// execute waits for a workflow's result, however often the server goes away.
func (s *Session) execute(ctx context.Context, options client.StartWorkflowOptions, result any, flow string, input ...any) error {
	var run client.WorkflowRun
	err := outlast(ctx, func() (err error) {
		run, err = s.server.ExecuteWorkflow(ctx, options, flow, input...)
		return err
	})
	if err != nil {
		return err
	}
	return outlast(ctx, func() error { return awaitResult(ctx, run, result) })
}

// awaitResult asks afresh every so often. Now and then the server misses the end
// of a workflow that it is asked to wait for, and answers only after 20 seconds.
func awaitResult(ctx context.Context, run client.WorkflowRun, result any) error {
	for patience := time.Second; ; patience = min(2*patience, requestTime) {
		request, cancel := context.WithCancel(ctx)
		impatience := time.AfterFunc(patience, cancel)
		err := run.Get(request, result)
		answered := impatience.Stop()
		if cancel(); answered || err == nil || ctx.Err() != nil {
			return err
		}
	}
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

// cancel keeps asking, since the workflow may not have started yet.
func (s *Session) cancel(ctx context.Context, id string) {
	for s.server.CancelWorkflow(ctx, id, "") != nil {
		if !pause(ctx, hastyListEvery) {
			return
		}
	}
}

// terminate does not insist, since every workflow has a time limit.
func (s *Session) terminate(id, reason string) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	_ = s.server.TerminateWorkflow(ctx, id, "", reason)
}

// terminateEarlier ends the workflows that a killed coordinator left, and with
// them its workers' activities.
func (s *Session) terminateEarlier(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	running, err := s.server.ListWorkflow(ctx, &workflowservice.ListWorkflowExecutionsRequest{
		Query: fmt.Sprintf("TaskQueue = '%s' AND ExecutionStatus = 'Running'", s.name),
	})
	if err != nil {
		s.options.Notes.printf("Warning: cannot list the workflows that the earlier attempt left: %v.", err)
	}
	for _, w := range running.GetExecutions() {
		s.terminate(w.GetExecution().GetWorkflowId(), "the fit was resumed")
	}
}

// listWorkers may name one twice. A task queue has several partitions. The plain
// list is of the first alone, and so misses half of many workers; the enhanced one
// is of all, but may be seconds old, and not every server has it.
func (s *Session) listWorkers(ctx context.Context) (workers []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	first, err := s.server.DescribeTaskQueue(ctx, s.options.Queue, enums.TASK_QUEUE_TYPE_ACTIVITY)
	if err != nil {
		return nil, err
	}
	for _, poller := range first.GetPollers() {
		workers = append(workers, poller.GetIdentity())
	}
	all, _ := s.server.DescribeTaskQueueEnhanced(ctx, client.DescribeTaskQueueEnhancedOptions{
		TaskQueue: s.options.Queue, TaskQueueTypes: []client.TaskQueueType{client.TaskQueueTypeActivity}, ReportPollers: true,
	})
	for _, version := range all.VersionsInfo { //nolint:staticcheck // nothing else lists every partition
		for _, poller := range version.TypesInfo[client.TaskQueueTypeActivity].Pollers {
			workers = append(workers, poller.Identity)
		}
	}
	return slices.DeleteFunc(workers, func(name string) bool { return !strings.HasPrefix(name, workerPrefix) }), nil
}
