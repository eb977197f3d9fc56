package search

import (
	"math"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/leiden"
	"github.com/kith/kith/score"
)

const (
	teamsShown   = 5
	leastDivided = 40     // members that make a community worth dividing into teams
	mostDivided  = 20_000 // of a larger one, only the most influential members are divided

	// Plain modularity merges teams only in a larger graph, and takes under half the time.
	leastEstimated = 1000
)

// teamsInside gives the leading teams inside each community that is large and has several.
func (s *searcher) teamsInside(pool *candidates, communities []group) ([][]group, error) {
	const leastShared = 2000 // members; with fewer, waking another thread takes longer than it saves
	members, links := make([][]int32, len(communities)), make([]*graph.Graph, len(communities))
	threads, total := 1, 0
	for i, c := range communities {
		if members[i] = s.dividedMembers(pool, c); members[i] != nil {
			links[i] = pool.graph.InducedWith(members[i], s.scratch.places)
		}
		if total += len(members[i]); total >= leastShared {
			threads = s.options.Threads
		}
	}
	rank := s.options.Rank
	if rank == KICQ {
		rank = Sum
	}
	teams := make([][]group, len(communities))
	return teams, parallel.Try(s.ctx, threads, len(communities), 1, func(_, i, _ int) error {
		if members[i] == nil {
			return nil
		}
		labels, err := s.teamLabels(links[i])
		if err != nil {
			return err
		}
		if leading, found := rankGroups(labels, list.Pick(pool.influence, members[i]), rank, teamsShown); found > 1 {
			for _, team := range leading {
				teams[i] = append(teams[i], group{list.Pick(members[i], team.members), team.influence})
			}
		}
		return nil
	})
}

// dividedMembers are those of g to find teams among, or nil if it is left whole.
func (s *searcher) dividedMembers(pool *candidates, g group) []int32 {
	switch size := len(g.members); {
	case s.options.Method == Groups || size < leastDivided:
		return nil
	case size > mostDivided:
		s.result.Limited = true
		s.notef("Groups inside a community are drawn from its %d most influential members.", mostDivided)
		return sorted(pool.byInfluence(g.members)[:mostDivided])
	}
	return g.members
}

// teamLabels divides g by Leiden, and keeps the teams of k nodes or more.
func (s *searcher) teamLabels(g *graph.Graph) (labels []int32, err error) {
	options := leiden.Options{Resolution: s.options.Resolution, Seed: s.options.Seed, Threads: s.options.Threads}
	if s.options.Method != Groups {
		options.MaxPasses = 1 // the groups beneath a community are a sketch
	}
	var count int
	if options.Resolution > 0 || s.options.Method != Groups && g.Nodes() < leastEstimated {
		labels, count, err = leiden.Find(s.ctx, g, options)
	} else {
		labels, count, _, err = leiden.FindAuto(s.ctx, g, options)
	}
	if err != nil {
		return nil, err
	}
	if options.Resolution == 0 && isArbitrary(g, labels) {
		labels, count = g.Components()
	}
	sizes := make([]int, count)
	for _, label := range labels {
		sizes[label]++
	}
	for v, label := range labels {
		if sizes[label] < s.options.K {
			labels[v] = cover.None
		}
	}
	return labels, nil
}

// isArbitrary reports whether a division cuts many links and is about as modular
// as the best one of a random graph (Reichardt and Bornholdt, 2006). Leiden cuts
// up even a single team so.
func isArbitrary(g *graph.Graph, labels []int32) bool {
	var linked, inside, total float64
	for v := range int32(g.Nodes()) {
		if g.Degree(v) > 0 {
			linked++
		}
		for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
			if total += float64(g.Weight(at)); labels[g.Targets[at]] == labels[v] {
				inside += float64(g.Weight(at))
			}
		}
	}
	if inside >= 0.6*total {
		return false
	}
	degree := 2 * float64(g.Links()) / linked
	byChance := 0.97 * math.Sqrt((1-degree/linked)/degree)
	return score.Modularity(g, cover.FromLabels(labels, nil)) < 1.1*byChance
}
