package community

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/phrase"
)

// Describer gives communities of one dataset their names, keywords and leaders.
// It is safe for concurrent use.
type Describer struct {
	data     *dataset.Dataset
	phrases  func() *phrase.Table
	papersOf func() (offsets []int64, papers []int32)
	style    func() nameStyle
	counters *sync.Pool
	topic    []int32 // if not nil, the only papers to go by
}

// NewDescriber describes data's communities. With nil phrases it finds them when they are first needed.
func NewDescriber(data *dataset.Dataset, phrases *phrase.Table) *Describer {
	return &Describer{
		data: data, counters: &sync.Pool{},
		phrases: sync.OnceValue(func() *phrase.Table {
			if phrases == nil {
				phrases, _ = phrase.Find(context.Background(), data, 0) // if its file fails, leaders make the names
			}
			return phrases
		}),
		papersOf: sync.OnceValues(func() ([]int64, []int32) { return data.Papers.ByNode(data.Nodes()) }),
		style:    sync.OnceValue(func() nameStyle { return styleOf(data) }),
	}
}

// OnPapers is a Describer that goes by some of the dataset's papers alone, such
// as those on a topic. They must be in ascending order.
func (d *Describer) OnPapers(papers []int32) *Describer {
	narrowed := *d
	narrowed.topic = papers
	return &narrowed
}

// Part is a community to describe.
type Part struct {
	Members []int32
	Leaders []int32 // the foremost first; they make the name if no phrase does
}

// Description is what a part is about.
type Description struct {
	Name     string
	Keywords []string // the most telling first
}

const keywordsShown = 8

// Keywords gives up to n phrases that set some nodes apart from the rest of the graph.
func (d *Describer) Keywords(nodes []int32, n int) []string {
	return d.keywords(d.profiles([]Part{{Members: nodes}}, nil)[0], n)
}

// Siblings describes parts so that they differ from each other, and from the
// nodes that enclose them. Those are nil for the whole graph.
func (d *Describer) Siblings(parts []Part, enclosing []int32) []Description {
	return d.word(parts, d.profiles(parts, enclosing), map[string]bool{})
}

// Describe sets the leaders and keywords of all t's communities, and the names
// of those from a level down. No two that it names are named alike.
func (d *Describer) Describe(ctx context.Context, t *Tree, firstNamed, threads int) error {
	setLeaders(t, d.data, threads)
	members, taken := t.Members(), map[string]bool{}
	type family struct {
		places    []int32
		parts     []Part
		enclosing []int32
		profiles  []profile
	}
	var families []family
	for place, c := range t.Communities {
		if place == 0 || c.Parent != t.Communities[place-1].Parent {
			if families = append(families, family{}); c.Parent != cover.None {
				families[len(families)-1].enclosing = members[c.Parent]
			}
		}
		f := &families[len(families)-1]
		f.places, f.parts = append(f.places, int32(place)), append(f.parts, Part{members[place], c.Leaders})
		if c.Level < firstNamed {
			taken[strings.ToLower(c.Name)] = true
		}
	}
	const atOnce = 256 // families, whose profiles are kept until they are worded
	for some := range slices.Chunk(families, atOnce) {
		err := parallel.Try(ctx, threads, len(some), 1, func(_, i, _ int) error {
			some[i].profiles = d.profiles(some[i].parts, some[i].enclosing)
			return nil
		})
		if err != nil {
			return err
		}
		for i, f := range some {
			names := taken
			named := t.Communities[f.places[0]].Level >= firstNamed
			if !named {
				names = map[string]bool{}
			}
			for j, description := range d.word(f.parts, f.profiles, names) {
				c := &t.Communities[f.places[j]]
				if c.Keywords = description.Keywords; named {
					c.Name = description.Name
				}
			}
			some[i].profiles = nil
		}
	}
	return nil
}
