package explorer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/list"
)

type nodeDetail struct {
	nodeName
	Degree      int         `json:"degree"`
	InLinks     *int        `json:"in_links,omitempty"` // where links are directed
	OutLinks    *int        `json:"out_links,omitempty"`
	PageRank    float32     `json:"pagerank"`
	Seed        bool        `json:"seed"`
	Confidence  float32     `json:"confidence,omitempty"` // in a model's community
	Attributes  []attribute `json:"attributes"`
	Keywords    []string    `json:"keywords"`
	Memberships []share     `json:"memberships"`
	Path        []step      `json:"path"`
	paperList               // all its own, the most cited first
	page
	Neighbours []neighbour `json:"neighbours"`
}

type attribute struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type neighbour struct {
	nodeName
	Weight    float32 `json:"weight,omitempty"`
	Direction string  `json:"direction,omitempty"` // in, out or both
}

// node describes v with the columns that shown accepts, and a page of its
// neighbours: those with the heaviest links first, then the most influential.
func (a *atlas) node(v int32, all *chart, p page, shown func(*dataset.Column) bool) nodeDetail {
	g := a.Data.Graph
	detail := nodeDetail{
		nodeName: nameOf(a.Data, v), Degree: g.Degree(v), PageRank: float32(a.Index.PageRank[v]), Seed: all != nil && all.seeds.Has(v), page: p,
		Attributes: []attribute{}, Keywords: a.leadingFeatures(v), Memberships: all.sharesOf(v), Path: all.pathOf(v), Neighbours: []neighbour{},
	}
	if len(detail.Path) > 0 {
		detail.Confidence = detail.Path[0].Confidence
	}
	if a.Data.Papers != nil {
		offsets, rows := a.papersOf()
		detail.paperList = a.listPapers(list.SortDown(slices.Clone(rows[offsets[v]:offsets[v+1]]), a.Data.Papers.Citations))
	}
	if a.Data.Arcs != nil {
		detail.InLinks, detail.OutLinks = new(len(a.Data.Arcs.Into(v))), new(0)
		for _, u := range g.Neighbours(v) {
			*detail.OutLinks += list.OneIf(a.points(v, u))
		}
	}
	for i := range a.Data.Columns {
		column := &a.Data.Columns[i]
		if value := column.Cells.View(int(v)); value != "" && column.Role != dataset.Name && shown(column) {
			detail.Attributes = append(detail.Attributes, attribute{column.Name, excerpt(value)})
		}
	}
	for i, s := range detail.Memberships {
		detail.Memberships[i] = all.named(s)
	}

	links := list.SortDown(list.Indices[int64](g.Degree(v)), func(i int64) float64 { return a.Index.PageRank[g.Targets[g.Offsets[v]+i]] })
	slices.SortStableFunc(links, func(i, j int64) int { return cmp.Compare(g.Weight(g.Offsets[v]+j), g.Weight(g.Offsets[v]+i)) })
	for _, i := range pageOf(links, p) {
		at := g.Offsets[v] + i
		n := neighbour{nodeName: nameOf(a.Data, g.Targets[at]), Direction: a.direction(v, g.Targets[at])}
		if g.Weights != nil {
			n.Weight = g.Weights[at]
		}
		detail.Neighbours = append(detail.Neighbours, n)
	}
	return detail
}

// points reports whether an arc runs from u to v.
func (a *atlas) points(u, v int32) bool {
	return list.Has(a.Data.Arcs.Into(v), u)
}

// direction is that of the link between v and its neighbour u, as v sees it.
func (a *atlas) direction(v, u int32) string {
	switch {
	case a.Data.Arcs == nil:
		return ""
	case !a.points(v, u):
		return "in"
	case !a.points(u, v):
		return "out"
	}
	return "both"
}

// excerpt copies the start of a cell, since a whole book would stall the page.
func excerpt(cell string) string {
	const longest = 10_000
	if len(cell) > longest {
		return strings.ToValidUTF8(cell[:longest], "") + "…"
	}
	return strings.Clone(cell)
}

// leadingFeatures names the features of which v has most.
func (a *atlas) leadingFeatures(v int32) []string {
	const most = 12
	names := []string{}
	if m := a.Data.Sparse; m != nil {
		features, values := m.Row(int(v))
		for _, at := range list.First(list.Ranked(values), most) {
			names = append(names, a.Data.SparseNames.At(int(features[at])))
		}
	}
	return names
}
