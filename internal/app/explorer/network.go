package explorer

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/app/layout"
	"github.com/kith/kith/internal/base/list"
)

// What one picture may hold.
const (
	mostDrawn      = 500 // members of one community
	mostLinksDrawn = 4000
	mostTeams      = 10
	leastDivided   = 40 // members that make a community worth dividing into teams
)

// network is a picture: placed nodes, the links among them, and what they are grouped by.
type network struct {
	Nodes        []dot        `json:"nodes"`
	Directed     bool         `json:"directed"`
	Links        [][2]int32   `json:"links"`  // places in Nodes; if directed, from source to target, and a mutual one twice
	Groups       []group      `json:"groups"` // communities, or the parts of one
	Bands        [][3]float64 `json:"bands"`  // two places in Groups, and the weight of all links between them
	Legend       []share      `json:"legend"` // the map's communities among the nodes, commonest first
	Members      int          `json:"members"`
	LinksLeftOut int          `json:"links_left_out"`
}

type circle struct {
	X float32 `json:"x"`
	Y float32 `json:"y"`
	R float32 `json:"r"`
}

func circleAt(p layout.Point, r float64) circle {
	round := func(x float64) float32 { return float32(math.Round(x*100) / 100) }
	return circle{round(p.X), round(p.Y), round(r)}
}

type dot struct {
	memberRow
	circle
	Group       int32   `json:"group"` // a place in Groups, or -1
	Memberships []share `json:"memberships"`
}

// group is a disc that holds its nodes or, with no radius, a caption among them.
type group struct {
	circle
	Rank   int    `json:"rank,omitempty"` // in a picture of many
	ID     string `json:"id,omitempty"`
	Colour int    `json:"colour"` // the rank whose colour it has
	Label  string `json:"label"`
}

// drawing is a picture in the making. Its lists follow the graph's nodes.
type drawing struct {
	members []member
	graph   *graph.Graph
	groups  []int32
	radii   []float64
	points  []layout.Point
}

// newDrawing starts a picture of the given members, whose areas show their
// influence and whose radii run from 1 to largest.
func (a *atlas) newDrawing(members []member, groupOf map[int32]int32, largest float64) *drawing {
	members = slices.SortedFunc(slices.Values(members), func(a, b member) int { return cmp.Compare(a.node, b.node) })
	d := &drawing{members: members, graph: a.Data.Graph.Induced(nodesOf(members))}
	if len(members) == 0 {
		return d
	}
	ranked := slices.SortedFunc(slices.Values(members), byInfluence)
	// One giant must not make all the others look alike, so it is cut short.
	top := min(ranked[0].influence, 3*ranked[min(len(ranked)-1, max(1, len(ranked)/100))].influence)
	for _, m := range members {
		group, ok := groupOf[m.node]
		if !ok {
			group = -1
		}
		radius := 1.0
		if top > 0 {
			radius = max(1, largest*math.Sqrt(float64(min(1, m.influence/top))))
		}
		d.groups, d.radii = append(d.groups, group), append(d.radii, radius)
	}
	return d
}

// drawCommunity lays out the leading members of one community, coloured by its parts.
func (a *atlas) drawCommunity(ctx context.Context, l *listing, e *entry, all *chart, most int) (_ *network, err error) {
	drawn, parts := list.First(e.members, most), e.parts
	if l.Map != nil && all.tree == nil { // a file gives no parts
		if parts, err = a.divide(ctx, e, drawn); err != nil {
			return nil, err
		}
	}
	if len(parts) == 0 {
		parts = []*entry{e}
	}
	groupOf := make(map[int32]int32, len(drawn))
	for _, m := range drawn {
		groupOf[m.node] = -1
	}
	var groups []group
	var captioned []*entry
	for i, part := range parts {
		seen := false
		for _, m := range list.First(part.members, most) {
			if _, isDrawn := groupOf[m.node]; isDrawn {
				groupOf[m.node], seen = int32(len(groups)), true
			}
		}
		if seen {
			groups, captioned = append(groups, group{ID: part.ID, Colour: partColour(e.colour, i), Label: part.Label}), append(captioned, part)
		}
	}
	d := a.newDrawing(drawn, groupOf, 5)
	if err := a.placeFreely(ctx, d, groups, captioned); err != nil {
		return nil, err
	}
	return a.finish(d, all, orEmpty(groups), len(e.members)), nil
}

// partColour gives the first part its whole's colour, and the others each another.
func partColour(whole, part int) int {
	if part == 0 {
		return whole
	}
	return part + list.OneIf(part >= firstAlike(whole))
}

