package overlap

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/leiden"
)

// findUnseeded starts from Leiden's communities. It refines them directly or,
// without refinement, spreads labels from their cores.
func (r *Result) findUnseeded(ctx context.Context, net network, s settings) error {
	start, err := r.partition(ctx, net, s)
	if err != nil {
		return err
	}
	if s.refine {
		m := newModel(net, start.Filter(func(int32) bool { return false }), s)
		m.startFromMembers(start)
		if r.Cover, err = m.refine(ctx, unseededSweeps); err != nil {
			return err
		}
		r.Links, r.Summary.Converged = linksOfMembers(net, r.Cover, nil), true
	} else {
		cores := cores(net, start)
		links, err := propagate(ctx, net, cores, s, &r.Summary)
		if err != nil {
			return err
		}
		r.Cover, r.Links = membersOfLinks(net, cores, links, s.MaxCommunities), labelsOf(links)
	}
	r.numberBySize()
	return nil
}

// partition runs Leiden, and leaves out the nodes without links.
func (r *Result) partition(ctx context.Context, net network, s settings) (*cover.Cover, error) {
	options := leiden.Options{Resolution: s.Resolution, Seed: s.Seed, Threads: s.Threads, Progress: s.Progress}
	var labels []int32
	var err error
	if r.Summary.Resolution = s.Resolution; s.Resolution == 0 {
		labels, _, r.Summary.Resolution, err = leiden.FindAuto(ctx, net.Graph, options)
	} else {
		labels, _, err = leiden.Find(ctx, net.Graph, options)
	}
	for v := range labels {
		if net.Degree(int32(v)) == 0 {
			labels[v] = cover.None
		}
	}
	return cover.FromLabels(labels, nil), err
}

// cores is the half of each community that keeps most of its links inside.
func cores(net network, parts *cover.Cover) *cover.Cover {
	labels, inside := parts.Labels(), make([]float64, net.Nodes())
	for l := range net.All() {
		if labels[l.Source] == labels[l.Target] {
			inside[l.Source] += float64(l.Weight)
			inside[l.Target] += float64(l.Weight)
		}
	}
	for _, members := range parts.Members() {
		for _, v := range members {
			inside[v] /= net.Strength(v)
		}
		slices.SortStableFunc(members, func(a, b int32) int { return cmp.Compare(inside[b], inside[a]) })
		for _, v := range members[(len(members)+1)/2:] {
			labels[v] = cover.None
		}
	}
	return cover.FromLabels(labels, parts.Names)
}

// numberBySize drops empty communities and numbers the rest by falling size.
func (r *Result) numberBySize() {
	c := r.Cover
	sizes, order, number := make([]int, len(c.Names)), make([]int32, len(c.Names)), make([]int32, len(c.Names))
	for _, community := range c.Communities {
		sizes[community]++
	}
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(sizes[b], sizes[a]) })
	c.Names = nil
	for rank, community := range order {
		number[community] = cover.None
		if sizes[community] > 0 {
			number[community], c.Names = int32(rank), append(c.Names, strconv.Itoa(rank))
		}
	}
	for _, communities := range [][]int32{c.Communities, r.Links} {
		for i, community := range communities {
			if community != cover.None {
				communities[i] = number[community]
			}
		}
	}
}
