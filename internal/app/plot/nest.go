package plot

import (
	"context"
	"slices"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
)

// Nest finds a second resolution for a [Matrix] of communities that have no tree.
// It splits them if they are large, and gathers them into groups if all are small.
func Nest(ctx context.Context, g *graph.Graph, c *cover.Cover, o community.DivideOptions) (outer, inner *cover.Cover, err error) {
	o.Coarse = true
	communities := cover.FromLabels(c.Labels(), c.Names).Members()
	if slices.ContainsFunc(communities, func(members []int32) bool { return 20*len(members) > g.Nodes() }) {
		inner, err = subdivide(ctx, g, communities, o)
		return c, inner, err
	}
	outer, err = gather(ctx, g, communities, o)
	return outer, c, err
}

// subdivide treats each community that is large enough to see as a graph of its own.
func subdivide(ctx context.Context, g *graph.Graph, communities [][]int32, o community.DivideOptions) (*cover.Cover, error) {
	labels, count := slices.Repeat([]int32{cover.None}, g.Nodes()), 0
	for _, members := range communities {
		if len(members) < max(2, g.Nodes()/200) {
			continue
		}
		parts, found, err := community.Divide(ctx, g.Induced(members), o)
		if err != nil {
			return nil, err
		}
		for i, v := range members {
			labels[v] = int32(count) + parts[i]
		}
		count += found
	}
	return cover.FromLabels(labels, nil), nil
}

// gather puts each community, whole, in the group that has most of its members.
func gather(ctx context.Context, g *graph.Graph, communities [][]int32, o community.DivideOptions) (*cover.Cover, error) {
	groups, count, err := community.Divide(ctx, g, o)
	if err != nil {
		return nil, err
	}
	labels, votes := slices.Repeat([]int32{cover.None}, g.Nodes()), make([]int, count)
	for _, members := range communities {
		best := int32(0)
		for _, v := range members {
			if votes[groups[v]]++; votes[groups[v]] > votes[best] {
				best = groups[v]
			}
		}
		for _, v := range members {
			labels[v], votes[groups[v]] = best, 0
		}
	}
	return cover.FromLabels(labels, nil), nil
}
