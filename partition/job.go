package partition

import (
	"context"
	"math"

	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
)

// job is what the phases of one split share.
type job struct {
	ctx        context.Context
	coarsening Coarsening
	random     uint64
	tallies    []tally.Tally // one for each worker
	pieces     []piece       // scratch for contraction
}

func newJob(ctx context.Context, workers int, seed uint64, coarsening Coarsening) *job {
	return &job{ctx: ctx, coarsening: coarsening, random: seed, tallies: make([]tally.Tally, workers), pieces: make([]piece, 32*workers)}
}

// draw is the next number of the job's random sequence.
func (j *job) draw() uint64 {
	x := parallel.Random(j.random)
	j.random += parallel.RandomStep
	return x
}

// scramble is a cheap random number for x, the same on whichever thread asks.
func scramble(x int32, salt uint32) uint32 {
	h := (uint32(x) ^ salt) * 0x9e3779b1
	return (h ^ h>>15) * 0x85ebca6b
}

// each runs body on [0, n) in blocks, handing it an empty tally for labels
// below the given count.
func (j *job) each(n, block, labels int, body func(t *tally.Tally, lo, hi int)) error {
	return parallel.Try(j.ctx, len(j.tallies), n, block, func(worker, lo, hi int) error {
		body(j.tallies[worker].Reserve(labels), lo, hi)
		return nil
	})
}

// rank orders weights that are not negative, and equal ones by tie.
func rank(weight float32, tie uint32) uint64 {
	return uint64(math.Float32bits(weight))<<32 | uint64(tie)
}
