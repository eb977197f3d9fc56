package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/list"
)

// group is a community before it is described.
type group struct {
	id        string
	members   []int32 // positions among the candidates, in ascending order
	influence float64
}

// rankGroups gives the top communities of a labelling, best first, and how many
// it has. Ties go to the larger, and then to the lower label.
func rankGroups(labels []int32, influence []float64, rank Rank, top int) (best []group, found int) {
	count := slices.Max(labels) + 1
	sizes, scores := make([]int, count), make([]float64, count)
	for i, label := range labels {
		if label == cover.None {
			continue
		}
		switch sizes[label]++; {
		case rank != Min:
			scores[label] += influence[i]
		case sizes[label] == 1:
			scores[label] = influence[i]
		default:
			scores[label] = math.Min(scores[label], influence[i])
		}
	}
	order := slices.DeleteFunc(list.Indices[int32](int(count)), func(label int32) bool { return sizes[label] == 0 })
	if rank == Mean {
		for _, label := range order {
			scores[label] /= float64(sizes[label])
		}
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), sizes[b]-sizes[a], int(a-b))
	})

	best = make([]group, min(top, len(order)))
	groupOf := make([]*group, count)
	for i := range best {
		best[i] = group{members: make([]int32, 0, sizes[order[i]]), influence: scores[order[i]]}
		groupOf[order[i]] = &best[i]
	}
	for i, label := range labels {
		if label != cover.None && groupOf[label] != nil {
			groupOf[label].members = append(groupOf[label].members, int32(i))
		}
	}
	return numbered(best), len(order)
}
