package learn

import (
	"math"
	"slices"
)

// Every source speaks in evidence: the log of how much likelier a community
// is than those that the row leaves out. Evidence is never negative, an empty
// row says nothing, and the evidence of several sources adds up.

// doubt is the share that a source is taken to spread evenly, however sure it
// is, so that no single one can veto a community.
const doubt = 0.01

// sharesToEvidence converts a row of probabilities in place.
func sharesToEvidence(row []slot, classes int) {
	left, unlisted := 1.0, classes
	for _, s := range row {
		if s.value > 0 {
			left, unlisted = left-float64(s.value), unlisted-1
		}
	}
	floor := doubt / float64(classes)
	base := floor
	if unlisted > 0 {
		base += max(0, left) / float64(unlisted)
	}
	for i, s := range row {
		row[i].value = float32(max(0, math.Log((float64(s.value)+floor)/base)))
	}
}

// logitsToEvidence fills row from a network's output for one node.
func logitsToEvidence(row []slot, logits []float32) {
	clear(row)
	top := slices.Max(logits)
	var total float32
	for c, logit := range logits {
		// The rest add less than the doubt does, and exp is most of the cost.
		if gap := logit - top; gap > -14 {
			odds := float32(math.Exp(float64(gap)))
			total += odds
			offer(row, slot{int32(c), odds})
		}
	}
	scale(row, 1/total)
	sharesToEvidence(row, len(logits))
}

// softmax converts a row of evidence to probabilities in place.
func softmax(row []slot, classes int) {
	top := float64(row[0].value)
	var total float64
	for i, s := range row {
		if s.value > 0 {
			odds := math.Exp(float64(s.value) - top)
			row[i].value = float32(odds)
			total, classes = total+odds, classes-1
		}
	}
	scale(row, float32(1/(total+float64(classes)*math.Exp(-top))))
}

func toShares(row []slot) {
	var total float64
	for _, s := range row {
		total += float64(s.value)
	}
	if total > 0 {
		for i, s := range row {
			row[i].value = float32(float64(s.value) / total)
		}
	}
}

func scale(row []slot, by float32) {
	for i, s := range row {
		if s.value > 0 {
			row[i].value *= by
		}
	}
}

func sortRow(row []slot) {
	for i := 1; i < len(row); i++ {
		for j := i; j > 0 && row[j].value > row[j-1].value; j-- {
			row[j], row[j-1] = row[j-1], row[j]
		}
	}
}
