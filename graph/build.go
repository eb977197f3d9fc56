package graph

import (
	"math"
	"slices"

	"github.com/kith/kith/internal/parallel"
)

// Builder collects links in any order. The zero value is ready to use.
type Builder struct {
	ends    []int32
	weights []float32
	loops   int
}

// Cleanup counts what Build left out.
type Cleanup struct {
	Loops   int // links from a node to itself, dropped
	Repeats int // links given again, in either direction, merged into the first
}

// Add links u and v. If no link is given a weight, all weigh 1, however often
// they are repeated.
func (b *Builder) Add(u, v int32) {
	switch {
	case b.weights != nil:
		b.AddWeighted(u, v, 1)
	case u == v:
		b.loops++
	default:
		b.ends = append(b.ends, u, v)
	}
}

// AddWeighted links u and v with a positive weight. Weights of repeats add up.
func (b *Builder) AddWeighted(u, v int32, weight float32) {
	if u == v {
		b.loops++
		return
	}
	if b.weights == nil {
		b.weights = slices.Repeat([]float32{1}, len(b.ends)/2)
	}
	b.ends = append(b.ends, u, v)
	b.weights = append(b.weights, weight)
}

// Renumber replaces each node v in the links added so far with numbers[v].
func (b *Builder) Renumber(numbers []int32) {
	for i, v := range b.ends {
		b.ends[i] = numbers[v]
	}
}

// Build makes the graph on the given number of nodes, which must exceed every
// node added, and empties the builder.
func (b *Builder) Build(nodes, threads int) (*Graph, Cleanup) {
	g := b.scatter(nodes)
	given, loops := g.Links(), b.loops
	*b = Builder{}
	g.mergeRepeats(threads)
	return g, Cleanup{Loops: loops, Repeats: given - g.Links()}
}

// scatter files each link under both its ends, unsorted.
func (b *Builder) scatter(nodes int) *Graph {
	next := make([]int64, nodes+2)
	for _, v := range b.ends {
		next[v+2]++
	}
	for v := range nodes {
		next[v+2] += next[v+1]
	}
	g := &Graph{Offsets: next[:nodes+1], Targets: make([]int32, len(b.ends))}
	if b.weights != nil {
		g.Weights = make([]float32, len(b.ends))
	}
	for i, v := range b.ends {
		at := next[v+1]
		next[v+1]++
		g.Targets[at] = b.ends[i^1]
		if g.Weights != nil {
			g.Weights[at] = b.weights[i/2]
		}
	}
	return g
}

func (g *Graph) mergeRepeats(threads int) {
	kept := make([]int32, g.Nodes())
	scratch := make([][]uint64, parallel.Workers(threads))
	parallel.For(threads, g.Nodes(), 1024, func(worker, lo, hi int) {
		for v := lo; v < hi; v++ {
			targets := g.Neighbours(int32(v))
			if g.Weights == nil {
				slices.Sort(targets)
				kept[v] = int32(len(slices.Compact(targets)))
			} else {
				kept[v] = mergeWeighted(targets, g.Weights[g.Offsets[v]:g.Offsets[v+1]], &scratch[worker])
			}
		}
	})
	var end int64
	for v, count := range kept {
		start := g.Offsets[v]
		g.Offsets[v] = end
		if start != end {
			copy(g.Targets[end:], g.Targets[start:start+int64(count)])
			if g.Weights != nil {
				copy(g.Weights[end:], g.Weights[start:start+int64(count)])
			}
		}
		end += int64(count)
	}
	g.Offsets[len(kept)] = end
	g.Targets = g.Targets[:end]
	if g.Weights != nil {
		g.Weights = g.Weights[:end]
	}
}

// mergeWeighted sorts one node's links and adds up repeats. Sorting by weight
// as well makes both ends of a link add in the same order, so they agree.
func mergeWeighted(targets []int32, weights []float32, scratch *[]uint64) (kept int32) {
	keys := (*scratch)[:0]
	for i, u := range targets {
		keys = append(keys, uint64(u)<<32|uint64(math.Float32bits(weights[i])))
	}
	*scratch = keys
	slices.Sort(keys)
	for i := 0; i < len(keys); kept++ {
		u, sum := keys[i]>>32, 0.0
		for ; i < len(keys) && keys[i]>>32 == u; i++ {
			sum += float64(math.Float32frombits(uint32(keys[i])))
		}
		targets[kept], weights[kept] = int32(u), float32(min(sum, math.MaxFloat32))
	}
	return kept
}
