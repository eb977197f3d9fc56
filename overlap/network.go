package overlap

import (
	"math"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/parallel"
)

// network is the graph as the method sees it. The links of a node are its star.
type network struct {
	*graph.Graph // weights are the square roots of the given ones, scaled to a mean of 1
}

func newNetwork(g *graph.Graph) network {
	net := network{g.Unweighted()}
	if g.Weights != nil {
		net.Weights = dampened(g.Weights)
	}
	return net
}

// dampened takes square roots, which keep most of what informative weights tell
// and lose much less than raw ones when weights are noise.
func dampened(weights []float32) []float32 {
	var sum float64
	for _, w := range weights {
		sum += math.Sqrt(float64(w))
	}
	roots := make([]float32, len(weights))
	for at, w := range weights {
		// The floor keeps products of weights well inside float32.
		roots[at] = float32(max(math.Sqrt(float64(w))*float64(len(weights))/sum, 1e-6))
	}
	return roots
}

// block is how many nodes to hand a thread at once: about 4,096 link ends.
func (net network) block() int { return net.Nodes()<<12/(len(net.Targets)+1) + 1 }

// collect makes a cover from each node's communities, which choose appends to an
// empty list. It scales their amounts to sum to 1.
func (net network) collect(names []string, threads int, choose func(worker int, v int32, members []share) []share) *cover.Cover {
	block := net.block()
	found := make([][]cover.Membership, parallel.Blocks(net.Nodes(), block))
	parallel.For(threads, net.Nodes(), block, func(worker, lo, hi int) {
		var members []share
		memberships := make([]cover.Membership, 0, hi-lo)
		for v := int32(lo); v < int32(hi); v++ {
			members = choose(worker, v, members[:0])
			total := amountIn(members)
			for _, s := range members {
				memberships = append(memberships, cover.Membership{Node: v, Community: s.Label, Strength: float32(float64(s.Amount) / total)})
			}
		}
		found[lo/block] = memberships
	})
	return cover.New(net.Nodes(), names, slices.Concat(found...))
}
