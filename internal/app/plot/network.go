package plot

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/app/layout"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/list"
)

// Network is a graph with its communities.
type Network struct {
	Graph       *graph.Graph
	Communities *cover.Cover
	Name        func(v int32) string

	Arcs    *graph.Arcs  // drawn as arrows; may be nil
	Years   []float64    // if set, each node's, or NaN, colours it in its community's stead
	Seeds   *cover.Cover // ringed; may be nil
	Bridges []int32      // nodes in several communities that deserve a label, best first
	// LinkCommunity gives a link's community, or cover.None. If it is nil, a link
	// takes the strongest community that its ends have in common.
	LinkCommunity func(u, v int32) int32
}

// NetworkOptions chooses what [Network.Figure] shows.
type NetworkOptions struct {
	Only     []int32 // the nodes to draw; nil means all
	MaxNodes int     // default 3000
	Labels   int     // how many nodes to name at most
	Seed     uint64
	Threads  int
}

const maxWires = 20_000

// Figure draws nodes, sized by their links, as pies of their communities. Of
// too many chosen nodes it draws the best linked; a whole graph with too many
// becomes a map of its communities.
func (n *Network) Figure(ctx context.Context, o NetworkOptions) (*Figure, error) {
	o.MaxNodes = cmp.Or(o.MaxNodes, 3000)
	nodes := slices.Clone(o.Only)
	if nodes == nil {
		if n.Graph.Nodes() > o.MaxNodes {
			return n.communityMap(ctx, o)
		}
		nodes = list.Indices[int32](n.Graph.Nodes())
	}
	if len(nodes) == 0 {
		return nil, errors.New("there are no nodes to draw")
	}
	v := &view{Network: n}
	figure := &Figure{body: v.draw}
	v.choose(nodes, o.MaxNodes)
	if len(v.nodes) < len(nodes) {
		figure.Note = english.Sprintf("The %d best-linked of %d nodes. ", len(v.nodes), len(nodes))
	}
	groups := make([]int32, len(v.nodes))
	for i, node := range v.nodes {
		groups[i] = int32(v.ranking.lookOf(node))
	}
	v.size()
	if n.Years != nil {
		v.years = newYearScale(list.Pick(n.Years, v.nodes))
	}
	var err error
	fill := max(0.07, min(0.16, 0.02*math.Log(float64(len(v.nodes)))))
	v.points, err = layout.Place(ctx, layout.Tether(v.graph, groups), layout.Options{Radii: v.radii, Fill: fill, Groups: groups, Seed: o.Seed, Threads: o.Threads})
	if err != nil {
		return nil, err
	}
	if v.connect(); len(v.wires) < v.graph.Links() {
		figure.Note += english.Sprintf("An even sample of %d of %d links.", len(v.wires), v.graph.Links())
	}
	v.name(o.Labels)
	figure.height, figure.legend = v.height, v.legend()
	return figure, nil
}

// view is the part of a network that is drawn. Disc i is the node nodes[i].
type view struct {
	*Network
	scene
	nodes   []int32
	graph   *graph.Graph // on the discs
	ranking *ranking     // of the drawn nodes' communities, by the nodes' own numbers
	wires   []wire
	labels  []label
	years   yearScale
}

func (v *view) choose(nodes []int32, limit int) {
	slices.Sort(nodes)
	v.nodes = slices.Compact(nodes)
	v.graph = v.Graph.Induced(v.nodes)
	if len(v.nodes) > limit {
		kept := list.SortDown(list.Indices[int32](len(v.nodes)), v.graph.Degree)[:limit]
		v.choose(list.Pick(v.nodes, kept), limit)
		return
	}
	v.ranking = rank(v.Communities.Filter(func(node int32) bool {
		return list.Has(v.nodes, node)
	}))
}

// size makes a disc's area grow with its node's links, within bounds.
func (v *view) size() {
	typical := max(1, float64(len(v.graph.Targets))/float64(len(v.nodes)))
	for i, node := range v.nodes {
		radius := min(4, 0.5+0.6*math.Sqrt(float64(v.graph.Degree(int32(i)))/typical))
		if len(v.Communities.Of(node)) > 1 {
			radius = max(radius, 1.1) // room for the slices
		}
		v.radii = append(v.radii, radius)
	}
}

func (v *view) connect() {
	links := evenly(slices.Collect(v.graph.All()), maxWires)
	typical := 0.0
	for _, link := range links {
		typical += float64(link.Weight) / float64(len(links))
	}
	communityOf := v.LinkCommunity
	if communityOf == nil {
		communityOf = v.commonCommunity
	}
	for _, link := range links {
		w := wire{link.Source, link.Target, noLook, thickness(float64(link.Weight), typical)}
		if community := communityOf(v.nodes[w.from], v.nodes[w.to]); community != cover.None && v.ranking.sizes[community] > 0 && v.Years == nil {
			w.look = v.ranking.looks[community]
		}
		v.wires = append(v.wires, w)
	}
}

