package search

import (
	"math"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/leiden"
	"github.com/kith/kith/score"
)

// teamLabels divides g by Leiden, and keeps the teams of k nodes or more.
func (s *searcher) teamLabels(g *graph.Graph) (labels []int32, err error) {
	options := leiden.Options{Resolution: s.options.Resolution, Seed: s.options.Seed, Threads: s.options.Threads}
	if s.options.Method != Groups {
		options.MaxPasses = 1 // the groups beneath a community are a sketch
	}
	// Plain modularity merges teams only in a large graph, and takes under half the time.
	const leastEstimated = 1000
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
