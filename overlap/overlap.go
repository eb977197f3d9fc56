// Package overlap finds communities that overlap, and how much each node
// belongs to each.
//
// Labels spread from known members (seeds) to the links, and a node joins the
// communities of its links. That is the idea of "Detecting fuzzy network
// communities based on semi-supervised label propagation", and [Options.Paper]
// runs it as published, from link to link. The default spreads the labels from
// node to node, along links whose ends share neighbours, which takes a fraction
// of the memory. It then refines the memberships under a model in which a node
// divides its links between its communities. Without seeds, refinement starts
// from a level of [community.Find]'s tree.
package overlap

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
)

// Result is what Find found.
type Result struct {
	// Cover has each node's communities, with strengths that sum to 1. A node
	// that no seed reaches, or that has no links and is no seed, has none.
	// Communities have the seeds' names or, without seeds, their ids in Tree. A
	// component that is too small for the tree takes the next free number. With
	// the paper's method they are numbered from 0 by falling size.
	Cover *cover.Cover

	// Tree holds the communities that were chosen without seeds, or is nil.
	Tree *community.Tree

	// Seeds are the known members that were used, or nil.
	Seeds *cover.Cover

	// Links has a community, or cover.None, for each link in the order of Graph.All.
	Links []int32

	// Bridges scores each node by the links that lead away from its largest
	// side, counted in full only if they match that side's. A node with 5 links
	// to each of two communities scores 5; with 1 to each, 1; with 20 and 2, 0.2.
	Bridges []float32

	Summary Summary

	graph *graph.Graph
}

// Summary says how a run went.
type Summary struct {
	Communities int // with at least one member
	Overlapping int // nodes in more than one community
	Unassigned  int // nodes in none
	Isolated    int // those of the unassigned that have no links

	Steps     int  // of label propagation, which refinement without seeds does not need
	Converged bool // false if propagation stopped at its limit of steps

	Level         int     // of the tree; 0 without one
	Resolution    float64 // at which Leiden finds such communities; 0 with seeds
	SketchedHubs  int     // nodes whose links' similarities the paper's method estimated
	LabelsPerLink int     // how many each link kept, where the paper's method could not keep all
	Cap           int     // most communities for a node; 0 if there was no limit
	AtCap         int     // nodes that have that many and might have had more

	// Missing lists cohesive regions that hold no seed, largest first. Each is
	// likely a community that the seeds leave out.
	Missing []Region
}

// Find finds the communities of g. seeds holds the known members, each in one
// or more communities; with nil or no members, Find chooses the communities
// itself. The same input and seed give the same result on any number of threads.
func Find(ctx context.Context, g *graph.Graph, seeds *cover.Cover, options Options) (*Result, error) {
	s, err := options.settings()
	switch {
	case err != nil:
		return nil, err
	case seeds != nil && seeds.Nodes() != g.Nodes():
		return nil, fmt.Errorf("the seeds are for %d nodes but the graph has %d", seeds.Nodes(), g.Nodes())
	}
	if err := s.afford(g, 0); err != nil {
		return nil, err
	}
	if s.IgnoreWeights {
		g = g.Unweighted()
	}
	net := newNetwork(g)
	r := &Result{graph: net.Graph}
	switch {
	case !s.IgnoreSeeds && len(seeds.Assigned()) > 0:
		err = r.findSeeded(ctx, net, seeds, s)
	case s.Paper || g.Links() == 0:
		err = r.findFlat(ctx, net, s)
	default:
		err = r.findInTree(ctx, g, net, s)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	if s.refine {
		r.Links = linksOfMembers(net, r.Cover, s.Threads)
	}
	r.scoreBridges(net, s.Threads)
	r.count(s)
	return r, nil
}

func (r *Result) findSeeded(ctx context.Context, net network, seeds *cover.Cover, s settings) error {
	if s.Resolution != 0 || s.Level != 0 || s.Communities != 0 {
		return errors.New("a resolution, a level or a number of communities applies only without seeds")
	}
	r.Seeds = seeds
	if err := r.grow(ctx, net, seeds, s); err != nil {
		return err
	}
	var err error
	r.Summary.Missing, err = missingRegions(ctx, net.Graph, seeds, r.Cover, s)
	return err
}

// grow spreads the seeds' labels to the links, and from there to the nodes.
func (r *Result) grow(ctx context.Context, net network, seeds *cover.Cover, s settings) error {
	method := spread
	if s.Paper {
		method = spreadAsPublished
	}
	labels, err := method(ctx, net, seeds, s, &r.Summary)
	if err != nil {
		return err
	}
	ballots := newBallots(net, labels, len(seeds.Names), s.Threads)
	if !s.refine {
		r.Cover, r.Links = membersOfLinks(ballots, seeds, s.MaxCommunities), linksAsSpread(ballots)
		return nil
	}
	m := newModel(net, seeds, s)
	m.startFromLinks(ballots)
	r.Cover, err = m.refine(ctx, seededSweeps)
	return err
}

func (r *Result) count(s settings) {
	sum := &r.Summary
	sum.Cap = s.MaxCommunities
	for _, size := range r.Cover.Sizes() {
		sum.Communities += list.OneIf(size > 0)
	}
	for v := range int32(r.Cover.Nodes()) {
		communities := r.Cover.Of(v)
		sum.Overlapping += list.OneIf(len(communities) > 1)
		sum.Unassigned += list.OneIf(len(communities) == 0)
		sum.Isolated += list.OneIf(len(communities) == 0 && r.graph.Degree(v) == 0)
		sum.AtCap += list.OneIf(sum.Cap > 0 && len(communities) >= sum.Cap)
	}
}
