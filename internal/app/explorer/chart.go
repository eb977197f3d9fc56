package explorer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kith/kith"
	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/list"
)

// chart is the map of all communities: a tree, or one level in which they may overlap.
type chart struct {
	listing
	tree    *community.Tree // nil for the second kind
	cover   *cover.Cover    // level 1
	seeds   *cover.Cover    // may be nil
	entries []*entry        // beside the tree's communities, or else the cover's; nil for an empty one
}

type mapFacts struct {
	Overlapping int `json:"overlapping"`
	Unassigned  int `json:"unassigned"`
}

// share is a node's membership of one of the communities at the top of the map.
type share struct {
	Rank     int     `json:"rank"`
	Strength float32 `json:"strength"`
	ID       string  `json:"id,omitempty"`
	Label    string  `json:"label,omitempty"`
}

// sharesOf lists v's memberships, strongest first and without names. A nil chart has none.
func (c *chart) sharesOf(v int32) []share {
	shares := []share{}
	if c != nil {
		for i, k := range c.cover.Of(v) {
			shares = append(shares, share{Rank: c.entries[k].Rank, Strength: c.cover.Strength(c.cover.Offsets[v] + int64(i))})
		}
	}
	return shares
}

func (c *chart) named(s share) share {
	s.ID, s.Label = c.top[s.Rank-1].ID, c.top[s.Rank-1].Label
	return s
}

// strength is that of v's membership of e.
func (c *chart) strength(v int32, e *entry) float32 {
	i := slices.IndexFunc(c.cover.Of(v), func(k int32) bool { return c.entries[k].Rank == e.colour })
	return c.cover.Strength(c.cover.Offsets[v] + int64(i))
}

// step is one community of a node's branch of the tree.
type step struct {
	place
	Confidence float32 `json:"confidence,omitempty"`
}

// pathOf lists v's communities from the top of the tree down.
func (c *chart) pathOf(v int32) []step {
	path := []step{}
	if c == nil || c.tree == nil {
		return path
	}
	for at := c.tree.Deepest[v]; at != cover.None; at = c.tree.Communities[at].Parent {
		e := c.entries[at]
		s := step{place: place{e.ID, e.Label}}
		if confidence := c.tree.Confidence[e.Level-1]; confidence != nil && (e.Level > 1 || !c.seeds.Has(v)) {
			s.Confidence = confidence[v]
		}
		path = append(path, s)
	}
	slices.Reverse(path)
	return path
}

// newChart maps the given communities, else the model's, else those that a fit would find.
func (a *atlas) newChart(ctx context.Context) (c *chart, err error) {
	c = &chart{tree: a.Tree, seeds: a.Seeds}
	c.Levels, c.Notes, c.Map = 1, []string{}, &mapFacts{}
	switch {
	case a.subject.Communities != nil:
		c.tree, c.cover, c.seeds = nil, a.subject.Communities, a.subject.Seeds
	case c.tree != nil:
	case a.Data.Graph.Links() == 0:
		c.cover, c.Notes = cover.New(a.Data.Nodes(), nil, nil), []string{"There are no links to find communities from."}
	default:
		o := kith.FitOptions{Seed: a.options.Seed, Resources: kith.Resources{Threads: a.options.Threads}}
		if c.tree, err = kith.FindCommunities(ctx, a.Data, o); err != nil {
			return nil, err
		}
	}
	if c.tree != nil {
		err = a.chartTree(ctx, c)
	} else {
		err = a.chartCover(ctx, c)
	}
	if err != nil {
		return nil, err
	}
	for v := range int32(c.cover.Nodes()) {
		c.Map.Unassigned += list.OneIf(len(c.cover.Of(v)) == 0)
		c.Map.Overlapping += list.OneIf(len(c.cover.Of(v)) > 1)
	}
	a.count(&c.listing, nil)
	return c, nil
}

// chartTree lists a tree's communities in the order of their ids.
func (a *atlas) chartTree(ctx context.Context, c *chart) error {
	if c.tree.Chance {
		c.Notes = append(c.Notes, "This graph has no communities beyond chance: its links divide no better than random ones would.")
	}
	c.entries = make([]*entry, len(c.tree.Communities))
	for level := 1; level <= c.tree.Levels(); level++ {
		set := c.tree.Level(level)
		if level == 1 {
			c.cover = set.Cover
		}
		for i, e := range a.gather(set.Cover) {
			own := set.Communities[i]
			if own.Level < level || len(e.members) == 0 {
				continue
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			e.ID, e.Keywords, e.Stability = own.ID, slices.Clone(own.Keywords), own.Stability
			if own.Name != own.ID {
				e.Name = strings.Clone(own.Name)
			}
			a.describe(e, own.Leaders)
			var parent *entry
			if own.Parent != cover.None {
				parent = c.entries[own.Parent]
			}
			c.add(parent, e)
			c.entries[set.Places[i]] = e
		}
	}
	return nil
}

// chartCover lists a file's communities by influence, each with the file's name or number as its id.
func (a *atlas) chartCover(ctx context.Context, c *chart) error {
	c.entries = a.gather(c.cover)
	for _, i := range list.SortDown(list.Indices[int](len(c.entries)), func(i int) float64 { return c.entries[i].Influence }) {
		e := c.entries[i]
		if len(e.members) == 0 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if e.ID = strings.Clone(c.cover.Names[i]); isWord(e.ID) {
			e.Name = e.ID
		}
		a.describe(e, nil)
		c.add(nil, e)
	}
	return nil
}

// describe finishes one of the map's entries.
func (a *atlas) describe(e *entry, leaders []int32) {
	slices.SortFunc(e.members, byInfluence)
	if len(e.Keywords) == 0 && len(leaders) == 0 {
		e.Keywords = a.Engine.Keywords(nodesOf(e.members), keywordsShown)
	}
	e.Name = cmp.Or(a.subject.Names[e.ID], e.Name)
	e.finish(a.Data, leaders)
}

func isWord(name string) bool { return strings.Trim(name, "-.0123456789") != "" }
