package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/list"
)

// candidates are the nodes that communities are formed from. Methods know them
// by their positions, from 0.
type candidates struct {
	graph     *graph.Graph // their own links
	influence []float64    // sums to 1
	leaders   Leaders      // the most influential in order, as far as that is known already

	teamLabels func() ([]int32, error) // among them all; nil unless that was started ahead

	// All nil if every node is a candidate and matches fully, which costs nothing to set up.
	nodes     []int32 // in ascending order
	relevance []float32
	matched   []float32 // positive for an outright match
}

func (c *candidates) size() int { return c.graph.Nodes() }

func (c *candidates) node(i int32) int32 {
	if c.nodes == nil {
		return i
	}
	return c.nodes[i]
}

func (c *candidates) nodesAt(positions []int32) []int32 {
	if c.nodes == nil {
		return positions
	}
	return list.Pick(c.nodes, positions)
}

func (c *candidates) relevanceOf(i int32) float32 {
	if c.nodes == nil {
		return 1
	}
	return c.relevance[i]
}

func (c *candidates) matches(i int32) bool { return c.nodes == nil || c.matched[i] > 0 }

// list is the candidates' nodes.
func (c *candidates) list() []int32 {
	if c.nodes == nil {
		return list.Indices[int32](c.size())
	}
	return c.nodes
}

// candidates finds the nodes relevant to a query, which may be nil, and their influence.
func (s *searcher) candidates(query *expression) (*candidates, error) {
	weights, err := s.weights()
	if err != nil {
		return nil, err
	}
	pool := &candidates{graph: s.Data.Graph, influence: s.Index.PageRank, leaders: s.Index.Leaders}
	s.result.Matches, s.result.Candidates = pool.size(), pool.size()
	if query != nil || s.options.Around != "" || pool.size() > s.options.MaxCandidates {
		if pool, err = s.relevantNodes(query); err != nil {
			return nil, err
		}
	}
	s.divideAhead(pool)
	switch {
	case pool.size() == 0:
	case weights != nil:
		err = s.weigh(pool, weights)
	case pool.nodes != nil:
		pool.influence, err = pageRank(s.ctx, pool.graph, pool.relevance, s.options.Threads)
	}
	return pool, err
}

func (s *searcher) relevantNodes(query *expression) (*candidates, error) {
	r, err := s.relevance(query)
	if err != nil {
		return nil, err
	}
	chosen := r.all.filter(func(i int) bool { return r.all.values[i] >= threshold }).union(r.matched, larger)
	s.result.Matches, s.result.Candidates = len(r.matched.nodes), len(chosen.nodes)

	if limit := s.options.MaxCandidates; len(chosen.nodes) > limit {
		kept := greatest(len(chosen.nodes), limit, func(a, b int32) int {
			if order := cmp.Compare(chosen.values[a], chosen.values[b]); order != 0 {
				return order
			}
			return cmp.Or(cmp.Compare(s.Index.PageRank[chosen.nodes[a]], s.Index.PageRank[chosen.nodes[b]]), int(b-a))
		})
		kept = sorted(kept)
		s.result.Limited = true
		s.notef("Only the %d most relevant and central of %d candidates were searched; narrow the query or raise the limit.", limit, len(chosen.nodes))
		chosen = scores{list.Pick(chosen.nodes, kept), list.Pick(chosen.values, kept)}
	}
	return &candidates{
		graph: s.Data.Graph.InducedWith(chosen.nodes, s.scratch.places), nodes: chosen.nodes,
		relevance: chosen.values, matched: r.matched.at(chosen.nodes),
	}, nil
}

// relevance grades the nodes for the query and the node to search around. With
// both, it is the query's grades within that node's surroundings.
func (s *searcher) relevance(query *expression) (r relevance, err error) {
	if query != nil {
		if r, err = s.evaluate(query, scores{}, !s.options.MatchesOnly); err != nil || s.options.Around == "" {
			return r, err
		}
	}
	if s.options.Around == "" {
		all := s.everyone()
		return relevance{all, all}, nil
	}
	if s.origin, err = s.findNode(s.options.Around); err != nil {
		return r, err
	}
	near := s.surroundings(s.origin)
	if query == nil {
		return near, nil
	}
	return r.intersection(relevance{near.all, near.all}), nil
}

// weights is the column of Options.Weight, or nil if there is none.
func (s *searcher) weights() ([]float64, error) {
	if s.options.Weight == "" {
		return nil, nil
	}
	if column := s.Data.Column(s.options.Weight); column != nil && column.Numbers != nil {
		return column.Numbers, nil
	}
	var names []string
	for _, column := range s.Data.Columns {
		if column.Numbers != nil {
			names = append(names, column.Name)
		}
	}
	return nil, invalidf("there is no column of numbers named %q to weigh by; the nodes have %s",
		s.options.Weight, cmp.Or(strings.Join(names, ", "), "none"))
}

// weigh sets each candidate's influence to its relevance times its weight.
func (s *searcher) weigh(pool *candidates, weights []float64) error {
	pool.influence, pool.leaders = make([]float64, pool.size()), Leaders{}
	total, missing := 0.0, 0
	for i := range int32(pool.size()) {
		switch weight := weights[pool.node(i)]; {
		case weight < 0:
			return invalidf("%s cannot weigh nodes: it is negative (%g) for %q", s.options.Weight, weight, s.Data.IDs.View(int(pool.node(i))))
		case math.IsNaN(weight):
			missing++
		default:
			pool.influence[i] = weight * float64(pool.relevanceOf(i))
			total += pool.influence[i]
		}
	}
	if missing > 0 {
		s.notef("%s is missing for %d of the candidates, which have no influence.", s.options.Weight, missing)
	}
	switch {
	case math.IsInf(total, 0):
		return invalidf("%s cannot weigh nodes: its values are too large to add up", s.options.Weight)
	case total == 0:
		s.notef("No candidate has a positive %s, so all communities tie.", s.options.Weight)
	default:
		for i := range pool.influence {
			pool.influence[i] /= total
		}
	}
	return nil
}

// greatest lists the count positions below n that compare highest, from the top
// down. No two may compare equal. A sample sets a bar that about count of them
// pass, so that only those are sorted.
func greatest(n, count int, compare func(a, b int32) int) []int32 {
	count = min(count, n)
	descending := func(a, b int32) int { return compare(b, a) }
	sample := evenly(n, 2048)
	slices.SortFunc(sample, descending)
	var passed []int32
	for bar := 8 + count*len(sample)/max(n, 1)*9/8; len(passed) < count; bar *= 2 {
		passed = passed[:0]
		for i := range int32(n) {
			if bar >= len(sample) || compare(i, sample[bar]) >= 0 {
				passed = append(passed, i)
			}
		}
	}
	slices.SortFunc(passed, descending)
	return passed[:count]
}

// evenly lists up to count positions below n, in ascending order: one from each
// of count equal stretches, at an offset that no regular pattern lines up with.
func evenly(n, count int) []int32 {
	positions := list.Indices[int32](min(n, count))
	for i := range positions {
		lo, hi := i*n/len(positions), (i+1)*n/len(positions)
		positions[i] = int32(lo + int(uint64(i)*0x9e3779b97f4a7c15>>33)%(hi-lo))
	}
	return positions
}
