package cluster

import (
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// The workflows run in the coordinator, so a lost worker never holds one up, and
// a lost coordinator starts no more work. Only keys go through Temporal; all else
// is in the store.
const (
	jobWorkflow    = "kith-job"
	greetWorkflow  = "kith-greet"
	stepActivity   = "kith-step"   // on a worker's own queue, so that a shard stays where it is loaded
	greetActivity  = "kith-greet"  // on the queue that all workers share
	finishActivity = "kith-finish" // in the coordinator

	// protocol changes with anything that coordinators and workers exchange.
	protocol = 3
)

const (
	// A worker that is silent for so long is taken for lost. The SDK sends a
	// heartbeat after four fifths of it.
	silence = 15 * time.Second
	// A step that fails on so many workers in turn ends the fit.
	mostHosts = 8
	// This ends the workflow of a coordinator that was killed and never resumed.
	longestRun = 7 * 24 * time.Hour
)

// course is how far a job has come.
type course struct {
	Job         string // its folder
	Step, Steps int
	Crew        crew
}

// task is one shard's part in a step.
type task struct {
	Location    location
	Job         string
	Step, Shard int
	Hosted      []int // all the shards of its worker, which lets go of any others
}

// effort is what a task took, or the slowest of a step's and the bytes of all.
type effort struct {
	Time  time.Duration
	Bytes int64
}

// jobFlow is the loop of a training, or of a run over the graph: in each step
// every shard does its part, and then the coordinator merges them.
func (s *Session) jobFlow(ctx workflow.Context, c course) (crew, error) {
	finishing := workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: transferTime, ScheduleToCloseTimeout: transferTime + s.patience(laterPatience), RetryPolicy: retries(0),
	})
	for first := c.Step; c.Step < c.Steps; c.Step++ {
		if c.Step > first && workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			return crew{}, workflow.NewContinueAsNewError(ctx, jobWorkflow, c)
		}
		greetings := s.seekHelp(ctx, &c.Crew)
		total, err := s.step(ctx, &c)
		if err == nil {
			err = workflow.ExecuteActivity(finishing, finishActivity, c.Job, c.Step, total).Get(ctx, nil)
		}
		if err != nil {
			return crew{}, err
		}
		c.Crew.admit(ctx, greetings)
	}
	return c.Crew, nil
}

func retries(attempts int32) *temporal.RetryPolicy {
	return &temporal.RetryPolicy{MaximumAttempts: attempts, MaximumInterval: 5 * time.Second}
}

// step has all the shards do their parts, side by side.
func (s *Session) step(ctx workflow.Context, c *course) (total effort, failure error) {
	ctx, stop := workflow.WithCancel(ctx)
	defer stop()
	working, hiring := workflow.NewWaitGroup(ctx), workflow.NewMutex(ctx)
	for shard := range c.Crew.Hosts {
		working.Go(ctx, func(ctx workflow.Context) {
			own, err := s.doPart(ctx, c, shard, hiring)
			if total = (effort{max(total.Time, own.Time), total.Bytes + own.Bytes}); err != nil && failure == nil {
				failure = err
				stop()
			}
		})
	}
	working.Wait(ctx)
	return total, failure
}

// doPart leaves it to Temporal to try again on the shard's worker. If that one
// is lost, or fails every time, the shard goes to another.
func (s *Session) doPart(ctx workflow.Context, c *course, shard int, hiring workflow.Mutex) (own effort, err error) {
	for range mostHosts {
		if err := s.ensureCrew(ctx, &c.Crew, hiring); err != nil {
			return own, err
		}
		host := c.Crew.Hosts[shard]
		on := workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
			TaskQueue: host, ScheduleToStartTimeout: silence / 2, HeartbeatTimeout: silence, StartToCloseTimeout: longestRun,
			RetryPolicy: retries(4), WaitForCancellation: true,
		})
		err = workflow.ExecuteActivity(on, stepActivity, task{s.store.location, c.Job, c.Step, shard, c.Crew.hosted(host)}).Get(ctx, &own)
		if err == nil || ctx.Err() != nil || isFinal(err) {
			return own, err
		}
		if c.Crew.dismiss(host) && !workflow.IsReplaying(ctx) {
			s.options.Notes.printf("Lost %s (%s); its shards go to the workers that answer.", host, cause(err))
		}
	}
	return own, fmt.Errorf("a step failed on %d workers in turn: %s", mostHosts, cause(err))
}

// The types of an activity's errors.
const (
	finalError   = "final" // it would only happen again
	stoppedError = "stopped"
)

// forTemporal lets Temporal try again after a setback, and after nothing else.
func forTemporal(err error) error {
	if err == nil || errors.As(err, new(setback)) {
		return err
	}
	return temporal.NewNonRetryableApplicationError(err.Error(), finalError, nil)
}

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
