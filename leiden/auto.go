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
		estimate, ok := Resolution(g, labels)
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

// Resolution is the resolution at which Find looks for communities like the
// given ones. Nodes with a negative label are left out. There is no answer if
// all links are in one community, or are no denser inside than between.
func Resolution(g *graph.Graph, labels []int32) (resolution float64, ok bool) {
	var volumes []float64
	var total, inside, expected float64
	for v, c := range labels {
		for int(c) >= len(volumes) {
			volumes = append(volumes, 0)
		}
		for at := g.Offsets[v]; at < g.Offsets[v+1] && c >= 0; at++ {
			w := float64(g.Weight(at))
			volumes[c] += w
			total += w
			if labels[g.Targets[at]] == c {
				inside += w
			}
		}
	}
	inside /= total
	for _, volume := range volumes {
		expected += volume / total * volume / total
	}
	within, between := inside/expected, max((1-inside)/(1-expected), 0.001)
	if !(expected < 1-1e-9 && within > between) { // also without links, where both are NaN
		return 0, false
	}
	return (within - between) / math.Log(within/between), true
}
