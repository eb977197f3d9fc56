package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/kith/kith/cluster/internal/shard"
)

// startFlows starts running the session's workflows, and its one activity.
func (s *Session) startFlows() error {
	s.flows = worker.New(s.server, s.name, worker.Options{DeadlockDetectionTimeout: time.Minute})
	s.flows.RegisterWorkflowWithOptions(s.jobFlow, workflow.RegisterOptions{Name: jobWorkflow})
	s.flows.RegisterWorkflowWithOptions(s.greetFlow, workflow.RegisterOptions{Name: greetWorkflow})
	s.flows.RegisterActivityWithOptions(s.finish, activity.RegisterOptions{Name: finishActivity})
	if err := s.flows.Start(); err != nil {
		return fmt.Errorf("cannot use Temporal: %w", err)
	}
	return nil
}

// muster greets workers until there are enough, and a round has found no more.
func (s *Session) muster(ctx context.Context) error {
	o, patience := s.options, s.patience(firstPatience)
	needed := max(1, o.Workers)
	hint := time.AfterFunc(4*time.Second, func() { o.Notes.printf("Waiting for workers on the task queue %s.", o.Queue) })
	defer hint.Stop()
	for started := time.Now(); ; {
		var got answers
		before := len(s.crew.Workers)
		if err := s.execute(ctx, &got, greetWorkflow, s.crew, max(needed, 2*before), min(patience, requestTime)); err != nil {
			return err
		}
		s.crew, s.workers = got.Crew, len(got.Crew.Workers)
		switch {
		case s.workers > before:
		case s.workers >= needed:
			return nil
		case got.Refusal != "":
			return errors.New(got.Refusal)
		case time.Since(started) > patience:
			return fmt.Errorf("found %d of the %d workers needed on the task queue %s in %s; start them with 'kith-cluster worker'", s.workers, needed, o.Queue, patience)
		case !pause(ctx, time.Since(started)/4):
			return ctx.Err()
		}
	}
}

// runJob has a workflow take a job to its end.
func (s *Session) runJob(ctx context.Context, job *shard.Run) (err error) {
	s.job.Store(job)
	defer s.job.Store(nil)
	if len(s.crew.Hosts) != job.Shards {
		s.crew.Hosts = make([]string, job.Shards)
		s.crew.deal()
	}
	for forgotten := true; forgotten; { // a server without a database forgets its workflows when it restarts
		err = s.execute(ctx, &s.crew, jobWorkflow, course{job.Folder, job.Next(), job.Steps, s.crew})
		forgotten = errors.As(err, new(*serviceerror.NotFound))
	}
	s.unfinished = s.unfinished || err != nil
	return err
}

// finish is the coordinator's part in a step.
func (s *Session) finish(ctx context.Context, folder string, step int, shards effort) error {
	job := s.job.Load()
	if job == nil || job.Folder != folder {
		return forTemporal(errors.New("the job is over"))
	}
	store := s.store.metered()
	round, err := job.Finish(ctx, store, step)
	if round != nil {
		round.Slowest, round.Bytes = shards.Time, shards.Bytes+store.moved.Load()
	}
	return forTemporal(err)
}

// patientStore is the store as the coordinator uses it outside workflows.
type patientStore struct {
	*store
	session *Session
}

func (p patientStore) Put(ctx context.Context, key string, write func(io.Writer) error) error {
	return p.session.persist(ctx, func() error { return p.store.Put(ctx, key, write) })
}

func (p patientStore) Get(ctx context.Context, key string, read func(io.Reader, int64) error) error {
	return p.session.persist(ctx, func() error { return p.store.Get(ctx, key, read) })
}
