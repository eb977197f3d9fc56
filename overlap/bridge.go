package overlap

import (
	"cmp"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
)

// Side is the links of one node that lead into one community.
type Side struct {
	Community  int32
	Membership float32 // the node's own, or 0 if it is no member
	Neighbours []int32
}

// Sides lists the communities that v is in or has links into, the most links
// first. A neighbour that is in several counts for the strongest that it shares
// with v, or else for its strongest. Unassigned neighbours are left out.
func (r *Result) Sides(v int32) []Side {
	var sides []Side
	places := map[int32]int{}
	for at := r.Cover.Offsets[v]; at < r.Cover.Offsets[v+1]; at++ {
		c := r.Cover.Communities[at]
		places[c], sides = len(sides), append(sides, Side{Community: c, Membership: r.Cover.Strength(at)})
	}
	for _, u := range r.graph.Neighbours(v) {
		c := r.side(v, u)
		if c == cover.None {
			continue
		}
		if _, ok := places[c]; !ok {
			places[c], sides = len(sides), append(sides, Side{Community: c})
		}
		side := &sides[places[c]]
		side.Neighbours = append(side.Neighbours, u)
	}
	slices.SortFunc(sides, func(a, b Side) int {
		return cmp.Or(cmp.Compare(len(b.Neighbours), len(a.Neighbours)), cmp.Compare(a.Community, b.Community))
	})
	return sides
}

func (r *Result) side(v, neighbour int32) int32 {
	theirs := r.Cover.Of(neighbour)
	if len(theirs) == 0 {
		return cover.None
	}
	if len(theirs) > 1 {
		if c := r.Cover.Common(neighbour, v); c != cover.None {
			return c
		}
	}
	return theirs[0]
}

// TopBridges lists up to n nodes with a positive bridge score, highest first.
func (r *Result) TopBridges(n int) []int32 {
	var nodes []int32
	for v, score := range r.Bridges {
		if score > 0 {
			nodes = append(nodes, int32(v))
		}
	}
	return list.First(list.SortDown(nodes, func(v int32) float32 { return r.Bridges[v] }), max(n, 0))
}

// TopBridges is [Result.TopBridges] for any cover of g's nodes, however it was found.
func TopBridges(g *graph.Graph, c *cover.Cover, n, threads int) []int32 {
	r := &Result{Cover: c, graph: g}
	r.scoreBridges(newNetwork(g), parallel.Workers(threads))
	return r.TopBridges(n)
}

func (r *Result) scoreBridges(net network, threads int) {
	r.Bridges = make([]float32, net.Nodes())
	tallies, sole := tally.ForWorkers(threads, len(r.Cover.Names)), soleCommunities(r.Cover)
	parallel.For(threads, net.Nodes(), net.block(), func(worker, lo, hi int) {
		t := &tallies[worker]
		var sides []int32
		for v := int32(lo); v < int32(hi); v++ {
			sides = list.PickInto(sides, sole, net.Neighbours(v))
			var all float32
			for i, c := range sides {
				at := net.Offsets[v] + int64(i)
				if c == cover.None {
					c = r.side(v, net.Targets[at])
				}
				if c != cover.None {
					t.Add(c, net.Weight(at))
					all += net.Weight(at)
				}
			}
			var largest [2]share
			if len(t.Drain(largest[:])) > 1 {
				away := max(all-largest[0].Amount, 0)
				r.Bridges[v] = float32(net.Degree(v)) * away / all * min(away/largest[0].Amount, 1)
			}
		}
	})
}

// soleCommunities has the community of each node that is in exactly one, and
// cover.None for the rest. It answers for most nodes, and is small enough to
// stay in the cache where the cover is not.
func soleCommunities(c *cover.Cover) []int32 {
	sole := c.Labels()
	for v := range sole {
		if len(c.Of(int32(v))) > 1 {
			sole[v] = cover.None
		}
	}
	return sole
}
