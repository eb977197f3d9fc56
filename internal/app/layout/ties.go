package layout

import (
	"math"
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
)

// StrongestTies is a graph of groups in which each is linked to the few others
// that weigh most in its row of between.
func StrongestTies(between [][]float64, few int) *graph.Graph {
	var ties graph.Builder
	kept := map[[2]int32]bool{}
	for own, toward := range between {
		own := int32(own)
		others := slices.DeleteFunc(list.Ranked(toward), func(other int32) bool { return other == own })
		for _, other := range list.First(others, few) {
			if pair := [2]int32{min(own, other), max(own, other)}; toward[other] > 0 && !kept[pair] {
				kept[pair] = true
				ties.AddWeighted(own, other, float32(min(toward[other], math.MaxFloat32)))
			}
		}
	}
	g, _ := ties.Build(len(between), 1)
	return g
}
