package graph

import (
	"context"
	"iter"
	"math"

	"github.com/kith/kith/internal/base/parallel"
)

// Arcs are the directions of a [Graph]'s links, on the same nodes. Each arc is
// stored once, at its target, and each node's sources are in ascending order.
// A link that runs both ways is two arcs.
type Arcs struct {
	Offsets []int64   // the arcs into v are Offsets[v] to Offsets[v+1]
	Sources []int32   // where each comes from
	Weights []float32 // beside Sources; nil when every arc weighs 1
}

// Mutual is g's links as arcs both ways. It shares g's memory.
func (g *Graph) Mutual() *Arcs { return &Arcs{g.Offsets, g.Targets, g.Weights} }

// rows lends a the methods of Graph that do not need links to be mutual.
func (a *Arcs) rows() *Graph { return &Graph{a.Offsets, a.Sources, a.Weights} }

// Nodes is the number of nodes.
func (a *Arcs) Nodes() int { return len(a.Offsets) - 1 }

// Len is the number of arcs.
func (a *Arcs) Len() int { return len(a.Sources) }

// Into lists the nodes that point to v, in ascending order.
func (a *Arcs) Into(v int32) []int32 { return a.Sources[a.Offsets[v]:a.Offsets[v+1]] }

// WeightsInto lists the weights beside Into. It is nil when every arc weighs 1.
func (a *Arcs) WeightsInto(v int32) []float32 { return a.rows().WeightsOf(v) }

// Weight is the weight of the arc stored at Sources[at].
func (a *Arcs) Weight(at int64) float32 { return a.rows().Weight(at) }

// OutDegrees counts the arcs that leave each node.
func (a *Arcs) OutDegrees() []int32 {
	degrees := make([]int32, a.Nodes())
	for _, u := range a.Sources {
		degrees[u]++
	}
	return degrees
}

// OutStrengths is the total weight of the arcs that leave each node.
func (a *Arcs) OutStrengths() []float64 {
	strengths := make([]float64, a.Nodes())
	for at, u := range a.Sources {
		strengths[u] += float64(a.Weight(int64(at)))
	}
	return strengths
}

// All yields each arc, in ascending order of target and then of source.
func (a *Arcs) All() iter.Seq[Link] {
	return func(yield func(Link) bool) {
		for v := range int32(a.Nodes()) {
			for at := a.Offsets[v]; at < a.Offsets[v+1]; at++ {
				if !yield(Link{a.Sources[at], v, a.Weight(at)}) {
					return
				}
			}
		}
	}
}

// InducedWith is [Graph.InducedWith] for arcs.
func (a *Arcs) InducedWith(nodes, place []int32) *Arcs {
	return a.rows().InducedWith(nodes, place).Mutual()
}

// PageRank is [Graph.PageRank] for a walker that follows arcs from source to
// target, and always restarts from a node that points to none.
func (a *Arcs) PageRank(ctx context.Context, restart []float32, threads int) ([]float64, error) {
	const tolerance, maxSteps, blockNodes = 1e-8, 200, 8192
	n, out := a.Nodes(), a.OutStrengths()
	ranks, given := make([]float64, n), make([]float64, n)
	// Restarts from dead ends only scale the solution of ranks = restart + Damping·flow.
	total, change := 0.0, math.Inf(1)
	for step := 0; step < maxSteps && change > tolerance*total; step++ {
		err := parallel.Try(ctx, threads, n, blockNodes, func(_, lo, hi int) error {
			for v := lo; v < hi; v++ {
				if ranks[v] = 1; restart != nil {
					ranks[v] = float64(restart[v])
				}
				ranks[v] += Damping * a.inflow(v, given)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		before := total // ranks only grow, so their sum measures the change
		total = 0
		for v, rank := range ranks {
			if total += rank; out[v] > 0 {
				given[v] = rank / out[v]
			}
		}
		change = total - before
	}
	for v := range ranks {
		ranks[v] /= total
	}
	return ranks, nil
}

func (a *Arcs) inflow(v int, given []float64) (sum float64) {
	if a.Weights == nil {
		for _, u := range a.Into(int32(v)) {
			sum += given[u]
		}
		return sum
	}
	for at := a.Offsets[v]; at < a.Offsets[v+1]; at++ {
		sum += float64(a.Weights[at]) * given[a.Sources[at]]
	}
	return sum
}
