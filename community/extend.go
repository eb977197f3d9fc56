package community

import (
	"context"
	"slices"

	"github.com/kith/kith/community/internal/likeness"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/matrix"
)

// Guide tells which communities a node's attributes resemble.
type Guide struct {
	likeness.Compass
	Centres []float32 // the mean point of each community
}

func newGuide(t *Tree, compass *likeness.Compass, points *matrix.Dense) *Guide {
	centres := likeness.Centres(points, t.Deepest, len(t.Communities))
	for place, c := range slices.Backward(t.Communities) {
		if c.Parent != cover.None {
			kernel.AddScaled(centres.Row(int(c.Parent)), float32(c.Size)/float32(t.Communities[c.Parent].Size), centres.Row(place))
		}
	}
	return &Guide{*compass, centres.Data}
}

// Valid reports whether a stored guide suits so many communities, and attributes of the given widths.
func (g *Guide) Valid(communities, sparse, dense int) bool {
	return len(g.Centres) == communities*likeness.Width && g.Compass.Valid(sparse, dense)
}

// Carry is a copy of t for another graph, in which t's node v is places[v] or,
// if that is negative, is missing. The other nodes are in no community until
// [Tree.Extend] places them. The copy shares no memory with t.
func (t *Tree) Carry(places []int32, nodes int) *Tree {
	next := &Tree{Communities: slices.Clone(t.Communities), Deepest: slices.Repeat([]int32{cover.None}, nodes), Chance: t.Chance, Shaped: t.Shaped}
	for range t.Confidence {
		next.Confidence = append(next.Confidence, make([]float32, nodes))
	}
	for old, v := range places {
		if v >= 0 {
			next.Deepest[v] = t.Deepest[old]
			for level, confidence := range t.Confidence {
				next.Confidence[level][v] = confidence[old]
			}
		}
	}
	for i := range next.Communities {
		next.Communities[i].Leaders = nil
	}
	if g := t.Guide; g != nil {
		compass := likeness.Compass{Words: slices.Clone(g.Words), Rarity: slices.Clone(g.Rarity), Directions: slices.Clone(g.Directions), Mean: slices.Clone(g.Mean)}
		next.Guide = &Guide{compass, slices.Clone(g.Centres)}
	}
	return next
}

// Extend places the nodes that are in no community, at every level, by their
// neighbours and their attributes. Top may be nil; if not, it decides level 1
// for every node, and one that it moves is placed anew below.
func (t *Tree) Extend(ctx context.Context, g *graph.Graph, a Attributes, top *Tree, threads int) (err error) {
	var points *matrix.Dense
	if t.Guide != nil {
		if points, err = t.Guide.Points(ctx, a, g.Nodes(), threads); err != nil {
			return err
		}
	}
	x := extension{Tree: t, g: g, points: points, place: make([]int32, g.Nodes())}
	if top == nil {
		x.descend(cover.None, list.Indices[int32](g.Nodes()))
	} else {
		x.follow(top)
	}
	t.Measure()
	return ctx.Err()
}

type extension struct {
	*Tree
	g      *graph.Graph
	points *matrix.Dense
	place  []int32 // for graph.InducedWith
}

// follow takes level 1 from top, and places the nodes below it.
func (x extension) follow(top *Tree) {
	for v, place := range top.Deepest {
		if x.Of(int32(v), 1) != place {
			x.Deepest[v] = place
		}
		// What is known below level 1 is a share of what is known of it.
		was, is := x.Confidence[0][v], top.Confidence[0][v]
		for _, confidence := range x.Confidence[1:] {
			if x.Deepest[v] == place || was == 0 {
				confidence[v] = is
			} else {
				confidence[v] = min(is, confidence[v]/was*is)
			}
		}
		x.Confidence[0][v] = is
	}
	for place, nodes := range top.Members() {
		x.descend(int32(place), nodes)
	}
}

// descend places the nodes of a community in its parts, and so on down.
func (x extension) descend(parent int32, nodes []int32) {
	parts := x.Children(parent)
	if len(parts) == 0 || !slices.ContainsFunc(nodes, func(v int32) bool { return x.Deepest[v] == parent }) {
		return
	}
	first, level := parts[0], x.Communities[parts[0]].Level
	above := func(v int32) float32 {
		if level == 1 {
			return 1
		}
		return x.Confidence[level-2][v]
	}
	p := placer{g: x.g.InducedWith(nodes, x.place), count: len(parts), points: x.points}
	if x.points != nil {
		if len(nodes) < x.g.Nodes() {
			p.points = likeness.Pick(x.points, nodes)
		}
		p.centres = &matrix.Dense{Rows: len(parts), Cols: likeness.Width, Data: x.Guide.Centres[int(first)*likeness.Width:][:len(parts)*likeness.Width]}
	}
	for _, v := range nodes {
		p.labels = append(p.labels, max(x.Of(v, level)-first, cover.None))
		p.confidence = append(p.confidence, min(1, x.Confidence[level-1][v]/max(above(v), 1e-9)))
	}
	p.place()
	members := make([][]int32, len(parts))
	for i, v := range nodes {
		if p.labels[i] == cover.None && parent == cover.None {
			continue
		}
		label := max(p.labels[i], 0)
		if members[label] = append(members[label], v); x.Deepest[v] == parent {
			x.Deepest[v] = first + label
			for _, confidence := range x.Confidence[level-1:] {
				confidence[v] = above(v) * p.confidence[i]
			}
		}
	}
	for label, part := range parts {
		x.descend(part, members[label])
	}
}
