package overlap

import (
	"context"
	"fmt"
	"math"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/tally"
	spreading "github.com/kith/kith/internal/spread"
	"github.com/kith/kith/overlap/internal/linegraph"
)

// spreadAsPublished labels the links by propagation on the line graph.
func spreadAsPublished(ctx context.Context, net network, seeds *cover.Cover, s settings, summary *Summary) (starLabels, error) {
	if net.Links() > linegraph.MaxLinks {
		return nil, fmt.Errorf("the graph has %d links; the paper's method handles up to %d", net.Links(), linegraph.MaxLinks)
	}
	if err := s.afford(net.Graph, linegraph.Bytes(net.Graph, len(seeds.Names))); err != nil {
		return nil, fmt.Errorf("%w; the default method needs far less than the paper's", err)
	}
	r, err := linegraph.Propagate(ctx, net.Graph, seeds, linegraph.Options{Alpha: s.Alpha, Seed: s.Seed, Threads: s.Threads, Progress: s.Progress})
	if err != nil {
		return nil, err
	}
	summary.Steps, summary.Converged, summary.SketchedHubs, summary.LabelsPerLink = r.Steps, r.Converged, r.SketchedHubs, r.LabelsPerLink
	if r.SketchedHubs > 0 {
		return withoutGaps(net, r), nil
	}
	return func(v int32, _ *tally.Tally, room []share) []share { return r.Star(v, room) }, nil
}

// withoutGaps gives the nearest label to each link that has none, as happens
// where a sketch misses its few weak similarities.
func withoutGaps(net network, r *linegraph.Result) starLabels {
	nearest := tally.NewTable(net.Nodes(), 1)
	var star []share
	for v := range int32(net.Nodes()) {
		star = r.Star(v, star)
		nearest.Slots[v] = tally.Largest(star)
	}
	spreading.Flood(net.Graph, nearest)
	return func(v int32, _ *tally.Tally, room []share) []share {
		star := r.Star(v, room)
		for i, u := range net.Neighbours(v) {
			if star[i].IsEmpty() {
				star[i] = tally.Larger(nearest.Slots[v], nearest.Slots[u])
				star[i].Amount = min(star[i].Amount, math.SmallestNonzeroFloat32) // so that it breaks no tie
			}
		}
		return star
	}
}
