package search

import (
	"cmp"
	"context"
	"math"
	"strings"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
)

// unmatchedSay discounts a node that lacks the query's words. On 24 topics of
// vis, 85% of the top five papers match without it, 92% with it and 99% at 0.5,
// which leaves no room for the well-cited forerunners that are worth finding.
const unmatchedSay = 0.75

// sharedSupport is the power of what others add to a node's influence where its
// links come from the very records that count for it already.
const sharedSupport = 0.25

// topicalInfluence is how much each candidate is about the topic, times 1 + how
// much those that point to it are. PageRank would let influence flow on to hubs
// that are merely near the topic.
func (s *searcher) topicalInfluence(pool *candidates) []float64 {
	about := make([]float64, pool.size())
	for i, relevance := range pool.relevance {
		if about[i] = float64(relevance) * float64(relevance); pool.matched[i] == 0 {
			about[i] *= unmatchedSay
		} else if pool.findings != nil {
			about[i] = float64(pool.findings[i].own + pool.findings[i].sum)
		}
		if s.meant.nearest != nil { // records that are near count as those that match do
			about[i] = max(about[i], unmatchedSay*float64(s.meant.nearest[pool.nodes[i]].sum))
		}
	}
	arcs := cmp.Or(s.arcsAmong(pool), pool.graph.Mutual())
	influence, meanWeight := make([]float64, pool.size()), pool.graph.MeanWeight()
	for v := range influence {
		var support float64
		for at := arcs.Offsets[v]; at < arcs.Offsets[v+1]; at++ {
			support += about[arcs.Sources[at]] * float64(arcs.Weight(at))
		}
		if support = 1 + support/meanWeight; pool.findings != nil {
			support = math.Pow(support, sharedSupport)
		}
		if s.meant.say > 0 {
			support = math.Pow(support, float64(1-linkDoubt*s.meant.say))
		}
		influence[v] = about[v] * support
	}
	return asShares(influence)
}

// asShares scales positive values to a sum of 1, and returns them.
func asShares(values []float64) []float64 {
	var total float64
	for _, value := range values {
		total += value
	}
	for i := range values {
		values[i] /= total
	}
	return values
}

// arcsAmong gives the directions of the candidates' links, or nil if they have none.
func (s *searcher) arcsAmong(pool *candidates) *graph.Arcs {
	if s.Data.Arcs == nil {
		return nil
	}
	return s.Data.Arcs.InducedWith(pool.nodes, s.scratch.places)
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
	pool.influence, pool.leaders = make([]float64, pool.size()), leaders{}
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

// pageRank follows the arcs, unless they are nil. It drops the ranks' last bits,
// which are rounding noise, so that nodes in like positions tie.
func pageRank(ctx context.Context, g *graph.Graph, arcs *graph.Arcs, restart []float32, threads int) ([]float64, error) {
	const noise = 1<<16 - 1
	solve := g.PageRank
	if arcs != nil {
		solve = arcs.PageRank
	}
	ranks, err := solve(ctx, restart, threads)
	for v, rank := range ranks {
		ranks[v] = math.Float64frombits((math.Float64bits(rank) + noise/2) &^ noise)
	}
	return ranks, err
}

// byInfluence orders some candidates, most influential first and equals as given.
func (c *candidates) byInfluence(positions []int32) []int32 {
	return list.SortedBy(positions, func(at int32) uint64 {
		return ^math.Float64bits(math.Abs(c.influence[at])) // Abs, for a weight of -0
	})
}
