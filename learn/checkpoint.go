package learn

import (
	"fmt"
	"sync"
	"time"

	"github.com/kith/kith/gnn"
)

// Store keeps values between attempts at the same fit.
type Store interface {
	// Load leaves value as it is if nothing was saved under key.
	Load(key string, value any) error
	Save(key string, value any) error
}

// checkpoints lets a fit that was stopped go on to the same result. A fit is
// deterministic, so it simply starts again, and each run skips to the state
// that it had saved.
type checkpoints struct {
	store Store // nil saves nothing
	every time.Duration

	mu             sync.Mutex
	started, saved time.Time
}

func checkpointKey(r *run, until int) string { return fmt.Sprintf("run-%d-to-%d", r.number, until) }

func (c *checkpoints) load(r *run, until int) error {
	if c.store == nil {
		return nil
	}
	var saved snapshot
	if err := c.store.Load(checkpointKey(r, until), &saved); err != nil || saved.State == nil {
		return err
	}
	r.snapshot = saved
	return nil
}

func (c *checkpoints) saveIfDue(r *run, until int, trainer *gnn.Trainer) error {
	if c.store == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	last := c.saved
	if len(r.History) == until { // a long fit keeps every finished run
		last = c.started
	}
	if time.Since(last) < c.every {
		return nil
	}
	c.saved = time.Now()
	return c.store.Save(checkpointKey(r, until), snapshot{trainer.State(), r.History})
}
