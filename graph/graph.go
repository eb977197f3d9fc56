// Package graph holds undirected graphs, and the directions of their links, in
// compressed sparse rows.
package graph

import "iter"

// Graph is an undirected graph without loops or repeated links, on the nodes
// 0 to Nodes()-1. Each link is stored at both its ends, and each node's
// neighbours are in ascending order. Methods treat a Graph as read-only.
type Graph struct {
	Offsets []int64   // node v's links are Offsets[v] to Offsets[v+1]
	Targets []int32   // the far end of each stored link
	Weights []float32 // beside Targets; nil when every link weighs 1
}

// Nodes is the number of nodes.
func (g *Graph) Nodes() int { return len(g.Offsets) - 1 }

// Links is the number of links, each counted once.
func (g *Graph) Links() int { return len(g.Targets) / 2 }

// Degree is the number of v's neighbours.
func (g *Graph) Degree(v int32) int { return int(g.Offsets[v+1] - g.Offsets[v]) }

// Neighbours lists v's neighbours in ascending order.
func (g *Graph) Neighbours(v int32) []int32 { return g.Targets[g.Offsets[v]:g.Offsets[v+1]] }

// WeightsOf lists the weights of v's links, beside its Neighbours. It is nil
// when every link weighs 1.
func (g *Graph) WeightsOf(v int32) []float32 {
	if g.Weights == nil {
		return nil
	}
	return g.Weights[g.Offsets[v]:g.Offsets[v+1]]
}

// Weight is the weight of the link stored at Targets[at].
func (g *Graph) Weight(at int64) float32 {
	if g.Weights == nil {
		return 1
	}
	return g.Weights[at]
}

// Strength is the total weight of v's links.
func (g *Graph) Strength(v int32) float64 {
	if g.Weights == nil {
		return float64(g.Degree(v))
	}
	var sum float64
	for _, w := range g.Weights[g.Offsets[v]:g.Offsets[v+1]] {
		sum += float64(w)
	}
	return sum
}

// MeanWeight is the average weight of a link, or 1 if there is none.
func (g *Graph) MeanWeight() float64 {
	if len(g.Weights) == 0 {
		return 1
	}
	var sum float64
	for _, w := range g.Weights {
		sum += float64(w)
	}
	return sum / float64(len(g.Weights))
}

// Unweighted is g with every link weighing 1. It shares g's memory.
func (g *Graph) Unweighted() *Graph { return &Graph{Offsets: g.Offsets, Targets: g.Targets} }

// Link joins two nodes.
type Link struct {
	Source, Target int32
	Weight         float32
}

// All yields each link once, with Source < Target, in ascending order.
func (g *Graph) All() iter.Seq[Link] {
	return func(yield func(Link) bool) {
		for v := range int32(g.Nodes()) {
			for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
				if u := g.Targets[at]; v < u && !yield(Link{v, u, g.Weight(at)}) {
					return
				}
			}
		}
	}
}
