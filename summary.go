package kith

import (
	"context"
	"slices"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/score"
)

// Summary says how a Model was fitted and what came of it.
type Summary struct {
	Settings Settings `json:"settings"` // those that were pinned
	Seed     uint64   `json:"seed"`
	Parts    int      `json:"parts"`   // that the graph was cut into for training
	Sources  []Source `json:"sources"` // all that were tried
	// HeldBack is the number of known members that the sources were judged on.
	// With none, confidence is not calibrated and ExpectedAccuracy is nil.
	HeldBack int `json:"held_back"`
	// ExpectedAccuracy estimates the share of the nodes, other than seeds, that
	// are in the right community.
	ExpectedAccuracy *float64 `json:"expected_accuracy,omitempty"`
	// Unseeded lists the regions that resemble no seed, largest first.
	Unseeded []Region `json:"unseeded,omitempty"`
	// LeftOut names the columns, words and features that only seeds have, and that were not learned from.
	LeftOut []string `json:"left_out,omitempty"`
	// History is the training of the network that gives the embeddings.
	History []gnn.Epoch `json:"history"`

	// Encoder is nil unless the fit had FitOptions.Meaning.
	Encoder *TextEncoder `json:"encoder,omitempty"`

	// Times are not saved, so that the same fit gives the same file.
	PartitionSeconds float64 `json:"-"`
	EpochSeconds     float64 `json:"-"` // the median
	EncodeSeconds    float64 `json:"-"`
	Encoded          int     `json:"-"` // distinct texts that the encoder read in that time

	Communities int `json:"communities"` // at level 1
	Levels      int `json:"levels"`
	// Chance says that level 1 is no more than a random graph would show.
	Chance     bool `json:"chance,omitempty"`
	Seeds      int  `json:"seeds"`      // known members that were learned from
	Unassigned int  `json:"unassigned"` // nodes that nothing is known about
	// Score is nil unless the dataset has labels that were not learned from.
	*Score
}

// Source is a network, or a rule that uses links alone, that Fit considered.
type Source struct {
	Name     string      `json:"name"`
	Config   *gnn.Config `json:"config,omitempty"`   // nil for a rule
	Accuracy *float64    `json:"accuracy,omitempty"` // alone, on the held-back nodes
	Stopped  bool        `json:"stopped,omitempty"`  // fell behind, and was not trained to the end
	Say      float64     `json:"say"`                // the weight of its evidence; 0 if it was left out
}

// Score compares a Model with the dataset's Test or, failing that, with its
// Labels. Seeds and Val are left out, and an unassigned node counts as wrong.
// Communities that Fit chose itself are first paired with the labels.
type Score struct {
	Scored   int     `json:"scored"` // nodes
	Accuracy float64 `json:"accuracy"`
	MacroF1  float64 `json:"macro_f1"`
	MicroF1  float64 `json:"micro_f1"`
	NMI      float64 `json:"nmi"`
}

func newSummary(options FitOptions, o *learn.Outcome) *Summary {
	s := &Summary{
		Settings: options.Settings, Seed: options.Seed, Parts: o.Parts, History: o.History,
		PartitionSeconds: o.PartitionSeconds, EpochSeconds: o.EpochSeconds,
	}
	for _, e := range o.Entrants {
		s.Sources = append(s.Sources, Source{e.Name, e.Config, e.Accuracy, e.Stopped, e.Say})
	}
	return s
}

// expect estimates the accuracy as the mean confidence of the nodes that are not
// seeds, which counts each kind of node as often as the graph has it and not as
// often as the seeds do. Where those nodes are few, the held-back ones stand in.
func (m *Model) expect(o *learn.Outcome) {
	c, s := &m.contents, m.contents.Summary
	s.HeldBack, s.ExpectedAccuracy = o.HeldBack, new(o.Accuracy)
	total, others := 0.0, 0
	for v, confidence := range c.Confidence {
		if !c.Seeds.Has(int32(v)) {
			total, others = total+float64(confidence), others+1
		}
	}
	if others >= o.HeldBack {
		*s.ExpectedAccuracy = total / float64(others)
	}
}

func (j *job) summarise(context.Context) error {
	c, s := &j.contents, j.contents.Summary
	j.meaning.describe(s)
	s.Communities, s.Seeds = len(c.Communities.Names), len(c.Seeds.Assigned())
	s.Levels, s.Chance = c.Tree.Levels(), c.Tree.Chance
	s.Unassigned = c.Data.Nodes() - len(c.Communities.Communities)

	truth := c.Data.Test
	if len(truth.Assigned()) == 0 {
		truth = c.Data.Labels
	}
	nodes := slices.DeleteFunc(truth.Assigned(), func(v int32) bool { return c.Seeds != nil && (c.Seeds.Has(v) || c.Data.Val.Has(v)) })
	if s.Score = nil; len(nodes) == 0 {
		return nil
	}
	comparison := score.CompareOn(c.Communities, truth, nodes)
	classify := comparison.ByName
	if c.Seeds == nil {
		classify = comparison.ByPairing
	}
	result := classify()
	s.Score = &Score{len(nodes), result.Accuracy, result.MacroF1, result.MicroF1, comparison.NMI()}
	return nil
}
