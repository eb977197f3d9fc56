package overlap

import (
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
)

// TopBridges is [Result.TopBridges] for any cover of g's nodes, however it was found.
func TopBridges(g *graph.Graph, c *cover.Cover, n, threads int) []int32 {
	r := &Result{Cover: c, graph: g}
	r.scoreBridges(newNetwork(g), threads)
	return r.TopBridges(n)
}
