package learn

import (
	"context"
	"errors"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/anchor"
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
	linked := 0
	for v := range int32(len(labels)) {
		linked += min(g.Degree(v), 1)
	}
	sizes := cover.FromLabels(labels, nil).Sizes()
	smallest := max(2, int(min(smallestAnchoredShare*float64(linked), smallestBesideLargest*float64(sizes[0]))))
	anchors := anchor.Cores(g, labels)
	for v, c := range anchors {
		if c >= MostAnchored || c > 0 && sizes[c] < smallest {
			anchors[v] = cover.None
		}
	}
	return cover.FromLabels(anchors, nil), nil
}