func (n *Network) commonCommunity(u, v int32) int32 {
	c := n.Communities
	best, strongest := int32(cover.None), float32(-1)
	for i, community := range c.Of(u) {
		if j := slices.Index(c.Of(v), community); j >= 0 {
			if both := c.Strength(c.Offsets[u]+int64(i)) * c.Strength(c.Offsets[v]+int64(j)); both > strongest {
				best, strongest = community, both
			}
		}
	}
	return best
}

// name labels the top bridges, with up to a third of the labels, then each
// large community's best-linked node, then the best-linked of all.
func (v *view) name(limit int) {
	named := make([]bool, len(v.nodes))
	add := func(i int, limit int) {
		if len(v.labels) >= limit || named[i] {
			return
		}
		named[i] = true
		l := label{i, v.Name(v.nodes[i]), labelText}
		if len(v.Communities.Of(v.nodes[i])) > 1 {
			l.lettering = bridgeText
		}
		v.labels = append(v.labels, l)
	}
	for _, node := range v.Bridges {
		if i, drawn := slices.BinarySearch(v.nodes, node); drawn {
			add(i, limit/3)
		}
	}
	leading := list.SortDown(list.Indices[int32](len(v.nodes)), v.graph.Strength)
	for _, community := range list.First(v.ranking.order, distinct) {
		l, large := v.ranking.looks[community], 20*v.ranking.sizes[community] >= v.ranking.sizes[v.ranking.order[0]]
		if at := slices.IndexFunc(leading, func(i int32) bool { return v.ranking.lookOf(v.nodes[i]) == l }); at >= 0 && large {
			before := len(v.labels)
			if add(int(leading[at]), limit); v.Years != nil && len(v.labels) > before { // no colour tells the community
				v.labels[before].text = v.ranking.Names[community]
			}
		}
	}
	for _, i := range leading {
		if limit < len(leading) && v.graph.Strength(i) <= v.graph.Strength(leading[len(leading)/2]) {
			break // no better linked than most
		}
		add(int(i), limit)
	}
}

func (v *view) legend() []entry {
	if v.Years != nil {
		return v.years.legend()
	}
	entries := v.ranking.legend()
	if slices.ContainsFunc(v.nodes, func(node int32) bool { return len(v.Communities.Of(node)) > 1 }) {
		entries = append(entries, entry{"in several", func(p page, at vg.Point) { p.pie([]slice{{0, 0.6}, {1, 0.4}}, at, 3.4) }})
	}
	if slices.ContainsFunc(v.nodes, func(node int32) bool { return !v.Communities.Has(node) }) {
		entries = append(entries, markEntry("in none", noLook))
	}
	if slices.ContainsFunc(v.nodes, v.Seeds.Has) {
		entries = append(entries, entry{"seed", func(p page, at vg.Point) { p.ring(disc{at: at, radius: 3}) }})
	}
	return entries
}

func (v *view) draw(p page) {
	discs := v.fit(p, p.Size().X/32)
	p.drawWires(v.wires, discs)
	if v.Arcs != nil {
		v.drawArrows(p, discs)
	}
	for i, d := range discs {
		node := v.nodes[i]
		switch {
		case v.Years != nil:
			discs[i].ink = v.years.mark(p, v.Years[node], d.at, d.radius)
			continue
		case len(v.Communities.Of(node)) > 1:
			p.pie(v.slicesOf(node), d.at, d.radius)
		default:
			p.mark(v.ranking.lookOf(node), d.at, d.radius)
			discs[i].ink = p.ink(v.ranking.lookOf(node))
		}
		if v.Seeds.Has(node) {
			p.ring(d)
		}
	}
	p.drawLabels(v.labels, discs)
}

// drawArrows puts a head on each drawn link, at the rim of each disc that it points to.
func (v *view) drawArrows(p page, discs []disc) {
	for _, w := range v.wires {
		for _, ends := range [][2]int32{{w.from, w.to}, {w.to, w.from}} {
			from, to := discs[ends[0]], discs[ends[1]]
			gap, length := from.at.Sub(to.at), min(4, 1.5+to.radius/2)
			points := list.Has(v.Arcs.Into(v.nodes[ends[1]]), v.nodes[ends[0]])
			if !points || vg.Length(math.Hypot(float64(gap.X), float64(gap.Y))) < from.radius+to.radius+length {
				continue
			}
			turn := math.Atan2(float64(gap.Y), float64(gap.X)) / (2 * math.Pi)
			tip := around(to.at, to.radius, turn)
			p.fill(tint(p.ink(w.look), 0.8), line(tip, around(tip, length, turn-0.055), around(tip, length, turn+0.055)))
		}
	}
}

func (p page) ring(d disc) { p.stroke(black, min(1.2, d.radius/3), sector(d.at, d.radius*1.1, 0, 1)) }

// slicesOf shares a pie out among a node's strongest communities.
func (v *view) slicesOf(node int32) (pie []slice) {
	const most = 8
	c, sum := v.Communities, 0.0
	for at := c.Offsets[node]; at < min(c.Offsets[node+1], c.Offsets[node]+most); at++ {
		share := max(1e-3, float64(c.Strength(at)))
		pie, sum = append(pie, slice{v.ranking.looks[c.Communities[at]], share}), sum+share
	}
	for i := range pie {
		pie[i].share /= sum
	}
	return pie
}
