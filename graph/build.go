package graph

import (
	"math"
	"slices"

	"github.com/kith/kith/internal/parallel"
)

// Builder collects links in any order. The zero value is ready to use.
type Builder struct {
	full     []block // kept apart, so that growing never copies them
	last     block
	weighted bool
	loops    int
}

// block is a run of links.
type block struct {
	ends    []int32
	weights []float32 // nil if none of these links was given one
}

const blockEnds = 1 << 18

// Cleanup counts what Build left out.
type Cleanup struct {
	Loops   int // links from a node to itself, dropped
	Repeats int // links given again, in either direction, merged into the first
}

// Add links u and v. If no link is given a weight, all weigh 1, however often
// they are repeated.
func (b *Builder) Add(u, v int32) {
	switch {
	case b.last.weights != nil:
		b.AddWeighted(u, v, 1)
	case u == v:
		b.loops++
	default:
		b.makeRoom()
		b.last.ends = append(b.last.ends, u, v)
	}
}

func (b *Builder) makeRoom() {
	if len(b.last.ends) == blockEnds {
		b.full = append(b.full, b.last)
		b.last = block{ends: make([]int32, 0, blockEnds)}
	}
}

// AddWeighted links u and v with a positive weight. Weights of repeats add up.
func (b *Builder) AddWeighted(u, v int32, weight float32) {
	if u == v {
		b.loops++
		return
	}
	b.makeRoom()
	if b.last.weights == nil {
		b.weighted, b.last.weights = true, make([]float32, len(b.last.ends)/2, cap(b.last.ends)/2+1)
		for i := range b.last.weights {
			b.last.weights[i] = 1
		}
	}
	b.last.ends = append(b.last.ends, u, v)
	b.last.weights = append(b.last.weights, weight)
}

func (b *Builder) blocks() []block { return slices.Concat(b.full, []block{b.last}) }

// Renumber replaces each node v in the links added so far with numbers[v].
func (b *Builder) Renumber(numbers []int32, threads int) {
	blocks := b.blocks()
	parallel.For(threads, len(blocks), 1, func(_, at, _ int) {
		for i, v := range blocks[at].ends {
			blocks[at].ends[i] = numbers[v]
		}
	})
}

// Build makes the graph on the given number of nodes, which must exceed every
// node added, and empties the builder.
func (b *Builder) Build(nodes, threads int) (*Graph, Cleanup) {
	g := b.scatter(nodes, threads)
	given, loops := g.Links(), b.loops
	*b = Builder{}
	g.mergeRepeats(threads)
	return g, Cleanup{Loops: loops, Repeats: given - g.Links()}
}

// scatter files each link under both its ends, unsorted. Each worker takes a
// share of the blocks and has its own place in every node's row.
func (b *Builder) scatter(nodes, threads int) *Graph {
	blocks := b.blocks()
	ends := len(b.full)*blockEnds + len(b.last.ends)
	// A worker's counters take 8 bytes a node; together they stay under 1 an end.
	workers := max(1, min(parallel.Workers(threads), len(blocks), ends/(8*nodes+1)+1))
	share := parallel.Blocks(len(blocks), workers)
	next := make([][]int64, parallel.Blocks(len(blocks), share))
	parallel.For(threads, len(blocks), share, func(_, lo, hi int) {
		counts := make([]int64, nodes+1)
		for _, block := range blocks[lo:hi] {
			for _, v := range block.ends {
				counts[v+1]++
			}
		}
		next[lo/share] = counts
	})
	var at int64
	for v := range nodes {
		for _, counts := range next {
			at, counts[v+1] = at+counts[v+1], at
		}
	}
	// The last worker ends each row, so its places finish as the offsets.
	g := &Graph{Offsets: next[len(next)-1], Targets: make([]int32, ends)}
	if b.weighted {
		g.Weights = make([]float32, ends)
	}
	parallel.For(threads, len(blocks), share, func(_, lo, hi int) {
		for _, block := range blocks[lo:hi] {
			block.scatter(g, next[lo/share][1:])
		}
	})
	return g
}

// scatter takes places for a batch of ends before it writes any, since a write
// whose address is still being fetched holds up the reads behind it.
func (b block) scatter(g *Graph, next []int64) {
	var places [512]int64
	for start := 0; start < len(b.ends); start += len(places) {
		ends := b.ends[start:min(start+len(places), len(b.ends))]
		for i, v := range ends {
			places[i] = next[v]
			next[v]++
		}
		for i := range ends {
			g.Targets[places[i]] = ends[i^1]
		}
		for i := 0; g.Weights != nil && i < len(ends); i++ {
			if g.Weights[places[i]] = 1; b.weights != nil {
				g.Weights[places[i]] = b.weights[(start+i)/2]
			}
		}
	}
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
