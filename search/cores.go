package search

import (
	"cmp"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
)

// coreLabels numbers the connected parts of g's k-core.
func coreLabels(g *graph.Graph, k int) []int32 {
	coreness, _ := g.Coreness()
	labels := slices.Repeat([]int32{cover.None}, g.Nodes())
	var count int32
	for start := range int32(g.Nodes()) {
		if labels[start] == cover.None && int(coreness[start]) >= k {
			connectedCore(g, coreness, int32(k), start, labels, count)
			count++
		}
	}
	return labels
}

// connectedCore lists the part of the k-core that start is in, and sets those
// nodes' marks to mark, which none may have yet.
func connectedCore(g *graph.Graph, coreness []int32, k, start int32, marks []int32, mark int32) []int32 {
	members := []int32{start}
	marks[start] = mark
	for next := 0; next < len(members); next++ {
		for _, u := range g.Neighbours(members[next]) {
			if coreness[u] >= k && marks[u] != mark {
				marks[u] = mark
				members = append(members, u)
			}
		}
	}
	return members
}

// kicqCores scores the connected k'-cores for every k' ≥ k as Islam et al.'s
// keyword-aware influential community query does:
//
//	β·k'/maxdeg(G) + (1−β)·Σrelevance/|V(G)|
//
// Cores nest, so adding the nodes by falling coreness meets each one once, at
// the highest k' it has.
func (s *searcher) kicqCores(pool *candidates, wanted int) []group {
	type core struct {
		k, member int32
		size      int
		score     float64
	}
	g, beta := pool.graph, *s.options.Beta
	maxDegree := 0
	for v := range int32(s.Data.Nodes()) {
		maxDegree = max(maxDegree, s.Data.Graph.Degree(v))
	}
	coreness, order := g.Coreness()
	parts := newForest(pool.size(), func(v int32) float64 { return float64(pool.relevanceOf(v)) })
	listedAt := make([]int32, pool.size()) // by root: the k' at which it was last listed
	var cores []core
	for len(order) > 0 && int(coreness[order[len(order)-1]]) >= s.options.K {
		k := coreness[order[len(order)-1]]
		start, _ := slices.BinarySearchFunc(order, k, func(v, k int32) int { return int(coreness[v] - k) })
		shell := order[start:]
		for _, v := range shell {
			for _, u := range g.Neighbours(v) {
				if coreness[u] >= k {
					parts.join(u, v)
				}
			}
		}
		slices.Sort(shell)
		for _, v := range shell {
			if root := parts.root(v); listedAt[root] != k {
				listedAt[root] = k
				score := beta*float64(k)/float64(maxDegree) + (1-beta)*parts.weight[root]/float64(s.Data.Nodes())
				cores = append(cores, core{k, v, int(parts.size[root]), score})
			}
		}
		order = order[:start]
	}
	slices.SortStableFunc(cores, func(a, b core) int { return cmp.Or(cmp.Compare(b.score, a.score), b.size-a.size) })

	s.result.Found = len(cores)
	s.countOutliers(pool, func(v int32) bool { return int(coreness[v]) < s.options.K })
	if s.options.Weight != "" {
		s.notef("The rank kicq scores relevance, so %s only orders each community's members.", s.options.Weight)
	}
	top := make([]group, min(len(cores), wanted))
	marks := make([]int32, pool.size())
	for i := range top {
		members := connectedCore(g, coreness, cores[i].k, cores[i].member, marks, int32(i)+1)
		top[i] = group{members: sorted(members), influence: cores[i].score}
	}
	return top
}
