package kith

import (
	"slices"

	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/score"
)

// Summary says how a Model was fitted and what came of it.
type Summary struct {
	Settings Settings `json:"settings"` // those that were pinned
	Seed     uint64   `json:"seed"`
	learn.Summary

	Communities int `json:"communities"`
	Seeds       int `json:"seeds"`
	Unassigned  int `json:"unassigned"`
	// Score is nil unless the dataset has labels that were not learned from.
	*Score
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

func (m *Model) summarise() {
	c, s := &m.contents, m.contents.Summary
	s.Communities, s.Seeds = len(c.Communities.Names), len(c.Seeds.Assigned())
	s.Unassigned = c.Data.Nodes() - len(c.Communities.Communities)

	truth := c.Data.Test
	if len(truth.Assigned()) == 0 {
		truth = c.Data.Labels
	}
	nodes := slices.DeleteFunc(truth.Assigned(), func(v int32) bool { return c.Seeds != nil && (c.Seeds.Has(v) || c.Data.Val.Has(v)) })
	if s.Score = nil; len(nodes) == 0 {
		return
	}
	comparison := score.CompareOn(c.Communities, truth, nodes)
	classify := comparison.ByName
	if c.Seeds == nil {
		classify = comparison.ByPairing
	}
	result := classify()
	s.Score = &Score{len(nodes), result.Accuracy, result.MacroF1, result.MicroF1, comparison.NMI()}
}
