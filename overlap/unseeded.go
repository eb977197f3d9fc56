package overlap

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/list"
)

// findInTree starts from a level of g's tree. It refines those communities
// directly or, without refinement, grows them anew from their cores.
func (r *Result) findInTree(ctx context.Context, g *graph.Graph, net network, s settings) (err error) {
	options := s.tree()
	if r.Tree, err = community.Find(ctx, g, s.Attributes, options); err != nil {
		return err
	}
	if r.Summary.Level = options.Levels; options.Levels == 0 {
		r.Summary.Level = r.Tree.BestLevel(net.Graph)
	} else if options.Levels > r.Tree.Levels() {
		return fmt.Errorf("there is no level %d; the communities have %s", options.Levels, english.Count(r.Tree.Levels(), "level"))
	}
	level := r.Tree.Level(r.Summary.Level)
	start := withTinyComponents(g, level, len(r.Tree.Children(cover.None)))
	if r.Summary.Resolution = s.Resolution; s.Resolution == 0 {
		r.Summary.Resolution = community.Resolution(net.Graph, start.Labels())
	}
	// Links cannot overrule what they do not show: a node stays where its attributes put it, and may join others.
	held := start.Filter(func(v int32) bool { return g.Degree(v) == 0 || r.Tree.Shaped && level.Confidence[v] >= surely })
	if !s.refine || s.Communities > 0 { // its core is what a community grows from, and keeps it from emptying
		cores, sure := community.Cores(net.Graph, start, len(start.Names)), held
		held = start.Filter(func(v int32) bool { return sure.Has(v) || cores.Has(v) })
	}
	if !s.refine {
		return r.grow(ctx, net, held, s)
	}
	m := newModel(net, held, s)
	m.startFromMembers(start)
	r.Summary.Converged = true
	if r.Cover, err = m.refine(ctx, unseededSweeps); err == nil && s.Communities == 0 {
		r.Cover = withoutEchoes(net, r.Cover, s.Threads)
	}
	return err
}

// surely is the confidence from which a node is held in its community.
const surely = 0.5

// withTinyComponents is a level, named by its ids, with a community for each
// component that it leaves out. Those are numbered on from the top level's count.
func withTinyComponents(g *graph.Graph, level *community.Set, top int) *cover.Cover {
	labels, names := level.Labels(), level.IDs()
	left := slices.DeleteFunc(list.Indices[int32](g.Nodes()), func(v int32) bool { return level.Has(v) || g.Degree(v) == 0 })
	components, _ := g.Induced(left).Components()
	count := community.NumberBySize(components, 1)
	for i, v := range left {
		labels[v] = int32(len(names)) + components[i]
	}
	for i := range count {
		names = append(names, strconv.Itoa(top+1+i))
	}
	return cover.FromLabels(labels, names)
}

// withoutEchoes empties each community that has just the members of an earlier one.
func withoutEchoes(net network, c *cover.Cover, threads int) *cover.Cover {
	members := c.Members()
	echoes := make([]bool, len(members))
	for label, nodes := range members {
		echoes[label] = len(nodes) > 0 && slices.ContainsFunc(c.Of(nodes[0]), func(other int32) bool {
			return int(other) < label && slices.Equal(nodes, members[other])
		})
	}
	if !slices.Contains(echoes, true) {
		return c
	}
	return net.collect(c.Names, threads, func(_ int, v int32, kept []share) []share {
		for at := c.Offsets[v]; at < c.Offsets[v+1]; at++ {
			if !echoes[c.Communities[at]] {
				kept = append(kept, share{Label: c.Communities[at], Amount: c.Strength(at)})
			}
		}
		return kept
	})
}

// findFlat grows Leiden's communities anew from their cores.
func (r *Result) findFlat(ctx context.Context, net network, s settings) error {
	s.Progress.Report("finding communities", 0, 0)
	labels, resolution, err := community.Partition(ctx, net.Graph, community.DivideOptions{Resolution: s.Resolution, Seed: s.Seed, Threads: s.Threads})
	if err != nil {
		return err
	}
	r.Summary.Resolution = resolution
	for v := range labels {
		if net.Degree(int32(v)) == 0 {
			labels[v] = cover.None
		}
	}
	if err := r.grow(ctx, net, community.Cores(net.Graph, cover.FromLabels(labels, nil), len(labels)), s); err != nil {
		return err
	}
	r.numberBySize()
	return nil
}

// numberBySize drops empty communities and numbers the rest by falling size.
func (r *Result) numberBySize() {
	c := r.Cover
	sizes, number := c.Sizes(), make([]int32, len(c.Names))
	c.Names = nil
	for rank, label := range list.Ranked(sizes) {
		number[label] = cover.None
		if sizes[label] > 0 {
			number[label], c.Names = int32(rank), append(c.Names, strconv.Itoa(rank))
		}
	}
	for _, communities := range [][]int32{c.Communities, r.Links} {
		for i, label := range communities {
			if label != cover.None {
				communities[i] = number[label]
			}
		}
	}
}
