package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
)

// findNode looks a node up by its id, or else by its name.
func (s *searcher) findNode(name string) (int32, error) {
	lists := s.idsAnd(func(c *dataset.Column) bool { return c.Role == dataset.Name || c.Shown })
	for _, list := range lists {
		if v, ok := findString(list, name); ok {
			return v, nil
		}
	}
	err := invalidf("no node has the id or name %q", name)
	for _, list := range lists {
		for _, v := range nearest(list, name, func(v int) int { return s.Data.Graph.Degree(int32(v)) }) {
			err.Suggestions = append(err.Suggestions, list.At(v))
		}
	}
	return 0, err
}

// surroundings grades a node's neighbours and its local cluster: the nodes where
// a walk from it lingers, up to the cut that the fewest of their links cross
// (Andersen, Chung and Lang, 2006).
func (s *searcher) surroundings(origin int32) relevance {
	const largestCluster = 500
	g := s.Data.Graph
	closeness := s.walkFrom(origin)
	order := list.Indices[int32](len(closeness.nodes))
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(closeness.values[b], closeness.values[a]) })
	closest := list.Pick(closeness.nodes, order[:min(len(order), largestCluster)])

	nodes := slices.Concat(closest[:bestCut(g, closest, s.options.K+1)], g.Neighbours(origin))
	slices.Sort(nodes)
	nodes = slices.DeleteFunc(slices.Compact(nodes), func(v int32) bool { return v == origin })
	grades := closeness.at(nodes)
	top := slices.Max(append(grades, math.SmallestNonzeroFloat32))
	for i, value := range grades {
		grades[i] = threshold + (spreadDecay-threshold)*float32(math.Sqrt(float64(value/top)))
	}
	matched := scores{[]int32{origin}, []float32{1}}
	return relevance{matched, matched.union(scores{nodes, grades}, larger)}
}

// walkFrom approximates the PageRank that restarts at origin, divided by each
// node's strength. Its cost is bounded whatever the size of the graph.
func (s *searcher) walkFrom(origin int32) scores {
	const leastPerLink, mostRounds = 1e-5, 100
	g, sums := s.Data.Graph, &s.scratch.nodes
	defer sums.Clear()
	sums.Add(origin, 1)
	var visits scores
	for range mostRounds {
		var moved scores
		waiting := s.scratch.drain(sums, 0)
		for i, v := range waiting.nodes {
			mass := waiting.values[i]
			if g.Degree(v) == 0 || len(visits.nodes) > 0 && mass < leastPerLink*float32(g.Degree(v)) {
				sums.Add(v, mass)
				continue
			}
			share := float64(mass) / g.Strength(v)
			moved.append(v, float32(share))
			push(g, v, float32(graph.Damping*share), sums)
		}
		if len(moved.nodes) == 0 {
			break
		}
		visits = visits.union(moved, add)
	}
	return visits
}

// bestCut is the length, least or more, of the prefix of nodes that has the
// lowest conductance.
func bestCut(g *graph.Graph, nodes []int32, least int) int {
	inside := make(map[int32]bool, len(nodes))
	length, lowest := len(nodes), math.Inf(1)
	var volume, cut int
	for i, v := range nodes {
		inside[v] = true
		volume, cut = volume+g.Degree(v), cut+g.Degree(v)
		for _, u := range g.Neighbours(v) {
			if inside[u] {
				cut -= 2
			}
		}
		if smallerSide := min(volume, len(g.Targets)-volume); i+1 >= least && smallerSide > 0 {
			if conductance := float64(cut) / float64(smallerSide); conductance < lowest {
				length, lowest = i+1, conductance
			}
		}
	}
	return length
}
