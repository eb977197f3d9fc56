package linegraph

import "github.com/kith/kith/graph"

// network is a graph whose links are numbered.
type network struct {
	*graph.Graph

	// ends is beside Targets: twice the link's number in the order of Graph.All,
	// plus 1 at the link's higher node.
	ends []int32
}

func newNetwork(g *graph.Graph) network {
	net := network{g, make([]int32, len(g.Targets))}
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

// link is the number of the link stored at Targets[at].
func (net network) link(at int64) int { return int(net.ends[at] >> 1) }

// block is how many nodes to hand a thread at once: about 4,096 link ends.
func (net network) block() int { return 1 + 4096*net.Nodes()/(len(net.Targets)+1) }
