package explorer

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/app/layout"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/leiden"
	"github.com/kith/kith/score"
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
	Links        [][2]int32   `json:"links"`  // places in Nodes
	Groups       []group      `json:"groups"` // communities, or the teams inside one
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
	node        int32
}

// group is a disc that holds its nodes or, with no radius, a caption among them.
type group struct {
	circle
	Rank   int    `json:"rank,omitempty"` // of a community; a team has none
	Colour int    `json:"colour"`         // the rank whose colour it has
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

// drawCommunity lays out the leading members of one community.
func (a *atlas) drawCommunity(ctx context.Context, c *community, all *chart, most int) (*network, error) {
	drawn := list.First(c.members, most)
	teams, err := a.divide(ctx, c, drawn)
	if err != nil {
		return nil, err
	}
	if len(teams) < 2 {
		teams = []community{*c}
	}
	groupOf, groups := map[int32]int32{}, make([]group, len(teams))
	for i, team := range teams {
		groups[i] = group{Colour: i, Label: team.Label}
		if i == 0 { // the leading team keeps the community's colour
			groups[i].Colour = c.Rank
		} else if i >= firstAlike(c.Rank) {
			groups[i].Colour++
		}
		for _, m := range list.First(team.members, most) {
			groupOf[m.node] = int32(i)
		}
	}
	d := a.newDrawing(drawn, groupOf, 5)
	if err := a.placeFreely(ctx, d, groups); err != nil {
		return nil, err
	}
	return a.finish(d, all, groups, len(c.members)), nil
}

// divide finds the largest teams among some members of c, if they are many.
func (a *atlas) divide(ctx context.Context, c *community, members []member) ([]community, error) {
	const leastSize, leastModularity = 4, 0.25
	if len(members) < leastDivided {
		return nil, nil
	}
	d := a.newDrawing(members, nil, 1)
	labels, count, err := leiden.Find(ctx, d.graph, leiden.Options{Seed: a.options.Seed, Threads: 1})
	if err != nil {
		return nil, err
	}
	if score.Assess(d.graph, cover.FromLabels(labels, nil)).Modularity < leastModularity {
		return nil, nil
	}
	teams := make([]community, min(count, mostTeams)) // Leiden numbers the largest first
	for i, label := range labels {
		if int(label) < len(teams) {
			teams[label].members = append(teams[label].members, d.members[i])
		}
	}
	teams = slices.DeleteFunc(teams, func(team community) bool { return len(team.members) < leastSize })
	for i := range teams {
		team := &teams[i]
		slices.SortFunc(team.members, byInfluence)
		team.Keywords = slices.DeleteFunc(a.Engine.Keywords(nodesOf(team.members), keywordsShown), func(word string) bool {
			return slices.Contains(list.First(c.Keywords, wordsInLabel), word)
		})
		team.finish(a.Data)
	}
	return teams, nil
}

// placeFreely lays d out by its links, and puts each group's caption at its nodes' middle.
func (a *atlas) placeFreely(ctx context.Context, d *drawing, groups []group) (err error) {
	options := layout.Options{Radii: d.radii, Groups: d.groups, Fill: 0.09, Seed: a.options.Seed, Threads: 1}
	if d.points, err = layout.Place(ctx, d.graph, options); err != nil {
		return err
	}
	layout.Tuck(d.graph, d.points, d.radii, 7)
	xs, ys := make([][]float64, len(groups)), make([][]float64, len(groups))
	for i, g := range d.groups {
		if g >= 0 {
			xs[g], ys[g] = append(xs[g], d.points[i].X), append(ys[g], d.points[i].Y)
		}
	}
	for g := range groups {
		if n := len(xs[g]); n > 0 {
			slices.Sort(xs[g])
			slices.Sort(ys[g])
			groups[g].circle = circleAt(layout.Point{X: xs[g][n/2], Y: ys[g][n/2]}, 0)
		}
	}
	return nil
}

// finish turns a placed drawing into what the page needs.
func (a *atlas) finish(d *drawing, all *chart, groups []group, members int) *network {
	n := &network{Nodes: make([]dot, len(d.members)), Groups: groups, Members: members, Bands: [][3]float64{}, Legend: []share{}}
	counts := map[int]int{}
	for i, m := range d.members {
		n.Nodes[i] = dot{a.rowOf(m, all), circleAt(d.points[i], d.radii[i]), d.groups[i], all.sharesOf(m.node), m.node}
		for _, s := range n.Nodes[i].Memberships {
			counts[s.Rank]++
		}
	}
	commonest := func(a, b int) int { return cmp.Or(counts[b]-counts[a], a-b) }
	for _, rank := range slices.SortedFunc(maps.Keys(counts), commonest) {
		portion := float32(counts[rank]) / float32(len(n.Nodes))
		n.Legend = append(n.Legend, share{rank, portion, all.communities[rank-1].Label})
	}
	n.Links = leadingLinks(d)
	n.LinksLeftOut = d.graph.Links() - len(n.Links)
	return n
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
