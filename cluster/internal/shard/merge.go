package shard

import (
	"math"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/modelfile"
)

// A plain mean of the shards' weights is not one machine's Adam. Each shard divides
// its step by the size of its own gradient, which is noisier than the whole graph's
// and, where labels are skewed, points elsewhere. So the mean moves too little, and
// towards the wrong place.
//
// A shard therefore reports its move with its own divisor multiplied back in, and the
// mean move is divided by the size of the mean gradient. For a round of one step, that
// is exactly Adam on the mean gradient.
//
// Longer rounds are not corrected for drift. SCAFFOLD's corrections gain nothing on
// cora, pubmed or debian, and cost a GCN 5 points on 150 planted communities in 8 shards.

// report is what a shard says of a round, times its share. Reports add up.
type report struct {
	Losses []float64 // of each step
	move   []float32 // of each weight, times the root of Adam's mean square
	mean   []float32 // Adam's, at the end
	noise  []float32 // what the shard adds to the square of the mean gradient
}

func (r *report) Bind(b *modelfile.Binder) {
	modelfile.Bind(b, "move", &r.move)
	modelfile.Bind(b, "mean", &r.mean)
	modelfile.Bind(b, "noise", &r.noise)
}

func newReport(steps, weights int) *report {
	return &report{make([]float64, steps), make([]float32, weights), make([]float32, weights), make([]float32, weights)}
}

func (r *report) add(other *report) {
	for i, loss := range other.Losses {
		r.Losses[i] += loss
	}
	kernel.AddScaled(r.move, 1, other.move)
	kernel.AddScaled(r.mean, 1, other.mean)
	kernel.AddScaled(r.noise, 1, other.noise)
}

// A round is the steps between two merges.
type round struct {
	from, until int
}

func (r round) steps() int { return r.until - r.from }

// kept is the share of Adam's moments that is left from before the round.
func (r round) kept() (mean, square float32) {
	return float32(math.Pow(kernel.MeanDecay, float64(r.steps()))), float32(math.Pow(kernel.SquareDecay, float64(r.steps())))
}

// report describes a shard's way from start to end, in end's memory.
func (r round) report(start, end *gnn.State, losses []float64, share float32) *report {
	keptMean, keptSquare := r.kept()
	toMean, toSquare := 1/(1-keptMean), 1/(1-keptSquare)
	for i, weight := range end.Weights {
		gradient := (end.Mean[i] - keptMean*start.Mean[i]) * toMean
		square := (end.Square[i] - keptSquare*start.Square[i]) * toSquare
		end.Weights[i] = share * (weight - start.Weights[i]) * root(end.Square[i])
		end.Square[i] = share * share * max(0, square-gradient*gradient) // so independent noises add up
		end.Mean[i] *= share
	}
	return &report{losses, end.Weights, end.Mean, end.Square}
}

// merge takes a state through the round, given the sum of the shards' reports.
func (r round) merge(s *gnn.State, sum *report) {
	keptMean, keptSquare := r.kept()
	toMean := 1 / (1 - keptMean)
	for i, mean := range sum.mean {
		gradient := (mean - keptMean*s.Mean[i]) * toMean
		s.Mean[i] = mean
		s.Square[i] = keptSquare*s.Square[i] + (1-keptSquare)*(gradient*gradient+sum.noise[i])
		s.Weights[i] += sum.move[i] / root(s.Square[i])
	}
}

// root is Adam's divisor, with about its epsilon.
func root(square float32) float32 { return float32(math.Sqrt(float64(square))) + 1e-9 }
