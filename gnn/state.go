package gnn

import (
	"errors"
	"slices"

	"github.com/kith/kith/internal/base/kernel"
)

// State is all that changes in training. A trainer with the same data, seeds,
// Config and Options.Seed continues from it with the same bits.
type State struct {
	Weights []float32
	// Mean and Square are Adam's running moments of each weight's gradient.
	Mean, Square []float32
	// Beliefs holds each node's running mean probabilities, row after row. It
	// is nil unless Config.Consistency is set.
	Beliefs []float32
	// Steps and Epochs count what has been done, and so decide the random
	// numbers to come.
	Steps, Epochs int64
}

func (s *State) clone() *State {
	return &State{slices.Clone(s.Weights), slices.Clone(s.Mean), slices.Clone(s.Square), slices.Clone(s.Beliefs), s.Steps, s.Epochs}
}

var errStateSize = errors.New("the training state is of a network of another size")

func (s *State) hasWeights(n int) bool {
	return len(s.Weights) == n && len(s.Mean) == n && len(s.Square) == n
}

// Average is the mean of the weights and moments of several states, which count
// in proportion to their shares, with the highest of their counters. It has no
// Beliefs, since those belong to each trainer's own nodes.
func Average(states []*State, shares []float64) (*State, error) {
	var total float64
	for _, share := range shares {
		total += share
	}
	if len(states) != len(shares) || !(total > 0) || slices.Min(shares) < 0 {
		return nil, errors.New("averaging needs a share for each state: none negative, and not all zero")
	}
	n := len(states[0].Weights)
	mean := &State{Weights: make([]float32, n), Mean: make([]float32, n), Square: make([]float32, n)}
	for i, s := range states {
		if !s.hasWeights(n) {
			return nil, errStateSize
		}
		share := float32(shares[i] / total)
		kernel.AddScaled(mean.Weights, share, s.Weights)
		kernel.AddScaled(mean.Mean, share, s.Mean)
		kernel.AddScaled(mean.Square, share, s.Square)
		mean.Steps, mean.Epochs = max(mean.Steps, s.Steps), max(mean.Epochs, s.Epochs)
	}
	return mean, nil
}
