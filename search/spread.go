package search

import (
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/tally"
)

// Where a comment in this package gives a special case "points", they are the F1
// of the top field that is lost without it, on the development topics of
// bench/suites/search.py.

const (
	spreadRounds = 3
	spreadDecay  = 0.9  // a node gets this much of its neighbours' mean relevance
	negligible   = 0.03 // a smaller rise in relevance is dropped
	threshold    = 0.25 // the relevance that makes a node a candidate without matching

	// With more matches than this there are candidates enough, and they are not spread.
	mostSpread      = 200_000 // of one word
	mostSpreadInAll = 500_000
)

// reach grades the matches of a word or phrase, and the nodes around them that
// reach the floor, by links, by vocabulary and, for Density, by embeddings.
// Papers are those by which the nodes match, if any.
func (s *searcher) reach(p phrase, matched scores, papers []int32, floor float32) (scores, error) {
	focus := s.newFocus(matched)
	kindred := s.kindred(p, matched)
	starts, err := focus.weigh(matched.union(kindred, larger), 1) // 2 points on cora-ml
	if err != nil {
		return scores{}, err
	}
	linked := &s.scratch.linked
	defer linked.Clear()
	addScores(linked, starts)
	matched = s.spread(starts, linked).without(kindred)

	lenders := s.lenders(linked)
	if len(papers) > 0 {
		lenders = s.confirmByPapers(lenders, papers)
	}
	s.lent = append(s.lent, lenders)
	around, err := focus.weighOthers(s.blend(linked, lenders, kindred, focus.bar(floor)).without(matched), floor)
	return matched.union(around, larger), err
}

// spread repeats rel(v) = max(start(v), decay × the mean of rel over v's
// neighbours), where a neighbour weighs degree^-½ so that hubs carry little.
// Only rises are pushed, so each round costs the links of what rose. It adds
// the rises to linked, and returns the relevance that the starts end with.
func (s *searcher) spread(starts scores, linked *tally.Tally) scores {
	received, inflow := &s.scratch.nodes, s.Index.inflow
	levels, heard := slices.Clone(starts.values), make([]float32, len(starts.nodes))
	rises := &s.scratch.entries
	rises.resize(len(levels))
	copy(rises.nodes, starts.nodes)
	copy(rises.values, levels)
	for round := 0; round < spreadRounds && s.ctx.Err() == nil; round++ {
		s.pushRises(*rises, received)
		reached := received.Release()
		rises.resize(len(levels) + len(reached))
		nodes, values, count := rises.nodes, rises.values, 0
		for i, v := range starts.nodes { // one rises only once its neighbours outdo its start
			heard[i] += received.Take(v)
			if rise := spreadDecay*min(1, heard[i]/inflow[v]) - levels[i]; rise >= negligible {
				levels[i] += rise
				nodes[count], values[count] = v, rise
				count++
			}
		}
		firstOther := count
		for _, v := range reached {
			nodes[count], values[count] = v, received.Take(v)
			count += list.OneIf(values[count] > negligible/spreadDecay*inflow[v])
		}
		for i := firstOther; i < count; i++ {
			values[i] = spreadDecay * min(1, values[i]/inflow[nodes[i]])
		}
		rises.resize(count)
		addScores(linked, *rises)
	}
	return scores{starts.nodes, levels}
}

// pushRises passes rises on to the neighbours, and overwrites their values.
func (s *searcher) pushRises(rises scores, received *tally.Tally) {
	g := s.Data.Graph
	for i, v := range rises.nodes { // a loop of its own, so that the cache misses overlap
		if rises.values[i] *= outflow(g, v); g.Degree(v) > 0 {
			s.scratch.warmed += g.Neighbours(v)[0]
		}
	}
	for i, v := range rises.nodes {
		push(g, v, rises.values[i], received)
	}
}

// push adds a positive amount, times the link's weight, at each of v's neighbours.
func push(g *graph.Graph, v int32, amount float32, sums *tally.Tally) {
	if g.Weights == nil {
		sums.AddEach(g.Neighbours(v), amount)
		return
	}
	for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
		sums.Add(g.Targets[at], amount*g.Weights[at])
	}
}
