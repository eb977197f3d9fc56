package community

import (
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
)

// Cores stands in for seeds where a user has none: of each of the first most
// communities of a partition, the half whose links stay inside it most. A node
// without links is never kept.
func Cores(g *graph.Graph, partition *cover.Cover, most int) *cover.Cover {
	labels := partition.Labels()
	inside := make([]float64, len(labels))
	cores := make([]int32, len(labels))
	for v := range int32(len(labels)) {
		cores[v] = cover.None
		if g.Degree(v) > 0 {
			inside[v] = insideShare(g, labels, v)
		}
	}
	for c, members := range list.First(partition.Members(), most) {
		list.SortDown(members, func(v int32) float64 { return inside[v] })
		for _, v := range members[:(len(members)+1)/2] {
			if g.Degree(v) > 0 {
				cores[v] = int32(c)
			}
		}
	}
	return cover.FromLabels(cores, slices.Clone(list.First(partition.Names, most)))
}

// insideShare counts one link more as leaving, so that leaves do not lead.
func insideShare(g *graph.Graph, labels []int32, v int32) float64 {
	var inside float64
	for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
		if labels[g.Targets[at]] == labels[v] {
			inside += float64(g.Weight(at))
		}
	}
	degree := float64(g.Degree(v))
	return inside / g.Strength(v) * degree / (degree + 1)
}
