package search

import (
	"slices"

	"github.com/kith/kith/internal/base/list"
)

// greatest lists the count positions below n that compare highest, from the top
// down. No two may compare equal. A sample sets a bar that about count of them
// pass, so that only those are sorted.
func greatest(n, count int, compare func(a, b int32) int) []int32 {
	count = min(count, n)
	descending := func(a, b int32) int { return compare(b, a) }
	sample := evenly(n, 2048)
	slices.SortFunc(sample, descending)
	var passed []int32
	for bar := 8 + count*len(sample)/max(n, 1)*9/8; len(passed) < count; bar *= 2 {
		passed = passed[:0]
		for i := range int32(n) {
			if bar >= len(sample) || compare(i, sample[bar]) >= 0 {
				passed = append(passed, i)
			}
		}
	}
	slices.SortFunc(passed, descending)
	return passed[:count]
}

// evenly lists up to count positions below n, in ascending order: one from each
// of count equal stretches, at an offset that no regular pattern lines up with.
func evenly(n, count int) []int32 {
	positions := list.Indices[int32](min(n, count))
	for i := range positions {
		lo, hi := i*n/len(positions), (i+1)*n/len(positions)
		positions[i] = int32(lo + int(uint64(i)*0x9e3779b97f4a7c15>>33)%(hi-lo))
	}
	return positions
}
