package explorer

import (
	"context"
	"strings"

	"github.com/kith/kith/internal/base/list"
)

// reason says why a node is in a search's answer. That of a node outside it is empty.
type reason struct {
	Community string   `json:"community,omitempty"` // the id of the smallest that holds it
	Influence float32  `json:"influence,omitempty"`
	Match     bool     `json:"match,omitempty"`
	ByMeaning bool     `json:"by_meaning,omitempty"`
	Words     []string `json:"words,omitempty"`   // of the query, that it has
	Related   []string `json:"related,omitempty"` // of the search's related words, that it has
	Links     []string `json:"links,omitempty"`   // the text of the best of its links that match
	paperList          // those that match
}

// reasons explains some nodes' part in a search.
func (a *atlas) reasons(ctx context.Context, l *listing, nodes []int32) ([]reason, error) {
	explained, err := a.Engine.Explain(ctx, l.Search.Query, l.Search.Related, nodes)
	if err != nil {
		return nil, err
	}
	reasons, places := make([]reason, len(nodes)), make(map[int32]int, len(nodes))
	for i, v := range nodes {
		places[v] = i
	}
	explain := func(m member, id, parent string) {
		if i, wanted := places[m.node]; wanted && reasons[i].Community == parent {
			why := explained[i]
			reasons[i] = reason{id, m.influence, m.match, m.byMeaning, why.Words, why.Related, a.linkTexts(why.Links), a.listPapers(why.Papers)}
		}
	}
	for _, leader := range l.Search.Leaders { // who may be in no listed community
		explain(member{node: leader.node, influence: leader.Influence, match: leader.Match, byMeaning: leader.ByMeaning}, "", "")
	}
	for _, e := range l.outline() {
		for _, m := range e.members {
			explain(m, e.ID, e.Parent)
		}
	}
	return reasons, nil
}

const mostQuoted = 5 // papers or links

func (a *atlas) linkTexts(rows []int32) (texts []string) {
	for _, row := range list.First(rows, mostQuoted) {
		var cells []string
		for _, column := range a.Data.LinkDetails.Texts() {
			cells = append(cells, column.View(int(row)))
		}
		texts = append(texts, excerpt(strings.TrimSpace(strings.Join(cells, " "))))
	}
	return texts
}

type paperList struct {
	Papers        int     `json:"papers,omitempty"`
	LeadingPapers []paper `json:"leading_papers,omitempty"`
}

type paper struct {
	Title     string  `json:"title"`
	Year      int     `json:"year,omitempty"`
	Citations float64 `json:"citations,omitempty"`
}

// listPapers counts some papers, and describes the first few.
func (a *atlas) listPapers(rows []int32) paperList {
	papers, all := paperList{Papers: len(rows)}, a.Data.Papers
	for _, row := range list.First(rows, mostQuoted) {
		papers.LeadingPapers = append(papers.LeadingPapers, paper{excerpt(all.Title(row)), all.Year(row), all.Citations(row)})
	}
	return papers
}
