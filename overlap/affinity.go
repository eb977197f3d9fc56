package overlap

import (
	"context"
	"math"
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/parallel"
)

// maxCompared is how many of a node's neighbours are looked for among another's.
// Beyond it an even sample stands for all, so that time stays linear in the links.
const maxCompared = 128

// affinity says how alike the ends of a link are, from the sizes of their
// neighbourhoods and the number of nodes in both; a node is in its own. It minds
// the sizes less than Jaccard's similarity does, which would cut hubs off. With one seed
// a community it gains 6 points of overlapping NMI on a faint LFR graph, and under 2 elsewhere.
func affinity(common float64, size, otherSize int) float32 {
	x := common / math.Sqrt(math.Sqrt(float64(size)*float64(otherSize)))
	return float32(x * math.Sqrt(x))
}

// withAffinities is the network with each link's weight times its affinity.
func (net network) withAffinities(ctx context.Context, threads int) (network, error) {
	affinities := make([]float32, len(net.Targets))
	comparers := make([]comparer, threads)
	err := parallel.Try(ctx, threads, net.Nodes(), net.block(), func(worker, lo, hi int) error {
		c := &comparers[worker]
		if c.marks == nil {
			*c = comparer{network: net, affinities: affinities, marks: make([]uint64, net.Nodes()/64+1)}
		}
		for v := int32(lo); v < int32(hi); v++ {
			c.compare(v)
		}
		return nil
	})
	return network{&graph.Graph{Offsets: net.Offsets, Targets: net.Targets, Weights: affinities}}, err
}

// comparer is one thread's scratch space.
type comparer struct {
	network
	affinities []float32
	marks      []uint64 // a bit for each neighbour of the current node
	lesser     []farEnd
	warmed     int32 // keeps the reads that warm the cache from being optimised away
	_          [64]byte
}

// farEnd is the link stored at Targets[at], and where its far end's neighbours lie.
type farEnd struct{ at, lo, hi int64 }

// compare sets the affinity, at both ends, of each link from v to a node with
// fewer neighbours, or as many and a lower number.
func (c *comparer) compare(v int32) {
	degree := int64(c.Degree(v))
	c.lesser = c.lesser[:0]
	for at := c.Offsets[v]; at < c.Offsets[v+1]; at++ {
		u := c.Targets[at]
		c.marks[u/64] |= 1 << (u % 64)
		if lo, hi := c.Offsets[u], c.Offsets[u+1]; hi-lo < degree || hi-lo == degree && u < v {
			c.lesser = append(c.lesser, farEnd{at, lo, hi})
		}
	}
	for ends := range slices.Chunk(c.lesser, 32) {
		// In so short a loop the processor waits for many lists at once.
		for _, end := range ends {
			c.warmed += c.Targets[end.lo] + c.Targets[(end.lo+end.hi)/2] + c.Targets[end.hi-1]
		}
		for _, end := range ends {
			theirs := c.Targets[end.lo:end.hi]
			weight := c.Weight(end.at) * affinity(2+c.marked(theirs), int(degree)+1, len(theirs)+1)
			back, _ := slices.BinarySearch(theirs, v)
			c.affinities[end.at], c.affinities[end.lo+int64(back)] = weight, weight
		}
	}
	for _, u := range c.Neighbours(v) {
		c.marks[u/64] = 0
	}
}

// marked is about how many of the nodes are marked.
func (c *comparer) marked(nodes []int32) float64 {
	marks, stride := c.marks, (len(nodes)+maxCompared-1)/maxCompared
	var count uint64
	for i := 0; i < len(nodes); i += stride {
		u := uint32(nodes[i])
		count += marks[u/64] >> (u % 64) & 1
	}
	return float64(count) * float64(stride)
}