// divide finds the largest teams among some members of e, if they are many. They have no ids.
func (a *atlas) divide(ctx context.Context, e *entry, members []member) ([]*entry, error) {
	const leastSize = 4
	if len(members) < leastDivided {
		return nil, nil
	}
	d := a.newDrawing(members, nil, 1)
	labels, count, err := community.Divide(ctx, d.graph, community.DivideOptions{Least: leastSize, Seed: a.options.Seed, Threads: 1})
	if err != nil || count < 2 {
		return nil, err
	}
	var teams []*entry
	for _, inside := range list.First(cover.FromLabels(labels, nil).Members(), mostTeams) {
		team := &entry{members: list.Pick(d.members, inside)}
		slices.SortFunc(team.members, byInfluence)
		team.Keywords = slices.DeleteFunc(a.Engine.Keywords(nodesOf(team.members), keywordsShown), func(word string) bool {
			return slices.Contains(list.First(e.Keywords, wordsInLabel), word)
		})
		team.finish(a.Data, nil)
		teams = append(teams, team)
	}
	return teams, nil
}

// placeFreely lays d out by its links, and puts the caption of each group, which
// stands for the entry beside it, at its nodes' middle.
func (a *atlas) placeFreely(ctx context.Context, d *drawing, groups []group, entries []*entry) (err error) {
	options := layout.Options{Radii: d.radii, Groups: d.groups, Fill: 0.09, Seed: a.options.Seed, Threads: 1}
	g := layout.Tether(d.graph, d.groups)
	if d.points, err = layout.Place(ctx, g, options); err != nil {
		return err
	}
	layout.Tuck(g, d.points, d.radii, 7)
	nodes := nodesOf(d.members)
	for g, e := range entries {
		var xs, ys []float64 // also of members that belong more strongly elsewhere
		for _, m := range list.First(e.members, mostDrawn) {
			if at, isDrawn := slices.BinarySearch(nodes, m.node); isDrawn {
				xs, ys = append(xs, d.points[at].X), append(ys, d.points[at].Y)
			}
		}
		groups[g].circle = circleAt(layout.Point{X: list.Median(xs), Y: list.Median(ys)}, 0)
	}
	return nil
}

// finish turns a placed drawing into what the page needs.
func (a *atlas) finish(d *drawing, all *chart, groups []group, members int) *network {
	n := &network{Nodes: make([]dot, len(d.members)), Groups: groups, Members: members, Bands: [][3]float64{}, Legend: []share{}}
	counts := map[int]int{}
	for i, m := range d.members {
		n.Nodes[i] = dot{a.rowOf(m, all), circleAt(d.points[i], d.radii[i]), d.groups[i], all.sharesOf(m.node)}
		for _, s := range n.Nodes[i].Memberships {
			counts[s.Rank]++
		}
	}
	commonest := func(a, b int) int { return cmp.Or(counts[b]-counts[a], a-b) }
	for _, rank := range slices.SortedFunc(maps.Keys(counts), commonest) {
		portion := float32(counts[rank]) / float32(len(n.Nodes))
		n.Legend = append(n.Legend, all.named(share{Rank: rank, Strength: portion}))
	}
	n.Links = leadingLinks(d)
	n.LinksLeftOut = d.graph.Links() - len(n.Links)
	if n.Directed = a.Data.Arcs != nil; n.Directed {
		n.Links = a.orient(n.Links, d.members)
	}
	return n
}

// orient turns links among some members into their arcs.
func (a *atlas) orient(links [][2]int32, members []member) [][2]int32 {
	arcs := make([][2]int32, 0, len(links))
	for _, link := range links {
		for _, ends := range [][2]int32{link, {link[1], link[0]}} {
			if a.points(members[ends[0]].node, members[ends[1]].node) {
				arcs = append(arcs, ends)
			}
		}
	}
	return arcs
}

// leadingLinks caps d's links. It favours heavy ones, those inside a group and
// those of nodes that have few, so that a dense picture thins out evenly.
func leadingLinks(d *drawing) [][2]int32 {
	g := d.graph
	links := slices.Collect(g.All())
	if len(links) > mostLinksDrawn {
		for i, l := range links {
			links[i].Weight /= float32(min(g.Degree(l.Source), g.Degree(l.Target)))
			if d.groups[l.Source] == d.groups[l.Target] {
				links[i].Weight *= 4
			}
		}
		scatter := func(l graph.Link) uint32 { return uint32(l.Source*7919+l.Target) * 2654435761 }
		slices.SortFunc(links, func(a, b graph.Link) int {
			return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(scatter(a), scatter(b)))
		})
	}
	ends := make([][2]int32, min(len(links), mostLinksDrawn))
	for i := range ends {
		ends[i] = [2]int32{links[i].Source, links[i].Target}
	}
	return ends
}
