package learn

import (
	"math"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/tally"
)

// Every source speaks in evidence: the log of how much likelier a community
// is than those that the row leaves out. Evidence is never negative, an empty
// row says nothing, and the evidence of several sources adds up.

// doubt is the share that a source is taken to spread evenly, however sure it
// is, so that no single one can veto a community.
const doubt = 0.01

// sharesToEvidence converts a row of probabilities in place.
func sharesToEvidence(row []tally.Share, classes int) {
	left, unlisted := 1.0, classes
	for _, s := range row {
		if s.Amount > 0 {
			left, unlisted = left-float64(s.Amount), unlisted-1
		}
	}
	floor := doubt / float64(classes)
	base := floor
	if unlisted > 0 {
		base += max(0, left) / float64(unlisted)
	}
	for i, s := range row {
		row[i].Amount = float32(max(0, math.Log((float64(s.Amount)+floor)/base)))
	}
}

// logitsToEvidence fills row from a network's output for one node, which it overwrites.
func logitsToEvidence(row []tally.Share, logits []float32) {
	const negligible = 1e-6 // far below the doubt
	clear(row)
	kernel.Softmax(kernel.View(logits, 1, len(logits)))
	for c, share := range logits {
		if share > max(negligible, row[len(row)-1].Amount) {
			tally.Offer(row, tally.Share{Label: int32(c), Amount: share})
		}
	}
	sharesToEvidence(row, len(logits))
}

// softmax converts a row of evidence to probabilities in place.
func softmax(row []tally.Share, classes int) {
	top := float64(row[0].Amount)
	var total float64
	for i, s := range row {
		if s.Amount > 0 {
			odds := math.Exp(float64(s.Amount) - top)
			row[i].Amount = float32(odds)
			total, classes = total+odds, classes-1
		}
	}
	scale(row, float32(1/(total+float64(classes)*math.Exp(-top))))
}

// toShares ranks a row of at most linkWidth amounts, and scales them to sum to 1.
func toShares(row []tally.Share) {
	var total float64
	for _, s := range row {
		total += float64(s.Amount)
	}
	var ranked [linkWidth]tally.Share
	for _, s := range row {
		if s.Amount > 0 {
			tally.Offer(ranked[:], tally.Share{Label: s.Label, Amount: float32(float64(s.Amount) / total)})
		}
	}
	copy(row, ranked[:])
}

func scale(row []tally.Share, by float32) {
	for i, s := range row {
		if s.Amount > 0 {
			row[i].Amount *= by
		}
	}
}

// evidenceOn converts a copy of some nodes' rows of shares.
func evidenceOn(nodes []int32, shares tally.Table, classes int) tally.Table {
	evidence := tally.NewTable(len(nodes), shares.Width)
	for i, v := range nodes {
		copy(evidence.Row(i), shares.Row(int(v)))
		sharesToEvidence(evidence.Row(i), classes)
	}
	return evidence
}

// isRight reports whether a row's first community is among the labels.
func isRight(row []tally.Share, labels []int32) bool {
	return !row[0].IsEmpty() && slices.Contains(labels, row[0].Label)
}

// accuracy is the share of rows that are right about the node beside them.
func accuracy(evidence tally.Table, nodes []int32, truth *cover.Cover) float64 {
	hits := 0
	for i, v := range nodes {
		if isRight(evidence.Row(i), truth.Of(v)) {
			hits++
		}
	}
	return float64(hits) / float64(len(nodes))
}

// meanMargin is how far the first community leads the second, on average. It is above 0.
func meanMargin(evidence tally.Table) float64 {
	var total float64
	for row := range slices.Chunk(evidence.Slots, evidence.Width) {
		if total += float64(row[0].Amount); len(row) > 1 {
			total -= float64(row[1].Amount)
		}
	}
	return total/float64(len(evidence.Slots)/evidence.Width) + 0.01
}
