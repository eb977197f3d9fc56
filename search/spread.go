package search

import (
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/list"
	"github.com/kith/kith/internal/tally"
)

const (
	spreadRounds = 3
	spreadDecay  = 0.9  // a node gets this much of its neighbours' mean relevance
	negligible   = 0.02 // a smaller rise in relevance is dropped
	threshold    = 0.25 // the relevance that makes a node a candidate without matching

	// A word with this many matches has candidates enough, and is not spread.
	mostSpread = 200_000
)

// reach grades the matches of a word or phrase and the nodes around them, by
// links, by vocabulary and, for Density, by embeddings.
func (s *searcher) reach(e *expression, matched scores) (scores, error) {
	focus, err := s.newFocus(matched)
	if err != nil {
		return scores{}, err
	}
	linked := &s.scratch.linked
	addScores(linked, focus.matches)
	matched = s.spread(focus.matches, linked)

	lenders := s.lenders(linked)
	s.noteRelated(lenders)
	if err := s.lend(linked, lenders, e, matched.nodes); err != nil {
		return scores{}, err
	}
	around, err := focus.weighOthers(drain(linked, focus.bar()).without(matched))
	return matched.union(around, larger), err
}

// spread repeats rel(v) = max(match(v), decay × the mean of rel over v's
// neighbours), where a neighbour weighs degree^-½ so that hubs carry little.
// Only rises are pushed, so each round costs the links of what rose. It adds
// the rises to linked, and returns the relevance that the matches end with.
func (s *searcher) spread(matched scores, linked *tally.Tally) scores {
	g, received, inflow := s.Data.Graph, &s.scratch.nodes, s.Index.Inflow
	levels, heard := slices.Clone(matched.values), make([]float32, len(matched.nodes))
	risen, rises := slices.Clone(matched.nodes), slices.Clone(matched.values)
	for round := 0; round < spreadRounds && s.ctx.Err() == nil; round++ {
		for i, v := range risen { // a loop of its own, so that the cache misses overlap
			if rises[i] *= outflow(g, v); g.Degree(v) > 0 {
				s.scratch.warmed += g.Neighbours(v)[0]
			}
		}
		for i, v := range risen {
			push(g, v, rises[i], received)
		}
		reached := received.Release()
		risen, rises = list.Resize(risen, len(levels)+len(reached)), list.Resize(rises, len(levels)+len(reached))
		count := 0
		for i, v := range matched.nodes { // a match rises only once its neighbours outdo its grade
			heard[i] += received.Take(v)
			if rise := spreadDecay*min(1, heard[i]/inflow[v]) - levels[i]; rise >= negligible {
				levels[i] += rise
				risen[count], rises[count] = v, rise
				count++
			}
		}
		for _, v := range reached {
			risen[count], rises[count] = v, spreadDecay*min(1, received.Take(v)/inflow[v])
			count += oneIf(rises[count] >= negligible)
		}
		risen, rises = risen[:count], rises[:count]
		addScores(linked, scores{risen, rises})
	}
	return scores{matched.nodes, levels}
}

// oneIf compiles without a branch, for a condition that could not be predicted.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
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
