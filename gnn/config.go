package gnn

import (
	"fmt"
	"slices"
)

// Model names an architecture.
type Model string

const (
	// GCN is the graph convolutional network of Kipf and Welling (2017).
	GCN Model = "gcn"
	// SAGE is GraphSAGE with the mean aggregator (Hamilton et al., 2017).
	SAGE Model = "sage"
	// GAT is the graph attention network of Veličković et al. (2018), with
	// ReLU between layers and one head in the last.
	GAT Model = "gat"
	// GCNII stays accurate when deep, by a residual from its first layer and
	// weights near the identity (Chen et al., 2020).
	GCNII Model = "gcnii"
	// APPNP classifies each node by its own features and then propagates the
	// logits by personalised PageRank (Gasteiger et al., 2019).
	APPNP Model = "appnp"
	// Residual is deep, with a residual and a normalisation in each layer, and
	// weights for a node apart from its neighbours' (after Luo et al., 2024).
	Residual Model = "residual"
)

// Models lists the architectures.
var Models = []Model{GCN, SAGE, GAT, GCNII, APPNP, Residual}

// Limits on a network.
const (
	MaxClasses = 1000
	MaxLayers  = 128
	MaxHidden  = 4096
	MaxSteps   = 128
	MaxEpochs  = 1_000_000
	MaxWeights = 1 << 29
)

// Config describes a network and its training. Every value is literal, so start
// from [Default]. A model ignores the settings that are marked for others.
type Config struct {
	Model Model `json:"model"`
	// Layers counts the graph layers. GCNII and Residual have a dense layer before
	// them and one after; APPNP's layers are all dense.
	Layers int `json:"layers"`
	// Hidden is the width of the hidden layers, over all heads.
	Hidden int `json:"hidden"`
	// Heads is the number of attention heads, and divides Hidden (GAT).
	Heads int `json:"heads,omitempty"`
	// Neighbours is how many of a node's neighbours a training step samples;
	// 0 takes all (SAGE).
	Neighbours int `json:"neighbours,omitempty"`
	// Steps is the number of propagation steps; 0 ignores the links (APPNP).
	Steps int `json:"steps,omitempty"`
	// Teleport is the share that each step or layer takes from the values that
	// entered the first (APPNP, GCNII).
	Teleport float64 `json:"teleport,omitempty"`
	// Hints, if not 0, makes the seeds' labels part of the input. It is the
	// largest share of them that a training step shows; the others give its loss.
	Hints float64 `json:"hints,omitempty"`

	// Epochs is how long the caller means to train.
	Epochs int `json:"epochs"`
	// Batch is the number of parts in a batch.
	Batch int `json:"batch"`
	// Dropout is the share of each layer's inputs that a training step zeroes,
	// rounded to a multiple of 1/256.
	Dropout float64 `json:"dropout"`
	// NodeDropout is the share of nodes whose features a step zeroes whole.
	NodeDropout float64 `json:"node_dropout,omitempty"`
	// Consistency weighs a loss on all nodes, seeds or not: the squared distance
	// of a node's probabilities from their own sharpened running mean. The
	// weight rises from 0 to this over the first half of Epochs.
	Consistency float64 `json:"consistency,omitempty"`
	// LR is Adam's learning rate. Residual's graph layers take Muon's steps, in
	// proportion to it, and no Decay.
	LR float64 `json:"lr"`
	// Cooldown is the last share of Epochs, over which the rate falls toward 0.
	// Batches of parts have skewed labels, so at a constant rate the result
	// swings with whichever came last.
	Cooldown float64 `json:"cooldown,omitempty"`
	// Decay is the L2 penalty on the weights.
	Decay float64 `json:"decay"`
}

// Default is a sound configuration for a model. That of GCN is the one of the
// InfACom-GCN paper.
func Default(model Model) Config {
	c := Config{Model: model, Layers: 2, Hidden: 128, Epochs: 50, Batch: 2, Dropout: 0.5, LR: 0.01, Cooldown: 0.25, Decay: 5e-4}
	switch model {
	case SAGE:
		c.Neighbours = 25
	case GAT:
		c.Hidden, c.Heads = 64, 8
	case GCNII:
		c.Layers, c.Hidden, c.Teleport, c.Epochs = 12, 64, 0.1, 200
	case APPNP:
		c.Hidden, c.Steps, c.Teleport, c.Epochs = 64, 8, 0.15, 200
		c.NodeDropout, c.Consistency = 0.5, 1
	case Residual:
		c.Layers, c.Hidden, c.Epochs, c.Dropout, c.Decay = 6, 64, 150, 0.2, 0
		c.Hints, c.LR, c.Cooldown = 0.8, 0.02, 0.6
	}
	return c
}

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	if !slices.Contains(Models, c.Model) {
		return fmt.Errorf("unknown model %q; choose one of %v", c.Model, Models)
	}
	const most = 1<<31 - 1
	for _, s := range []struct {
		name             string
		value, low, high float64
	}{
		{"layers", float64(c.Layers), 1, MaxLayers},
		{"hidden", float64(c.Hidden), 1, MaxHidden},
		{"neighbours", float64(c.Neighbours), 0, most},
		{"steps", float64(c.Steps), 0, MaxSteps},
		{"teleport", c.Teleport, 0, 0.99},
		{"hints", c.Hints, 0, 0.99},
		{"epochs", float64(c.Epochs), 1, MaxEpochs},
		{"batch", float64(c.Batch), 1, most},
		{"dropout", c.Dropout, 0, 0.99},
		{"node dropout", c.NodeDropout, 0, 0.99},
		{"consistency", c.Consistency, 0, 100},
		{"lr", c.LR, 1e-9, 10},
		{"cooldown", c.Cooldown, 0, 1},
		{"decay", c.Decay, 0, 10},
	} {
		if !(s.low <= s.value && s.value <= s.high) { // so that NaN fails too
			return fmt.Errorf("%s is %.10g; it must be from %.10g to %.10g", s.name, s.value, s.low, s.high)
		}
	}
	if c.Model == GAT && (c.Heads < 1 || c.Hidden%c.Heads != 0) {
		return fmt.Errorf("heads is %d; it must divide hidden, which is %d", c.Heads, c.Hidden)
	}
	return nil
}

// rate is the learning rate after the given number of epochs. Any beyond Epochs
// keep that of the last.
func (c *Config) rate(epochs int64) float64 {
	left := float64(max(1, int64(c.Epochs)-epochs))
	return c.LR * min(1, left/max(1, c.Cooldown*float64(c.Epochs)))
}

// EmbeddingWidth is the number of values in a node's embedding: those of the
// last hidden layer, or the logits where there is none.
func (c Config) EmbeddingWidth(classes int) int {
	if c.Layers == 1 && c.Model != GCNII && c.Model != Residual {
		return classes
	}
	return c.Hidden
}
