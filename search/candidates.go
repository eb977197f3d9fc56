package search

import (
	"cmp"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
)

// candidates are the nodes that communities are formed from. Methods know them
// by their positions, from 0.
type candidates struct {
	graph     *graph.Graph // their own links
	influence []float64    // sums to 1
	leaders   leaders      // the most influential in order, as far as that is known already

	// All nil if every node is a candidate and matches fully, which costs nothing to set up.
	nodes     []int32 // in ascending order
	relevance []float32
	matched   []float32 // positive for an outright match
	findings  []finding // nil unless the query went by records
	byMeaning []bool    // nil unless it went by meaning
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
	pool := &candidates{graph: s.Data.Graph, influence: s.Index.PageRank, leaders: s.Index.leaders}
	s.result.Matches, s.result.Candidates = pool.size(), pool.size()
	if query != nil || s.options.Around != "" || pool.size() > s.options.MaxCandidates && !s.result.FromTree {
		if pool, err = s.relevantNodes(query); err != nil {
			return nil, err
		}
	}
	switch {
	case pool.size() == 0:
	case weights != nil:
		err = s.weigh(pool, weights)
	case s.result.FromTree:
		pool.influence = s.standing()
	case pool.nodes == nil:
	case s.options.isPublished() || query == nil && s.options.Around == "":
		pool.influence, err = pageRank(s.ctx, pool.graph, s.arcsAmong(pool), pool.relevance, s.options.Threads)
	default:
		pool.influence = s.topicalInfluence(pool)
	}
	return pool, err
}

func (s *searcher) relevantNodes(query *expression) (*candidates, error) {
	r, err := s.relevance(query)
	if err != nil {
		return nil, err
	}
	chosen := r.chosen()
	s.result.Matches, s.result.Candidates = len(r.matched.nodes), len(chosen.nodes)
	s.noteRelated(chosen.nodes)

	if limit := s.options.MaxCandidates; len(chosen.nodes) > limit {
		s.result.Limited = true
		s.notef("Only the %d most relevant and central of %d candidates were searched; narrow the query or raise the limit.", limit, len(chosen.nodes))
		chosen = s.mostRelevant(chosen, limit)
	}
	pool := &candidates{
		graph: s.Data.Graph.InducedWith(chosen.nodes, s.scratch.places), nodes: chosen.nodes,
		relevance: chosen.values, matched: r.matched.at(chosen.nodes), byMeaning: s.cameByMeaning(chosen.nodes),
	}
	if !s.goesByRecords(query) {
		return pool, nil
	}
	found, err := s.findings(query)
	pool.findings = findingsAt(found, pool.nodes)
	return pool, err
}

// chosen is the matches, and the nodes that are relevant enough without.
func (r relevance) chosen() scores {
	return r.all.filter(func(i int) bool { return r.all.values[i] >= threshold }).union(r.matched, larger)
}

// mostRelevant keeps up to limit of the nodes; of equals, the more central.
func (s *searcher) mostRelevant(all scores, limit int) scores {
	if len(all.nodes) <= limit {
		return all
	}
	kept := sorted(greatest(len(all.nodes), limit, func(a, b int32) int {
		if order := cmp.Compare(all.values[a], all.values[b]); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(s.Index.PageRank[all.nodes[a]], s.Index.PageRank[all.nodes[b]]), int(b-a))
	}))
	return scores{list.Pick(all.nodes, kept), list.Pick(all.values, kept)}
}

// relevance grades the nodes for the query and the node to search around. With
// both, it is the query's grades within that node's surroundings.
func (s *searcher) relevance(query *expression) (r relevance, err error) {
	if query != nil {
		floor := float32(threshold)
		if s.options.MatchesOnly {
			floor = noSpread
		}
		if r, err = s.evaluate(query, scores{}, floor); err != nil || s.options.Around == "" {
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
	return r.intersection(relevance{near.all, near.all}, smaller), nil
}
