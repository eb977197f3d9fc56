package explorer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
)

type nodeDetail struct {
	nodeName
	Degree      int         `json:"degree"`
	Seed        bool        `json:"seed"`
	Confidence  float32     `json:"confidence,omitempty"` // in a model's community
	Attributes  []attribute `json:"attributes"`
	Keywords    []string    `json:"keywords"`
	Memberships []share     `json:"memberships"`
	page
	Neighbours []neighbour `json:"neighbours"`
}

type attribute struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type neighbour struct {
	nodeName
	Weight float32 `json:"weight,omitempty"`
}

// node describes v with the columns that shown accepts, and a page of its
// neighbours: those with the heaviest links first, then the most influential.
func (a *atlas) node(v int32, all *chart, p page, shown func(*dataset.Column) bool) nodeDetail {
	g := a.Data.Graph
	detail := nodeDetail{
		nodeName: nameOf(a.Data, v), Degree: g.Degree(v), Seed: all != nil && all.seeds.Has(v), page: p,
		Attributes: []attribute{}, Keywords: a.leadingFeatures(v), Memberships: all.sharesOf(v), Neighbours: []neighbour{},
	}
	if a.Confidence != nil && a.subject.Communities == nil && !detail.Seed {
		detail.Confidence = a.Confidence[v]
	}
	for i := range a.Data.Columns {
		column := &a.Data.Columns[i]
		if value := column.Cells.View(int(v)); value != "" && column.Role != dataset.Name && shown(column) {
			detail.Attributes = append(detail.Attributes, attribute{column.Name, excerpt(value)})
		}
	}
	for i, s := range detail.Memberships {
		detail.Memberships[i].Label = all.communities[s.Rank-1].Label
	}

	links := sortedRange(g.Offsets[v], g.Offsets[v+1], func(i, j int64) int {
		return cmp.Or(cmp.Compare(g.Weight(j), g.Weight(i)), cmp.Compare(a.Index.PageRank[g.Targets[j]], a.Index.PageRank[g.Targets[i]]))
	})
	for _, at := range pageOf(links, p) {
		n := neighbour{nodeName: nameOf(a.Data, g.Targets[at])}
		if g.Weights != nil {
			n.Weight = g.Weights[at]
		}
		detail.Neighbours = append(detail.Neighbours, n)
	}
	return detail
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
		entries := sortedRange(m.Offsets[v], m.Offsets[v+1], func(i, j int64) int { return cmp.Compare(m.Values[j], m.Values[i]) })
		for _, at := range first(entries, most) {
			names = append(names, a.Data.SparseNames.At(int(m.Indices[at])))
		}
	}
	return names
}

// sortedRange lists the numbers from lo up to hi in compare's order, and equals in their own.
func sortedRange[T int | int64](lo, hi T, compare func(i, j T) int) []T {
	list := make([]T, hi-lo)
	for i := range list {
		list[i] = lo + T(i)
	}
	slices.SortFunc(list, func(i, j T) int { return cmp.Or(compare(i, j), cmp.Compare(i, j)) })
	return list
}

type foundNode struct {
	nodeName
	Rank int `json:"rank,omitempty"` // of its strongest community on the map
}

// findNodes gives the n most influential nodes whose id, or a word of whose
// name, starts with prefix in any letter case. One that is called just so leads.
func (a *atlas) findNodes(prefix string, n int, all *chart) []foundNode {
	starts := func(s string) bool { return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix) }
	hasWord := func(s string) bool {
		for more := true; more; _, s, more = strings.Cut(s, " ") {
			if starts(s) {
				return true
			}
		}
		return false
	}
	type hit struct {
		node  int32
		score float64
	}
	var best []hit
	for v := 0; v < a.Data.Nodes() && prefix != ""; v++ {
		id, name, score := a.Data.IDs.View(v), a.Data.Name(int32(v)), a.Index.PageRank[v]
		if !hasWord(id) && !hasWord(name) {
			continue
		}
		if strings.EqualFold(id, prefix) || strings.EqualFold(name, prefix) {
			score++
		}
		at := len(best)
		for at > 0 && best[at-1].score < score {
			at--
		}
		if at < n {
			best = first(slices.Insert(best, at, hit{int32(v), score}), n)
		}
	}
	found := make([]foundNode, len(best))
	for i, h := range best {
		found[i].nodeName = nameOf(a.Data, h.node)
		if shares := all.sharesOf(h.node); len(shares) > 0 {
			found[i].Rank = shares[0].Rank
		}
	}
	return found
}
