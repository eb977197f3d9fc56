package cluster

import (
	"github.com/kith/kith/cluster/internal/shard"
	"github.com/kith/kith/internal/base/list"
)

// Stats says how a fit was shared out and where its time went. The figures of a
// round are medians.
type Stats struct {
	Shards  int `json:"shards"`
	Workers int `json:"workers"` // at the start
	// Rounds leaves out those of an earlier attempt. Networks that train side by
	// side share theirs.
	Rounds int `json:"rounds"`

	RoundSeconds   float64 `json:"round_seconds"`
	ShardSeconds   float64 `json:"shard_seconds"`   // of the round's slowest shard
	AverageSeconds float64 `json:"average_seconds"` // in the coordinator
	RoundBytes     int64   `json:"round_bytes"`     // to and from the store, by all the machines
	// TrainingSeconds is the sum over all networks, and InferenceSeconds that
	// of all embedding and judging.
	TrainingSeconds  float64 `json:"training_seconds"`
	InferenceSeconds float64 `json:"inference_seconds"`
}

// Stats describes the fit. Call it before or after kith.Fit, but not during it.
func (s *Session) Stats() Stats {
	t := s.coordinator.Times
	median := func(of func(shard.Round) float64) float64 {
		values := make([]float64, len(t.Rounds))
		for i, r := range t.Rounds {
			values[i] = of(r)
		}
		return list.Median(values)
	}
	return Stats{
		Shards: s.coordinator.Shards, Workers: s.workers, Rounds: len(t.Rounds),
		TrainingSeconds: t.Training.Seconds(), InferenceSeconds: t.Inference.Seconds(),
		RoundSeconds:   median(func(r shard.Round) float64 { return r.Whole.Seconds() }),
		ShardSeconds:   median(func(r shard.Round) float64 { return r.Slowest.Seconds() }),
		AverageSeconds: median(func(r shard.Round) float64 { return r.Merging.Seconds() }),
		RoundBytes:     int64(median(func(r shard.Round) float64 { return float64(r.Bytes) })),
	}
}
