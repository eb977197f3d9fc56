package tally_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kith/kith/internal/base/tally"
)

func byRank(a, b tally.Share) int {
	return cmp.Or(cmp.Compare(b.Amount, a.Amount), cmp.Compare(a.Label, b.Label))
}

// Amounts are small whole numbers, so that sums are exact and ties are common.
func TestDrainKeepsTheLargestSums(t *testing.T) {
	const labels, rows = 9, 6
	rng := rand.New(rand.NewPCG(1, 1))
	sums := &tally.ForWorkers(1, labels)[0]
	for trial := range 500 {
		table, labelOf := tally.NewTable(rows, 3), make([]int32, rows)
		for i := range table.Slots {
			table.Slots[i] = tally.Share{Label: rng.Int32N(labels), Amount: float32(rng.IntN(3))}
			labelOf[i%rows] = rng.Int32N(labels)
		}
		var picked []int32
		var weights []float32
		for range 1 + rng.IntN(labels) { // both fewer and more than half the labels
			if picked = append(picked, rng.Int32N(rows)); trial%2 == 1 {
				weights = append(weights, float32(1+rng.IntN(3)))
			}
		}
		sums.AddRow(table.Row(0), 3)
		sums.AddRows(table, picked, weights, 2)
		sums.AddLabels(labelOf, picked, weights)
		sums.AddEach(labelOf[:1], 4)
		sums.Add(labelOf[0], 0)

		want := make([]tally.Share, labels)
		for label := range want {
			want[label].Label = int32(label)
		}
		want[labelOf[0]].Amount = 4
		for i, row := range picked {
			weight := float32(1)
			if weights != nil {
				weight = weights[i]
			}
			want[labelOf[row]].Amount += weight
			for _, s := range table.Row(int(row)) {
				want[s.Label].Amount += 2 * weight * s.Amount
			}
		}
		for _, s := range table.Row(0) {
			want[s.Label].Amount += 3 * s.Amount
		}
		want = slices.DeleteFunc(want, tally.Share.IsEmpty)
		slices.SortFunc(want, byRank)

		got := slices.Repeat([]tally.Share{{Label: 1, Amount: 99}}, rng.IntN(labels+1))
		if trial%3 == 0 {
			sums.DrainUnranked(got)
			got = slices.DeleteFunc(got, tally.Share.IsEmpty)
			slices.SortFunc(got, byRank)
		} else {
			got = sums.Drain(got)
		}
		if want = want[:min(len(want), cap(got))]; !slices.Equal(got, want) {
			t.Fatalf("trial %d: got %v, want %v", trial, got, want)
		}
		if len(sums.Seen()) > 0 || slices.Max(sums.Sums) > 0 {
			t.Fatalf("trial %d: %v is left", trial, sums.Sums)
		}
	}
}
