package cluster

import (
	"slices"
	"sync"
	"time"

	"github.com/kith/kith/internal/shard"
)

// Stats says how a fit was shared out and where its time went. The times of a
// round are medians.
type Stats struct {
	Shards  int `json:"shards"`
	Workers int `json:"workers"` // at the start
	Rounds  int `json:"rounds"`  // over all networks

	RoundSeconds   float64 `json:"round_seconds"`
	ShardSeconds   float64 `json:"shard_seconds"`   // of the round's slowest shard
	AverageSeconds float64 `json:"average_seconds"` // in the coordinator
	// InferenceSeconds is the sum over all stages of embedding and judging.
	InferenceSeconds float64 `json:"inference_seconds"`
}

// meter follows the jobs under way.
type meter struct {
	mu                        sync.Mutex
	jobs                      map[string]*watch // by folder
	rounds, shards, averaging []time.Duration
	inference                 time.Duration
}

type watch struct {
	step    int
	since   time.Time
	reached func(step int)
}

// follow tells reached of a job's steps until stop is called.
func (m *meter) follow(job shard.Job, reached func(step int)) (stop func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.jobs[job.Folder] = &watch{job.From, time.Now(), reached}
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.jobs, job.Folder)
	}
}

func (m *meter) finished(job shard.Job, step int, slowest, finishing time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	w := m.jobs[job.Folder]
	if w == nil || step < w.step { // it was repeated
		return
	}
	if job.Training == nil {
		m.inference += time.Since(w.since)
	} else {
		m.rounds, m.shards, m.averaging = append(m.rounds, time.Since(w.since)), append(m.shards, slowest), append(m.averaging, finishing)
	}
	w.step, w.since = job.Next(step), time.Now()
	w.reached(w.step)
}

// Stats describes the fit so far.
func (s *Session) Stats() Stats {
	m := &s.meter
	m.mu.Lock()
	defer m.mu.Unlock()
	return Stats{
		Shards: s.coordinator.Shards, Workers: s.workers, Rounds: len(m.rounds), InferenceSeconds: m.inference.Seconds(),
		RoundSeconds: median(m.rounds), ShardSeconds: median(m.shards), AverageSeconds: median(m.averaging),
	}
}

func median(times []time.Duration) (seconds float64) {
	if len(times) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds()
}
