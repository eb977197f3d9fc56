package overlap

import (
	"math"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/tally"
)

// network is the graph as the method sees it. The links of a node are its star.
type network struct {
	*graph.Graph // weights are the square roots of the given ones, scaled to a mean of 1

	// ends is beside Targets: twice the link's number in the order of Graph.All,
	// plus 1 at the link's higher node.
	ends []int32
}

// maxLinks is what network.ends can number.
const maxLinks = 1 << 30

func newNetwork(g *graph.Graph) network {
	net := network{g.Unweighted(), make([]int32, len(g.Targets))}
	if g.Weights != nil {
		net.Weights = dampened(g.Weights)
	}
	filled := make([]int32, g.Nodes())
	var end int32
	for v := range int32(g.Nodes()) {
		for at := g.Offsets[v] + int64(filled[v]); at < g.Offsets[v+1]; at++ {
			u := g.Targets[at]
			net.ends[at], net.ends[g.Offsets[u]+int64(filled[u])] = end, end+1
			filled[u]++
			end += 2
		}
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

// link is the number of the link stored at Targets[at].
func (net network) link(at int64) int { return int(net.ends[at] >> 1) }

// block is how many nodes to hand a thread at once: about 4,096 link ends.
func (net network) block() int { return net.Nodes()<<12/(len(net.Targets)+1) + 1 }

type (
	share = tally.Share
	table = tally.Table
)

// bit compiles without a branch.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
