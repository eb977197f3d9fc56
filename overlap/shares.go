package overlap

import (
	"slices"

	"github.com/kith/kith/internal/base/tally"
)

// A row is a node's few shares. Empty ones may be anywhere in it.
type (
	share = tally.Share
	table = tally.Table
)

func amountIn(row []share) (sum float64) {
	for _, s := range row {
		sum += float64(s.Amount)
	}
	return sum
}

// normalise scales a row that is not empty to sum to 1.
func normalise(row []share) {
	total := amountIn(row)
	for i, s := range row {
		if !s.IsEmpty() {
			row[i].Amount = float32(float64(s.Amount) / total)
		}
	}
}

func holds(row []share, label int32) bool {
	return slices.ContainsFunc(row, func(s share) bool { return s.Label == label && !s.IsEmpty() })
}

// gained is the amount in after that was not in before.
func gained(before, after []share) float64 {
	sum := amountIn(after)
	for _, a := range after {
		for _, b := range before {
			if a.Label == b.Label {
				sum -= float64(min(a.Amount, b.Amount))
			}
		}
	}
	return sum
}
