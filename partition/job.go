package partition

import (
	"context"
	"math"

	"github.com/kith/kith/internal/parallel"
)

// job is what the phases of one split share.
type job struct {
	ctx        context.Context
	coarsening Coarsening
	random     uint64
	tallies    []tally // one for each worker
	pieces     []piece // scratch for contraction
}

func newJob(ctx context.Context, workers int, seed uint64, coarsening Coarsening) *job {
	return &job{ctx: ctx, coarsening: coarsening, random: seed, tallies: make([]tally, workers), pieces: make([]piece, 32*workers)}
}

// draw is the next number of the job's random sequence (SplitMix64).
func (j *job) draw() uint64 {
	j.random += 0x9e3779b97f4a7c15
	x := j.random
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// scramble is a cheap random number for x, the same on whichever thread asks.
func scramble(x int32, salt uint32) uint32 {
	h := (uint32(x) ^ salt) * 0x9e3779b1
	return (h ^ h>>15) * 0x85ebca6b
}

// each runs body on [0, n) in blocks, handing it an empty tally for labels
// below the given count.
func (j *job) each(n, block, labels int, body func(t *tally, lo, hi int)) error {
	return parallel.Try(j.ctx, len(j.tallies), n, block, func(worker, lo, hi int) error {
		body(j.tallies[worker].reserve(labels), lo, hi)
		return nil
	})
}

// tally adds up link weights by the label at their far end. A dense array is
// much faster here than a hash table.
type tally struct {
	sum   []float32
	seen  []int32  // the labels whose sum is not zero
	moves []move   // scratch for refinement
	_     [64]byte // keeps workers off each other's cache lines
}

func (t *tally) reserve(labels int) *tally {
	if len(t.sum) < labels {
		t.sum, t.seen = make([]float32, labels), make([]int32, 0, labels+1)
	}
	return t
}

// add counts v's links. The loops note every label and keep only new ones,
// because a branch on that could not be predicted.
func (t *tally) add(l *level, v int32, label []int32) {
	sum, seen, count := t.sum, t.seen[:cap(t.seen)], len(t.seen)
	lo, hi := l.Offsets[v], l.Offsets[v+1]
	targets := l.Targets[lo:hi]
	if l.Weights == nil {
		for _, u := range targets {
			c := label[u]
			old := sum[c]
			sum[c], seen[count] = old+1, c
			count += isZero(old)
		}
	} else {
		for i, w := range l.Weights[lo:hi] {
			c := label[targets[i]]
			old := sum[c]
			sum[c], seen[count] = old+w, c
			count += isZero(old)
		}
	}
	t.seen = t.seen[:count]
}

// take returns a label's sum and zeroes it.
func (t *tally) take(label int32) float32 {
	w := t.sum[label]
	t.sum[label] = 0
	return w
}

// drain lists the labels counted. The caller must take each.
func (t *tally) drain() []int32 {
	seen := t.seen
	t.seen = t.seen[:0]
	return seen
}

func isZero(x float32) int { return int((uint64(math.Float32bits(x)) - 1) >> 63) }

// rank orders weights that are not negative, and equal ones by tie.
func rank(weight float32, tie uint32) uint64 {
	return uint64(math.Float32bits(weight))<<32 | uint64(tie)
}
