package learn

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/leiden"
)

const (
	// MostAnchored is the most communities that Anchors gives.
	MostAnchored = 200
	// A community under both these shares, of the linked nodes and of the
	// largest community, is left to the attributes to place.
	smallestAnchoredShare = 0.001
	smallestBesideLargest = 0.1
)

// Anchors stands in for seeds where a user has none: of each large Leiden
// community, the half whose links stay inside it most. Communities are
// numbered by falling size.
func Anchors(ctx context.Context, g *graph.Graph, options leiden.Options) (*cover.Cover, error) {
	if g.Links() == 0 {
		return nil, errors.New("there are neither links nor seeds to find communities from")
	}
	labels, _, err := leiden.Find(ctx, g, options)
	if err != nil {
		return nil, err
	}
	inside, linked := make([]float64, len(labels)), 0
	for v := range int32(len(labels)) {
		if g.Degree(v) > 0 {
			inside[v], linked = insideShare(g, labels, v), linked+1
		}
	}
	anchors := slices.Repeat([]int32{cover.None}, len(labels))
	communities := cover.FromLabels(labels, nil).Members()
	smallest := int(min(smallestAnchoredShare*float64(linked), smallestBesideLargest*float64(len(communities[0]))))
	for c, members := range communities {
		if c == MostAnchored || c > 0 && len(members) < max(2, smallest) {
			break
		}
		slices.SortStableFunc(members, func(a, b int32) int { return cmp.Compare(inside[b], inside[a]) })
		for _, v := range members[:(len(members)+1)/2] {
			anchors[v] = int32(c)
		}
	}
	return cover.FromLabels(anchors, nil), nil
}

// insideShare counts one link more as leaving, so that leaves do not lead.
func insideShare(g *graph.Graph, labels []int32, v int32) float64 {
	var inside float64
	for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
		if labels[g.Targets[at]] == labels[v] {
			inside += float64(g.Weight(at))
		}
	}
	degree := float64(g.Degree(v))
	return inside / g.Strength(v) * degree / (degree + 1)
}
