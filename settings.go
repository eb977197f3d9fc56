package kith

import (
	"cmp"
	"fmt"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/learn"
)

// Settings pins parts of the training. Whatever is left zero or nil is chosen,
// and the rest applies to every network that is tried.
type Settings struct {
	// Model trains that one network, with no rivals and no rules from links.
	// Its other settings start from [gnn.Default].
	Model gnn.Model `json:"model,omitempty"`
	// Paper is InfACom-GCN's pipeline: heavy-edge matching into 10 parts, 2 a
	// batch, and the paper's network. The other settings still apply.
	Paper bool `json:"paper,omitempty"`

	Layers     int      `json:"layers,omitempty"`     // above 4, only GCNII and Residual are tried
	Hidden     int      `json:"hidden,omitempty"`     // units in a hidden layer
	Heads      int      `json:"heads,omitempty"`      // GAT's attention heads
	Neighbours *int     `json:"neighbours,omitempty"` // of each node, that SAGE samples; 0 takes all
	Epochs     int      `json:"epochs,omitempty"`     // passes over the graph
	Parts      int      `json:"parts,omitempty"`      // to cut the graph into; 1 is full-batch
	Batch      int      `json:"batch,omitempty"`      // parts in a batch
	Dropout    *float64 `json:"dropout,omitempty"`    // the share of each layer's inputs to drop
	LR         float64  `json:"lr,omitempty"`         // Adam's learning rate
	Decay      *float64 `json:"decay,omitempty"`      // the L2 penalty on the weights
}

// Past this depth only GCNII and Residual keep their accuracy.
const mostPlainLayers = 4

func (s Settings) isDeep() bool { return s.Layers > mostPlainLayers }

// Validate reports the first setting that is out of range.
func (s Settings) Validate() error {
	if s.Parts < 0 {
		return fmt.Errorf("parts is %d; it must be at least 1", s.Parts)
	}
	model := s.named()
	if s.Heads != 0 && model != gnn.GAT {
		return fmt.Errorf("only the model %s has heads", gnn.GAT)
	}
	if s.Neighbours != nil && model != gnn.SAGE {
		return fmt.Errorf("only the model %s samples neighbours", gnn.SAGE)
	}
	return s.pin(s.start(cmp.Or(model, gnn.APPNP))).Validate()
}

// named is the one model that the settings ask for, or "" to leave the choice open.
func (s Settings) named() gnn.Model {
	switch {
	case s.Model != "":
		return s.Model
	case s.Paper:
		return gnn.GCN
	}
	return ""
}

// start is a model's configuration before anything is pinned. The paper
// compares its rivals at its own width and length.
func (s Settings) start(model gnn.Model) gnn.Config {
	c := gnn.Default(model)
	if paper := gnn.Default(gnn.GCN); s.Paper {
		c.Layers, c.Hidden, c.Epochs = paper.Layers, paper.Hidden, paper.Epochs
	}
	return c
}

func (s Settings) pin(c gnn.Config) gnn.Config {
	c.Layers, c.Hidden, c.Epochs = cmp.Or(s.Layers, c.Layers), cmp.Or(s.Hidden, c.Hidden), cmp.Or(s.Epochs, c.Epochs)
	c.Batch, c.LR = cmp.Or(s.Batch, c.Batch), cmp.Or(s.LR, c.LR)
	c.Neighbours = *cmp.Or(s.Neighbours, &c.Neighbours)
	c.Dropout, c.Decay = *cmp.Or(s.Dropout, &c.Dropout), *cmp.Or(s.Decay, &c.Decay)
	for c.Heads > 0 && c.Hidden%c.Heads != 0 {
		c.Heads--
	}
	c.Heads = cmp.Or(s.Heads, c.Heads)
	return c
}

func (s Settings) pins() learn.Pins {
	pins := learn.Pins{Paper: s.Paper, Deep: s.isDeep(), Parts: s.Parts, FixedEpochs: s.Epochs != 0, FixedBatch: s.Batch != 0, Override: s.pin}
	if model := s.named(); model != "" {
		pins.Only = new(s.start(model))
	}
	return pins
}
