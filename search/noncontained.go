package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kith/kith/graph"
)

// nonContainedCores gives the top non-contained k-influential communities of
// Li, Qin, Yu and Mao (2015): connected k-cores, each as large as it can be
// without a lighter member, that hold no such community of greater influence.
//
// Those that consist of the heaviest nodes do not depend on the others, so it
// searches a growing number of the heaviest until it has enough (Bi, Chang, Lin
// and Zhang, 2018).
func (s *searcher) nonContainedCores(pool *candidates) ([]group, error) {
	byWeight := func(a, b int32) int {
		switch x, y := pool.influence[a], pool.influence[b]; {
		case x < y:
			return -1
		case x > y:
			return 1
		default:
			return compareIDs(s.Data.IDs.View(int(pool.node(a))), s.Data.IDs.View(int(pool.node(b))))
		}
	}
	for count := 1024; ; count *= 4 {
		if err := s.ctx.Err(); err != nil {
			return nil, err
		}
		heaviest := greatest(pool.size(), count, byWeight)
		cores := peel(pool.graph.Unweighted().Induced(heaviest), s.options.K, func(a, b int32) int { return byWeight(heaviest[a], heaviest[b]) })
		if len(cores) < s.options.Top && len(heaviest) < pool.size() {
			continue
		}
		slices.Reverse(cores)
		top := make([]group, min(len(cores), s.options.Top))
		for i := range top {
			members := pick(heaviest, cores[i])
			top[i] = group{members, pool.influence[members[0]]}
			slices.Sort(members)
		}
		return top, nil
	}
}

// peel removes the lightest node of g's k-core, and whatever then falls short
// of k neighbours, until nothing is left. It returns the removals that took a
// whole connected part, in that order, each with its lightest node first.
func peel(g *graph.Graph, k int, byWeight func(a, b int32) int) (cores [][]int32) {
	degree, gone := make([]int32, g.Nodes()), make([]bool, g.Nodes())
	removed := make([]int32, 0, g.Nodes())
	remove := func(v int32) { gone[v], removed = true, append(removed, v) }
	cascade := func(from int) {
		for next := from; next < len(removed); next++ {
			for _, u := range g.Neighbours(removed[next]) {
				if degree[u]--; !gone[u] && int(degree[u]) < k {
					remove(u)
				}
			}
		}
	}
	for v := range int32(g.Nodes()) {
		if degree[v] = int32(g.Degree(v)); g.Degree(v) < k {
			remove(v)
		}
	}
	cascade(0)

	order := slices.DeleteFunc(identity(g.Nodes()), func(v int32) bool { return gone[v] })
	slices.SortFunc(order, byWeight)
	for _, lightest := range order {
		if gone[lightest] {
			continue
		}
		from := len(removed)
		remove(lightest)
		cascade(from)
		// degree counts a node's neighbours that remain, also after it has gone.
		if !slices.ContainsFunc(removed[from:], func(v int32) bool { return degree[v] > 0 }) {
			cores = append(cores, removed[from:])
		}
	}
	return cores
}

// compareIDs orders whole numbers by value, before all other ids, and those by their bytes.
func compareIDs(a, b string) int {
	switch aIsNumber, bIsNumber := isDigits(a), isDigits(b); {
	case aIsNumber && bIsNumber:
		return cmp.Or(len(a)-len(b), strings.Compare(a, b))
	case aIsNumber:
		return -1
	case bIsNumber:
		return 1
	default:
		return strings.Compare(a, b)
	}
}
