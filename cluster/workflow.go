package cluster

import (
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// The workflows run in the coordinator, so a lost worker never holds one up, and
// a lost coordinator starts no more work. Only keys go through Temporal; all else
// is in the store.
const (
	shiftWorkflow  = "kith-shift"
	greetWorkflow  = "kith-greet"
	followActivity = "kith-follow"
	greetActivity  = "kith-greet"
	workerPrefix   = "kith-worker:" // of a worker's identity, which also names its queue

	// protocol changes with anything that coordinators and workers exchange.
	protocol = 2
	probeKey = "probe"
)

const (
	heartbeatEvery = time.Second
	// A worker that is silent for so long is taken for lost.
	silence = 10 * time.Second
	// A longer shift is followed by another. This ends those of a coordinator that
	// was killed and never resumed.
	longestShift = 7 * 24 * time.Hour
)

type greeting struct {
	Protocol int
	Location location
}

// duty is one worker's share of a job.
type duty struct {
	Worker   string
	Location location
	Job      string // its folder
	Shards   []int
}

// outcome is what became of a duty.
type outcome struct {
	Done      bool
	ShardTime time.Duration // see shard.Worker.Follow
	Failure   string
	Final     bool // the failure would only happen again
}

// on sends activities to one worker. Trying again is left to the coordinator,
// which can choose another.
func on(ctx workflow.Context, worker string, limit time.Duration) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		TaskQueue: worker, ScheduleToStartTimeout: silence, HeartbeatTimeout: silence, StartToCloseTimeout: limit,
		WaitForCancellation: true, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1},
	})
}

func greetFlow(ctx workflow.Context, worker string, g greeting) error {
	return workflow.ExecuteActivity(on(ctx, worker, silence), greetActivity, g).Get(ctx, nil)
}

// shiftFlow keeps one set of workers at a job. Once one fails, or the shift is
// cancelled, it waits for the others to stop.
func shiftFlow(ctx workflow.Context, duties []duty) ([]outcome, error) {
	outcomes, working := make([]outcome, len(duties)), workflow.NewWaitGroup(ctx)
	shift, end := workflow.WithCancel(ctx)
	for i, d := range duties {
		working.Go(shift, func(shift workflow.Context) {
			// A worker that has long had nothing to do comes back, in case nobody is here.
			for o := &outcomes[i]; !o.Done && shift.Err() == nil; {
				err := workflow.ExecuteActivity(on(shift, d.Worker, longestShift), followActivity, d).Get(shift, o)
				if err != nil && !temporal.IsCanceledError(err) {
					o.Failure, o.Final = cause(err), isFinal(err)
					end()
					return
				}
			}
		})
	}
	working.Wait(ctx)
	return outcomes, nil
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
