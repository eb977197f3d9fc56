package learn

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/kith/kith/gnn"
)

// Store keeps snapshots between attempts at the same task.
type Store interface {
	// Load gives the zero Snapshot if nothing was saved under key.
	Load(key string) (Snapshot, error)
	Save(ctx context.Context, key string, s Snapshot) error
}

// Snapshot is all that a network's training needs to go on.
type Snapshot struct {
	State   *gnn.State
	History []gnn.Epoch
}

// checkpointClock says when to save. A fit is deterministic, so one that was
// stopped simply starts again, and each run skips to the state it had saved.
type checkpointClock struct {
	mu             sync.Mutex
	started, saved time.Time
}

func (c *checkpointClock) due(every time.Duration, finished bool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	since := c.saved
	if finished { // a long fit keeps every finished run
		since = c.started
	}
	if time.Since(since) < every {
		return false
	}
	c.saved = time.Now()
	return true
}

func (s *session) checkpointKey(r *run, until int) string {
	return fmt.Sprint(s.Seed, s.Paper, s.plan.parts, r.number, r.config, r.fold.held, until)
}

func (s *session) resume(r *run, until int) error {
	if s.Checkpoints == nil {
		return nil
	}
	saved, err := s.Checkpoints.Load(s.checkpointKey(r, until))
	if saved.State != nil {
		r.Snapshot = saved
	}
	return err
}

func (s *session) checkpoint(ctx context.Context, r *run, until int, trainer *gnn.Trainer) error {
	if s.Checkpoints == nil || !s.clock.due(s.CheckpointEvery, len(r.History) == until) {
		return nil
	}
	return s.Checkpoints.Save(ctx, s.checkpointKey(r, until), Snapshot{trainer.State(), r.History})
}
