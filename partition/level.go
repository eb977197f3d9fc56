package partition

import (
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
)

// level is the input graph or a shrunken form of it. Neighbours are in no
// particular order, and rounding can make the two ends of a link disagree.
type level struct {
	graph.Graph
	sizes   []int32 // how many input nodes each node stands for
	total   int     // the sum of sizes
	thinned bool    // whether links were dropped in making it
	parent  []int32 // each node's node in the next smaller level; nil in the last
}

// finest wraps the input graph. Weights whose sums could leave float32's range
// are scaled down in a copy.
func finest(g *graph.Graph) *level {
	l := &level{Graph: *g, sizes: slices.Repeat([]int32{1}, g.Nodes()), total: g.Nodes()}
	const least, most = 1e-20, 1e20
	if slices.ContainsFunc(g.Weights, func(w float32) bool { return w < least || w > most }) {
		scale := most / float64(slices.Max(g.Weights))
		l.Weights = make([]float32, len(g.Weights))
		for at, w := range g.Weights {
			l.Weights[at] = float32(max(float64(w)*scale, least))
		}
	}
	return l
}

// project hands each node its parent's part.
func (l *level) project(coarse []int32) []int32 {
	if l.parent == nil {
		return coarse
	}
	part := make([]int32, len(l.parent))
	for v, p := range l.parent {
		part[v] = coarse[p]
	}
	return part
}

// leeway is how far a half may exceed its limit on this level: nearly one
// average node. Insisting on balance with large nodes ruins the cut, and finer
// levels restore it cheaply. It is 0 on the input graph.
func (l *level) leeway() int { return l.total/l.Nodes() - 1 }

// block is a number of nodes that makes a worthwhile task for one thread.
func (l *level) block(links int) int {
	return 1 + links*l.Nodes()/(len(l.Targets)+4*l.Nodes())
}

// groupBy sorts 0 to len(key)-1 by key; group c is items[start[c]:start[c+1]].
func groupBy(key []int32, groups int) (items, start []int32) {
	items = make([]int32, len(key))
	return items, list.GroupBy(items, list.Indices[int32](len(key)), key, groups)
}
