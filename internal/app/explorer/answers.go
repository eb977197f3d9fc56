package explorer

import (
	"github.com/kith/kith/dataset"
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
	Title    string              `json:"title"`
	Nodes    int                 `json:"nodes"`
	Links    int                 `json:"links"`
	Directed bool                `json:"directed"`
	Years    []int               `json:"years"`
	Methods  []search.Method     `json:"methods"` // the default first
	Ranks    []search.Rank       `json:"ranks"`
	Weights  []string            `json:"weights"`
	Palette  map[string][]string `json:"palette"`
}

func (a *atlas) info() info {
	about := info{
		Title: a.subject.Title, Nodes: a.Data.Nodes(), Links: a.Data.Graph.Links(), Directed: a.Data.Arcs != nil, Years: a.calendar().years,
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
	Communities []card `json:"communities"`
	facts
}

func (l *listing) cards(entries []*entry, p page) cardPage {
	return cardPage{len(entries), p, cardsOf(pageOf(entries, p)), l.facts}
}

// allCards is the whole outline on one page.
func (l *listing) allCards() cardPage {
	all := l.outline()
	return l.cards(all, page{0, len(all)})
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
	ByMeaning   bool    `json:"by_meaning,omitempty"`
	Communities int     `json:"communities,omitempty"` // on the map, if several
	Papers      int32   `json:"papers,omitempty"`      // that match
	Years       []int32 `json:"years,omitempty"`
	node        int32
}

func (a *atlas) rowOf(m member, all *chart) memberRow {
	row := memberRow{nodeName: nameOf(a.Data, m.node), Influence: m.influence, Match: m.match, ByMeaning: m.byMeaning, Papers: m.papers, node: m.node}
	if all != nil && len(all.cover.Of(m.node)) > 1 {
		row.Communities = len(all.cover.Of(m.node))
	}
	if active := a.calendar().active; active != nil {
		row.Years = active[m.node]
	}
	return row
}

func (a *atlas) members(e *entry, all *chart, p page) memberPage {
	rows := []memberRow{}
	for _, m := range pageOf(e.members, p) {
		rows = append(rows, a.rowOf(m, all))
	}
	return memberPage{e.card, p, rows}
}
