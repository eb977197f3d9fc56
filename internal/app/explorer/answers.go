package explorer

import (
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/palette"
	"github.com/kith/kith/search"
)

// page is a stretch of a long list.
type page struct {
	Offset int `json:"offset"`
	Limit  int `json:"limit"`
}

// The lengths of pages, unless a request says otherwise.
const (
	cardsPerPage = 80
	rowsPerPage  = 100
)

func pageOf[T any](all []T, p page) []T { return list.First(all[min(p.Offset, len(all)):], p.Limit) }

type info struct {
	Title   string              `json:"title"`
	Nodes   int                 `json:"nodes"`
	Links   int                 `json:"links"`
	Methods []search.Method     `json:"methods"` // the default first
	Ranks   []search.Rank       `json:"ranks"`
	Weights []string            `json:"weights"`
	Palette map[string][]string `json:"palette"`
}

func (a *atlas) info() info {
	about := info{
		Title: a.subject.Title, Nodes: a.Data.Nodes(), Links: a.Data.Graph.Links(),
		Ranks: search.Ranks(), Weights: []string{}, Palette: map[string][]string{},
	}
	for _, method := range search.Methods() {
		if a.Embeddings != nil || !(search.Options{Method: method}).NeedsEmbeddings() {
			about.Methods = append(about.Methods, method)
		}
	}
	for _, column := range a.Data.Columns {
		if column.Numbers != nil && (column.Role == dataset.Number || column.Role == dataset.Kept) {
			about.Weights = append(about.Weights, column.Name)
		}
	}
	for i := range palette.Size {
		about.Palette["light"] = append(about.Palette["light"], palette.Hex(i))
		about.Palette["dark"] = append(about.Palette["dark"], palette.HexOnDark(i))
	}
	return about
}

// firstAlike is the lowest rank that has the same colour as the given one.
func firstAlike(rank int) int { return (rank-1)%palette.Size + 1 }

type cardPage struct {
	Total int `json:"total"`
	page
	Communities []card       `json:"communities"`
	Notes       []string     `json:"notes"`
	Map         *mapFacts    `json:"map,omitempty"`
	Search      *searchFacts `json:"search,omitempty"`
}

func (l *listing) cards(p page) cardPage {
	cards := []card{}
	for _, c := range pageOf(l.communities, p) {
		cards = append(cards, c.card)
	}
	return cardPage{len(l.communities), p, cards, orEmpty(l.notes), l.mapFacts, l.search}
}

type memberPage struct {
	card
	page
	Members []memberRow `json:"members"`
}

type memberRow struct {
	nodeName
	Influence   float32 `json:"influence"`
	Match       bool    `json:"match,omitempty"`
	Communities int     `json:"communities,omitempty"` // on the map, if several
}

func (a *atlas) rowOf(m member, all *chart) memberRow {
	row := memberRow{nodeName: nameOf(a.Data, m.node), Influence: m.influence, Match: m.match}
	if all != nil && len(all.cover.Of(m.node)) > 1 {
		row.Communities = len(all.cover.Of(m.node))
	}
	return row
}

func (a *atlas) members(c *community, all *chart, p page) memberPage {
	rows := []memberRow{}
	for _, m := range pageOf(c.members, p) {
		rows = append(rows, a.rowOf(m, all))
	}
	return memberPage{c.card, p, rows}
}

// table has a row for every member of some of a listing's communities. Like
// the commands' files, it calls a search's community by its rank.
func (a *atlas) table(l *listing, communities []community, all *chart) formats.Table {
	fields := []formats.Field{formats.TextField("node"), formats.IntField("community"), formats.BoolField("matched")}
	if l.search == nil {
		fields = []formats.Field{fields[0], formats.TextField("community"), formats.FloatField("membership"), formats.BoolField("seed")}
	}
	fields = append(fields, formats.FloatField("influence"), formats.TextField("name"))
	return formats.Table{Fields: fields, Rows: func(yield func([]formats.Value) bool) {
		var row []formats.Value
		for _, c := range communities {
			for _, m := range c.members {
				name := nameOf(a.Data, m.node)
				if row = append(row[:0], formats.Text(name.ID)); l.search != nil {
					row = append(row, formats.Int(c.Rank), formats.Bool(m.match))
				} else {
					row = append(row, formats.Text(c.ID), formats.Float(all.strength(m.node, c.Rank)), formats.Bool(all.seeds.Has(m.node)))
				}
				if row = append(row, formats.Float(m.influence), formats.Text(name.Name)); !yield(row) {
					return
				}
			}
		}
	}}
}
