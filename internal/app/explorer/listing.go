package explorer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/trends"
)

// listing is the communities of a search or of the map, with their parts.
// It holds nothing of the model's memory, and does not change once made.
type listing struct {
	top []*entry
	facts
}

// facts is what an answer says of a whole listing.
type facts struct {
	Levels  int          `json:"levels"`
	Notes   []string     `json:"notes"`
	Periods []int        `json:"periods,omitempty"` // the years beside each card's Counts
	Unit    string       `json:"unit,omitempty"`    // what those count
	Map     *mapFacts    `json:"map,omitempty"`     // one of these two is set
	Search  *searchFacts `json:"search,omitempty"`
}

// entry is a community as the explorer shows it.
type entry struct {
	card
	members []member // most influential first
	parts   []*entry
	colour  int // the rank of the top of its branch
}

type member struct {
	node      int32
	influence float32
	papers    int32 // of its own that match
	match     bool
	byMeaning bool // words and links alone would not have found it
}

// card sums a community up.
type card struct {
	Rank      int              `json:"rank"` // among its siblings
	ID        string           `json:"id"`   // what the command line, or the file, calls it
	Level     int              `json:"level"`
	Parent    string           `json:"parent,omitempty"`
	Parts     int              `json:"parts"`
	Name      string           `json:"name,omitempty"`
	Label     string           `json:"label"`
	Size      int              `json:"size"`
	Influence float64          `json:"influence"`
	Density   float64          `json:"density"`
	Stability float32          `json:"stability,omitempty"`
	Matches   int              `json:"matches"`
	Shared    int              `json:"shared"`
	Keywords  []string         `json:"keywords"`
	Leaders   []nodeName       `json:"leaders"`
	Within    *place           `json:"within,omitempty"`
	Counts    []int            `json:"counts,omitempty"`
	Trend     trends.Direction `json:"trend,omitempty"`
}

// place names one of the map's communities.
type place struct {
	ID    string `json:"id"`
	Label string `json:"label"`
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

// finish fills in what follows from an entry's members, name and keywords.
// Its leaders are the given ones, or else its first members.
func (e *entry) finish(data *dataset.Dataset, leaders []int32) {
	if len(leaders) == 0 {
		leaders = nodesOf(list.First(e.members, leadersShown))
	}
	var names []string
	e.Size, e.Keywords, e.Leaders = len(e.members), orEmpty(e.Keywords), []nodeName{}
	for _, v := range list.First(leaders, leadersShown) {
		leader := nameOf(data, v)
		e.Leaders, names = append(e.Leaders, leader), append(names, cmp.Or(leader.Name, leader.ID))
	}
	e.Label = cmp.Or(e.Name, strings.Join(list.First(e.Keywords, wordsInLabel), ", "), strings.Join(list.First(names, wordsInLabel), ", "))
}

// add makes e the last part of parent or, if that is nil, the last at the top.
func (l *listing) add(parent, e *entry) {
	if parent == nil {
		l.top = append(l.top, e)
		e.Rank, e.Level, e.colour = len(l.top), 1, len(l.top)
	} else {
		parent.parts = append(parent.parts, e)
		parent.Parts++
		e.Rank, e.Level, e.colour, e.Parent = parent.Parts, parent.Level+1, parent.colour, parent.ID
	}
	l.Levels = max(l.Levels, e.Level)
}

// outline lists every entry, each followed by its parts.
func (l *listing) outline() []*entry {
	var all []*entry
	var visit func([]*entry)
	visit = func(entries []*entry) {
		for _, e := range entries {
			all = append(all, e)
			visit(e.parts)
		}
	}
	visit(l.top)
	return all
}

// level lists the entries of a level. A branch that ends above it is there as its deepest.
func (l *listing) level(level int) []*entry {
	return slices.DeleteFunc(l.outline(), func(e *entry) bool { return e.Level > level || e.Level < level && e.Parts > 0 })
}

func cardsOf(entries []*entry) []card {
	cards := make([]card, len(entries))
	for i, e := range entries {
		cards[i] = e.card
	}
	return cards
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
