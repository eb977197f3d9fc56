package plot

import (
	"context"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/app/layout"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/palette"
)

const (
	maxMapped    = 80
	linksPerDisc = 3
)

// communityMap draws the largest communities as discs, each joined to those it
// has most links with.
func (n *Network) communityMap(ctx context.Context, o NetworkOptions) (*Figure, error) {
	r := rank(n.Communities)
	if len(r.order) == 0 {
		return nil, errNoCommunities
	}
	mapped := list.First(r.order, maxMapped)
	g, leaders := n.summarise(r, len(mapped))
	var s scene
	var labels []label
	for i, community := range mapped {
		s.radii = append(s.radii, max(0.04, math.Sqrt(float64(r.sizes[community])/float64(r.sizes[mapped[0]]))))
		name := r.Names[community]
		if _, err := strconv.Atoi(name); err == nil && leaders[i] >= 0 {
			name += ": " + n.Name(leaders[i])
		}
		if i < 3*o.Labels {
			labels = append(labels, label{i, name, labelText})
		}
	}
	var err error
	if s.points, err = layout.Place(ctx, g, layout.Options{Radii: s.radii, Fill: 0.17, Seed: o.Seed, Threads: o.Threads}); err != nil {
		return nil, err
	}
	var wires []wire
	heaviest := float64(kernel.Max(g.Weights))
	for link := range g.All() {
		wires = append(wires, wire{link.Source, link.Target, noLook, thickness(float64(link.Weight), heaviest/16)})
	}
	note := english.Sprintf("%d nodes in %s", n.Graph.Nodes(), english.Count(len(r.order), "community"))
	if len(mapped) < len(r.order) {
		note += english.Sprintf(", of which the %d largest are drawn", len(mapped))
	}
	note += english.Sprintf(". Area shows members (%d to %d); lines join each to the %d it has most links with.",
		r.sizes[mapped[len(mapped)-1]], r.sizes[mapped[0]], linksPerDisc)
	var years []float64
	if n.Years != nil {
		years = meanYears(n.Years, list.Pick(r.Members(), mapped))
	}
	scale := newYearScale(years)
	return &Figure{Note: note, height: s.height, legend: scale.legend(), body: func(p page) {
		discs := s.fit(p, p.Size().X/8)
		p.drawWires(wires, discs)
		for i, d := range discs {
			if years != nil {
				discs[i].ink = scale.mark(p, years[i], d.at, d.radius)
				continue
			}
			ink := palette.Colour(i)
			if p.Grey {
				ink = tone(0x90)
			}
			discs[i].ink = ink
			p.fill(ink, sector(d.at, d.radius, 0, 1))
		}
		p.drawLabels(labels, discs)
	}}, nil
}

// summarise is the graph of the k largest communities, with each one's heaviest
// links, and the member with the most links inside each, or -1.
func (n *Network) summarise(r *ranking, k int) (*graph.Graph, []int32) {
	between := make([][]float64, k)
	for i := range between {
		between[i] = make([]float64, k)
	}
	leaders, most := slices.Repeat([]int32{-1}, k), make([]float64, k)
	towards := make([]float64, k) // the current node's links, by the far end's community
	for v := range int32(n.Graph.Nodes()) {
		clear(towards)
		for at := n.Graph.Offsets[v]; at < n.Graph.Offsets[v+1]; at++ {
			for _, community := range r.Of(n.Graph.Targets[at]) {
				if j := int(r.looks[community]); j < k {
					towards[j] += float64(n.Graph.Weight(at))
				}
			}
		}
		for _, community := range r.Of(v) {
			i := int(r.looks[community])
			if i >= k {
				continue
			}
			floats.Add(between[i], towards)
			if towards[i] > most[i] {
				leaders[i], most[i] = v, towards[i]
			}
		}
	}
	return layout.StrongestTies(between, linksPerDisc), leaders
}
