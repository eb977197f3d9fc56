package cluster

import (
	"fmt"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// crew is the workers of a fit, each named by its own task queue. They are found
// by greetings on the shared queue, which only a live worker can answer.
type crew struct {
	Workers []string
	Hosts   []string  // by shard
	Sought  time.Time // when more were last looked for
}

type greeting struct {
	Protocol int
	Location location
}

// While some worker has two shards, more are looked for so often.
const seekEvery = 30 * time.Second

// greet sends enough greetings for each of so many workers to get one, most likely.
// Temporal picks a worker for each, and one that is passed over is in the next round.
func (s *Session) greet(ctx workflow.Context, workers int) []workflow.Future {
	const each = 3
	greetings := make([]workflow.Future, each*(min(workers, MaxShards)+1))
	for i := range greetings {
		greetings[i] = s.greetOne(ctx, requestTime, 1)
	}
	return greetings
}

func (s *Session) greetOne(ctx workflow.Context, limit time.Duration, attempts int32) workflow.Future {
	return workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		TaskQueue: s.options.Queue, StartToCloseTimeout: requestTime, ScheduleToCloseTimeout: limit, RetryPolicy: retries(attempts),
	}), greetActivity, greeting{protocol, s.store.location})
}

// answers is what a round of greetings brought.
type answers struct {
	Crew    crew
	Refusal string // of one that cannot serve
}

// greetFlow adds to a crew the workers that answer in time, and expects about so many.
func (s *Session) greetFlow(ctx workflow.Context, c crew, workers int, limit time.Duration) (answers, error) {
	greetings := s.greet(ctx, workers)
	_, err := workflow.AwaitWithTimeout(ctx, limit, func() bool {
		return !slices.ContainsFunc(greetings, func(g workflow.Future) bool { return !g.IsReady() })
	})
	c.Sought = workflow.Now(ctx)
	refusal := c.admit(ctx, greetings)
	return answers{c, refusal}, err
}

// seekHelp greets workers if more could be used, and does not wait for them.
func (s *Session) seekHelp(ctx workflow.Context, c *crew) []workflow.Future {
	if len(c.Workers) >= len(c.Hosts) || workflow.Now(ctx).Sub(c.Sought) < seekEvery {
		return nil
	}
	c.Sought = workflow.Now(ctx)
	return s.greet(ctx, len(c.Workers))
}

// ensureCrew waits for a worker if none is left. Temporal repeats the greeting until one can serve.
func (s *Session) ensureCrew(ctx workflow.Context, c *crew, hiring workflow.Mutex) error {
	if err := hiring.Lock(ctx); err != nil {
		return err
	}
	defer hiring.Unlock()
	if len(c.Workers) > 0 {
		return nil
	}
	greeting := s.greetOne(ctx, s.patience(laterPatience), 0)
	if err := greeting.Get(ctx, nil); temporal.IsApplicationError(err) || ctx.Err() != nil {
		return err
	} else if err != nil {
		return fmt.Errorf("no worker has answered on the task queue %s for %s", s.options.Queue, s.patience(laterPatience))
	}
	c.admit(ctx, []workflow.Future{greeting})
	return nil
}

// admit takes on the workers that have answered so far.
func (c *crew) admit(ctx workflow.Context, greetings []workflow.Future) (refusal string) {
	for _, g := range greetings {
		if !g.IsReady() {
			continue
		}
		var worker string
		if err := g.Get(ctx, &worker); temporal.IsApplicationError(err) {
			refusal = cause(err)
		} else if err == nil && !slices.Contains(c.Workers, worker) {
			c.Workers = append(c.Workers, worker)
		}
	}
	c.deal()
	return refusal
}

// dismiss reports whether the worker was still of the crew. Others are sought at once.
func (c *crew) dismiss(worker string) bool {
	at := slices.Index(c.Workers, worker)
	if at >= 0 {
		c.Workers, c.Sought = slices.Delete(c.Workers, at, at+1), time.Time{}
		c.deal()
	}
	return at >= 0
}

// deal spreads the shards evenly, and moves as few as it can.
func (c *crew) deal() {
	if len(c.Workers) == 0 {
		return
	}
	loads := map[string]int{}
	for _, host := range c.Hosts {
		loads[host]++
	}
	byLoad := func(a, b string) int { return loads[a] - loads[b] }
	move := func(shard int, to string) {
		loads[c.Hosts[shard]]--
		c.Hosts[shard] = to
		loads[to]++
	}
	for shard, host := range c.Hosts {
		if !slices.Contains(c.Workers, host) {
			move(shard, slices.MinFunc(c.Workers, byLoad))
		}
	}
	for {
		from, to := slices.MaxFunc(c.Workers, byLoad), slices.MinFunc(c.Workers, byLoad)
		if byLoad(from, to) <= 1 {
			return
		}
		move(slices.Index(c.Hosts, from), to)
	}
}

func (c *crew) hosted(worker string) (shards []int) {
	for shard, host := range c.Hosts {
		if host == worker {
			shards = append(shards, shard)
		}
	}
	return shards
}
