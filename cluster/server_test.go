package cluster

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"go.temporal.io/sdk/client"
)

// forgetfulRun never answers the first time that it is asked.
type forgetfulRun struct {
	client.WorkflowRun
	asked  int
	answer error
}

func (r *forgetfulRun) Get(ctx context.Context, _ any) error {
	if r.asked++; r.asked == 1 {
		<-ctx.Done()
		return ctx.Err()
	}
	return r.answer
}

func TestAMissedResultIsAskedForAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, answer := range []error{nil, errors.New("it failed")} {
			run := &forgetfulRun{answer: answer}
			if err := awaitResult(t.Context(), run, nil); !errors.Is(err, answer) || run.asked != 2 {
				t.Errorf("got %v after asking %d times, want %v", err, run.asked, answer)
			}
		}
	})
}
