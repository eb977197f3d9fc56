package explorer

import (
	"cmp"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/search"
)

// listing is a ranked list of communities: a search's result, or the map.
// It holds nothing of the model's memory, and does not change once made.
type listing struct {
	communities []community
	notes       []string
	search      *searchFacts // one of these two is set
	mapFacts    *mapFacts
}

type searchFacts struct {
	Query       string        `json:"query"`
	Method      search.Method `json:"method"`
	Radius      float64       `json:"radius,omitempty"`
	Matches     int           `json:"matches"`
	Candidates  int           `json:"candidates"`
	Outliers    int           `json:"outliers"`
	Seconds     float64       `json:"seconds"`
	Suggestions []string      `json:"suggestions"`
}

type mapFacts struct {
	Overlapping int `json:"overlapping"`
	Unassigned  int `json:"unassigned"`
}

type community struct {
	card
	members []member // most influential first
}

type member struct {
	node      int32
	influence float32
	match     bool
}

// card sums a community up.
type card struct {
	Rank      int        `json:"rank"`
	ID        string     `json:"id,omitempty"` // on the map, what files call it
	Name      string     `json:"name,omitempty"`
	Label     string     `json:"label"`
	Size      int        `json:"size"`
	Influence float64    `json:"influence"`
	Density   float64    `json:"density"`
	Matches   int        `json:"matches"`
	Shared    int        `json:"shared"`
	Keywords  []string   `json:"keywords"`
	Leaders   []nodeName `json:"leaders"`
}

type nodeName struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
}

func nameOf(data *dataset.Dataset, v int32) nodeName {
	n := nodeName{data.IDs.At(int(v)), data.Name(v)}
	if n.Name == n.ID {
		n.Name = ""
	}
	return n
}

const (
	keywordsShown = 8
	leadersShown  = 5
	wordsInLabel  = 3
)

// finish fills in what follows from a community's members, name and keywords.
func (c *community) finish(data *dataset.Dataset) {
	c.Size, c.Keywords = len(c.members), orEmpty(c.Keywords)
	var leaders []string
	for _, m := range list.First(c.members, leadersShown) {
		leader := nameOf(data, m.node)
		c.Leaders, leaders = append(c.Leaders, leader), append(leaders, cmp.Or(leader.Name, leader.ID))
	}
	c.Label = cmp.Or(c.Name, strings.Join(list.First(c.Keywords, wordsInLabel), ", "), strings.Join(list.First(leaders, wordsInLabel), ", "))
}

func listResult(data *dataset.Dataset, result *search.Result) *listing {
	facts := &searchFacts{
		Query: result.Query, Method: result.Method, Radius: result.Radius, Seconds: result.Seconds,
		Matches: result.Matches, Candidates: result.Candidates, Outliers: result.Outliers, Suggestions: []string{},
	}
	for _, s := range result.Suggestions {
		facts.Suggestions = append(facts.Suggestions, s.Nearest...)
	}
	return &listing{communities: compact(data, result.Communities), notes: result.Notes, search: facts}
}

// compact drops the members' ids and names, which make a result too large to cache.
func compact(data *dataset.Dataset, found []search.Community) []community {
	communities := make([]community, len(found))
	for i, f := range found {
		c := &communities[i]
		c.card = card{Rank: f.Rank, Influence: f.Influence, Density: f.Density, Matches: f.Matched, Keywords: f.Keywords}
		c.members = make([]member, len(f.Members))
		for j, m := range f.Members {
			c.members[j] = member{m.Node, float32(m.Influence), m.Matched}
		}
		c.finish(data)
	}
	return communities
}

func nodesOf(members []member) []int32 {
	nodes := make([]int32, len(members))
	for i, m := range members {
		nodes[i] = m.node
	}
	return nodes
}

func byInfluence(a, b member) int {
	return cmp.Or(cmp.Compare(b.influence, a.influence), cmp.Compare(a.node, b.node))
}

// orEmpty makes JSON show a nil list as [].
func orEmpty[T any](s []T) []T {
	if s == nil {
		return []T{}
	}
	return s
}
