package learn

import (
	"cmp"
	"math"

	"github.com/kith/kith/gnn"
)

// reach estimates the nodes that an epoch computes: those near enough to a seed.
func reach(c gnn.Config, size Size) float64 {
	nodes, hops := float64(size.Nodes), c.Layers
	if c.Consistency > 0 {
		return nodes
	}
	if c.Model == gnn.APPNP {
		hops = c.Steps
	}
	// The far end of a link tends to have more links than the average node.
	fanOut := min(1+4*float64(size.Links)/nodes, float64(cmp.Or(c.Neighbours, math.MaxInt32)))
	return min(nodes, float64(size.Seeds)*math.Pow(fanOut, float64(hops)))
}

// epochWork estimates an epoch's cost, in about nanoseconds of one recent core.
func epochWork(c gnn.Config, size Size) float64 {
	hidden, classes := float64(c.Hidden), float64(size.Classes)
	entries := float64(2*size.Links + size.Nodes)
	spreading := 2 * float64(c.Steps) * entries * max(16, classes)
	if c.Model != gnn.APPNP {
		spreading = 2 * float64(c.Layers) * entries * hidden
	}
	perNode := 0.06*hidden*(classes+float64(size.DenseCols)) + 3*classes + hidden
	if c.Model == gnn.Residual {
		perNode += float64(c.Layers) * (0.12*hidden*hidden + 3*hidden)
	}
	whole := 0.08*(hidden*float64(size.SparseEntries)+spreading) + perNode*float64(size.Nodes)
	return whole*reach(c, size)/float64(size.Nodes) + updateWork(c, size)
}

// updateWork is the part of a step that a smaller batch does not lessen: the
// update of the weights of the sparse features.
func updateWork(c gnn.Config, size Size) float64 {
	const cachedWeights = 1 << 20
	work := float64(c.Hidden * size.SparseCols)
	if work > cachedWeights {
		work *= 2.5
	}
	return work
}
