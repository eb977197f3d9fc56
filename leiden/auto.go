package leiden

import (
	"context"
	"math"

	"github.com/kith/kith/graph"
)

// FindAuto is Find at a resolution estimated from the graph, which it also
// returns. Plain modularity merges small communities on a large graph; this
// does not. Starting from options.Resolution, it fits a planted partition model
// to the communities found and searches again at the resolution where
// modularity equals that model's likelihood (Newman, 2016;
// doi:10.1103/PhysRevE.94.052315), up to three times.
func FindAuto(ctx context.Context, g *graph.Graph, options Options) (labels []int32, count int, resolution float64, err error) {
	const rounds = 3
	if resolution, err = options.resolution(); err != nil {
		return nil, 0, 0, err
	}
	s := newSolver(g, options)
	for round := range rounds {
		options.Progress.Report("choosing a resolution", round, rounds)
		if labels, err = s.solve(ctx, resolution, passesFor(g)/2, nil); err != nil {
			return nil, 0, 0, err
		}
		estimate, ok := s.likeliestResolution(labels)
		if !ok {
			break
		}
		settled := math.Abs(estimate-resolution) < 0.01*resolution
		if resolution = estimate; settled {
			break
		}
	}
	options.Progress.Report("choosing a resolution", rounds, rounds)
	if labels, err = s.solve(ctx, resolution, passesFor(g), options.Progress); err != nil {
		return nil, 0, 0, err
	}
	return labels, numberBySize(labels), resolution, nil
}

// likeliestResolution fails when links are no denser inside the communities
// than between them, or there is only one.
func (s *solver) likeliestResolution(labels []int32) (resolution float64, ok bool) {
	l, totals := s.base, s.totals
	clear(totals)
	var inside, expected float64 // shares of the link weight
	for v, c := range labels {
		totals[c] += l.volumes[v]
		for at := l.Offsets[v]; at < l.Offsets[v+1]; at++ {
			if labels[l.Targets[at]] == c {
				inside += float64(l.Weight(at))
			}
		}
	}
	inside /= s.volume
	for _, total := range totals {
		expected += total / s.volume * total / s.volume
	}
	within, between := inside/expected, max((1-inside)/(1-expected), 0.001)
	return (within - between) / math.Log(within/between), expected < 1-1e-9 && within > between
}
