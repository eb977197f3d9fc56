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

// Tether is g with a link added from each stray component to the bulk of its
// group, so that a layout keeps together the groups that attributes formed. A
// component's group is that of its best-linked node, and a negative one is none.
func Tether(g *graph.Graph, groups []int32) *graph.Graph {
	var tethered graph.Builder
	for link := range g.All() {
		tethered.AddWeighted(link.Source, link.Target, link.Weight)
	}
	of, count := g.Components()
	held := make([]bool, count) // components that need no tether, or have one
	bulk := map[int32][]int32{} // each group's nodes in those
	weight := float32(g.MeanWeight())
	for _, v := range list.SortDown(list.Indices[int32](g.Nodes()), g.Degree) {
		if groups[v] < 0 {
			continue
		}
		others := bulk[groups[v]]
		if !held[of[v]] && len(others) > 0 {
			tethered.AddWeighted(v, others[(int(v)%len(others))/4], weight) // to one of the better linked, so that no long chains form
		}
		held[of[v]], bulk[groups[v]] = true, append(others, v)
	}
	built, _ := tethered.Build(g.Nodes(), 1)
	return built
}
