package overlap

import (
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/parallel"
)

// TopBridges is [Result.TopBridges] for any cover of g's nodes, however it was found.
func TopBridges(g *graph.Graph, c *cover.Cover, n, threads int) []int32 {
	r := &Result{Cover: c, graph: g}
	r.scoreBridges(newNetwork(g), parallel.Workers(threads))
	return r.TopBridges(n)
}
