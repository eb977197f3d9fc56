package overlap

import (
	"context"
	"slices"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/tally"
)

// Region is a cohesive set of nodes that holds no seed.
type Region struct {
	Nodes  []int32 // by falling degree
	Inside float64 // the share of its nodes' link weight that stays within it

	// Joined is the community that took most of the nodes, or cover.None if no
	// seed reaches them.
	Joined int32
}

// missingRegions divides the graph into regions on the scale of the communities
// found, and keeps those without a seed that are neither much smaller than a
// typical community nor much leakier than a typical region with a seed. One
// that no seed reaches needs only 10 nodes.
func missingRegions(ctx context.Context, g *graph.Graph, seeds, found *cover.Cover, s settings) ([]Region, error) {
	s.Progress.Report("looking for missing communities", 0, 0)
	joined := found.Labels()
	labels, count, err := community.PartitionLike(ctx, g, joined, community.DivideOptions{Seed: s.Seed, Threads: s.Threads})
	if err != nil {
		return nil, err
	}
	leaks, members := leakage(g, labels, count), cover.FromLabels(labels, nil).Members()
	seedRate := float64(len(seeds.Assigned())) / float64(g.Nodes())
	var seededLeaks []float64
	for c, nodes := range members {
		// A few strays from other communities do not make a region seeded.
		members[c] = slices.DeleteFunc(nodes, seeds.Has)
		if held := len(nodes) - len(members[c]); float64(held) > seedRate*float64(len(nodes))/5 {
			if members[c] = nil; len(nodes) > 1 {
				seededLeaks = append(seededLeaks, leaks[c])
			}
		}
	}
	minSize := max(list.Median(slices.DeleteFunc(found.Sizes(), func(size int) bool { return size == 0 }))/3, 3)
	typical := list.Median(seededLeaks)
	maxLeak := max(min(1.5*typical, (1+typical)/2), 0.2)

	var regions []Region
	t := &tally.ForWorkers(1, len(found.Names))[0]
	for c, nodes := range members {
		large := len(nodes) >= minSize || len(nodes) >= 10 && joined[nodes[0]] == cover.None
		if !large || leaks[c] > maxLeak {
			continue
		}
		region := Region{Nodes: nodes, Inside: 1 - leaks[c], Joined: cover.None}
		list.SortDown(nodes, g.Degree)
		for _, v := range nodes {
			if joined[v] != cover.None {
				t.Add(joined[v], 1)
			}
		}
		for _, most := range t.Drain(make([]share, 1)) {
			region.Joined = most.Label
		}
		regions = append(regions, region)
	}
	return regions, nil
}

// leakage is the share of each region's link weight that leads out of it.
func leakage(g *graph.Graph, labels []int32, count int) []float64 {
	leaks, volumes := make([]float64, count), make([]float64, count)
	for v, c := range labels {
		for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
			w := float64(g.Weight(at))
			volumes[c] += w
			leaks[c] += w * float64(list.OneIf(labels[g.Targets[at]] != c))
		}
	}
	for c, volume := range volumes {
		if volume > 0 {
			leaks[c] /= volume
		}
	}
	return leaks
}
