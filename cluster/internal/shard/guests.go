package shard

import (
	"cmp"
	"slices"

	"github.com/kith/kith/graph"
)

// guest is a node that a shard borrows to train on.
type guest struct {
	node int32
	host int32   // a seed that it is near
	pull float32 // the chance that a short walk from a seed visits it
}

// borrow chooses up to most of the nodes that isOwn rejects: those that walks
// of two steps from the seeds visit most. place is all zero before and after.
func borrow(g *graph.Graph, seeds []int32, isOwn func(int32) bool, most int, place []int32) []guest {
	var visited []guest
	step := func(from []guest) {
		for _, w := range from {
			share := w.pull / float32(g.Strength(w.node))
			for at := g.Offsets[w.node]; at < g.Offsets[w.node+1]; at++ {
				u := g.Targets[at]
				if place[u] == 0 {
					visited = append(visited, guest{node: u, host: w.host})
					place[u] = int32(len(visited))
				}
				visited[place[u]-1].pull += share * g.Weight(at)
			}
		}
	}
	start := make([]guest, len(seeds))
	for i, v := range seeds {
		start[i] = guest{v, v, 1}
	}
	step(start)
	if len(visited) < 4*most { // else the neighbours alone are enough
		step(slices.Clone(visited))
	}
	for _, w := range visited {
		place[w.node] = 0
	}
	guests := slices.DeleteFunc(visited, func(w guest) bool { return isOwn(w.node) })
	slices.SortFunc(guests, func(a, b guest) int { return cmp.Or(cmp.Compare(b.pull, a.pull), cmp.Compare(a.node, b.node)) })
	return guests[:min(most, len(guests))]
}

// mostGuests keeps a large shard's work close to its share. A small one, in which
// more seeds lie near an edge, may double, but never comes to hold the graph.
func mostGuests(own, nodes int) int { return min(max(own/16, 4096), own, (nodes-own)/2) }
