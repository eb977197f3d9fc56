package explorer

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/search"
)

type searchFacts struct {
	Query       string        `json:"query"`
	Method      search.Method `json:"method"`
	Rank        search.Rank   `json:"rank"`
	Radius      float64       `json:"radius,omitempty"`
	Found       int           `json:"found,omitempty"`
	Covered     float64       `json:"covered"`
	Matches     int           `json:"matches"`
	ByMeaning   int           `json:"by_meaning,omitempty"`
	Candidates  int           `json:"candidates"`
	Outliers    int           `json:"outliers"`
	Seconds     float64       `json:"seconds"`
	Fields      []field       `json:"fields"`
	Leaders     []memberRow   `json:"leaders"`
	Related     []string      `json:"related"`
	Suggestions []string      `json:"suggestions"`
}

// field is one of the topic's fields, which the ranked communities lie in.
type field struct {
	Label     string  `json:"label"`
	Size      int     `json:"size"`
	Influence float64 `json:"influence"`
}

// answer runs a search, and lists its communities with their groups as parts.
func (a *atlas) answer(ctx context.Context, q question) (*listing, error) {
	query, err := a.inYears(q)
	if err != nil {
		return nil, err
	}
	options := q.options
	options.Seed, options.Threads = a.options.Seed, a.options.Threads
	r, err := a.Engine.Search(ctx, query, options)
	if err != nil {
		return nil, err
	}
	l := &listing{facts: facts{Levels: 1, Notes: orEmpty(r.Notes), Search: a.factsOf(r)}}
	var add func(parent *entry, found []search.Community)
	add = func(parent *entry, found []search.Community) {
		for _, f := range found {
			e := a.entryOf(f, r.FromTree)
			l.add(parent, e)
			add(e, f.Groups)
		}
	}
	add(nil, r.Communities)
	return l, a.countTopic(ctx, l)
}

// inYears is a question's query, held to its years.
func (a *atlas) inYears(q question) (string, error) {
	if q.from == 0 && q.to == 0 {
		return q.query, nil
	}
	years := fmt.Sprintf("year:%d..%d", max(q.from, 1), cmp.Or(q.to, lastYear))
	if strings.TrimSpace(q.query) == "" {
		return years, nil
	}
	return "(" + q.query + ") AND " + years, search.CheckQuery(q.query) // so that a fault's place is in the user's own text
}

func (a *atlas) factsOf(r *search.Result) *searchFacts {
	f := &searchFacts{
		Query: r.Query, Method: r.Method, Rank: r.Rank, Radius: r.Radius, Found: r.Found, Covered: r.Covered,
		Matches: r.Matches, ByMeaning: r.ByMeaning, Candidates: r.Candidates, Outliers: r.Outliers, Seconds: r.Seconds,
		Fields: []field{}, Leaders: []memberRow{}, Related: orEmpty(r.Related), Suggestions: []string{},
	}
	for _, c := range r.Fields {
		f.Fields = append(f.Fields, field{cmp.Or(c.Name, strings.Join(list.First(c.Keywords, wordsInLabel), ", ")), c.Size, c.Influence})
	}
	for _, m := range r.Leaders {
		f.Leaders = append(f.Leaders, a.rowOf(memberOf(m), nil))
	}
	for _, s := range r.Suggestions {
		f.Suggestions = append(f.Suggestions, s.Nearest...)
	}
	return f
}

// memberOf drops the id and name, which make a result too large to cache.
func memberOf(m search.Member) member {
	return member{m.Node, float32(m.Influence), m.Papers, m.Matched, m.ByMeaning}
}

func (a *atlas) entryOf(f search.Community, fromTree bool) *entry {
	e := &entry{card: card{ID: f.ID, Name: f.Name, Influence: f.Influence, Density: f.Density, Matches: f.Matched, Keywords: f.Keywords}}
	if a.subject.Communities == nil { // or else the map is not the model's
		if fromTree {
			e.Name = cmp.Or(a.subject.Names[f.ID], f.Name)
		}
		if w := f.Within; w != nil && w.Share > 0.5 {
			e.Within = &place{w.ID, cmp.Or(a.subject.Names[w.ID], w.Name)}
		}
	}
	e.members = make([]member, len(f.Members))
	for i, m := range f.Members {
		e.members[i] = memberOf(m)
	}
	e.finish(a.Data, nil)
	return e
}
