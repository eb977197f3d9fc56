package explorer

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/kith/kith"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/list"
)

// chart is the map of all communities.
type chart struct {
	listing
	cover *cover.Cover
	seeds *cover.Cover // may be nil
	ranks []int        // of each of the cover's communities; 0 for an empty one
}

// share is a node's membership of one of the map's communities.
type share struct {
	Rank     int     `json:"rank"`
	Strength float32 `json:"strength"`
	Label    string  `json:"label,omitempty"`
}

// sharesOf lists v's memberships, strongest first. A nil chart has none.
func (c *chart) sharesOf(v int32) []share {
	shares := []share{}
	if c != nil {
		for i, community := range c.cover.Of(v) {
			shares = append(shares, share{Rank: c.ranks[community], Strength: c.cover.Strength(c.cover.Offsets[v] + int64(i))})
		}
	}
	return shares
}

// strength is that of v's membership of the community of a rank.
func (c *chart) strength(v int32, rank int) float32 {
	i := slices.IndexFunc(c.cover.Of(v), func(community int32) bool { return c.ranks[community] == rank })
	return c.cover.Strength(c.cover.Offsets[v] + int64(i))
}

// newChart maps the given communities, else the model's, else those that the
// links suggest.
func (a *atlas) newChart(ctx context.Context) (*chart, error) {
	c := &chart{cover: a.subject.Communities, seeds: a.subject.Seeds}
	if c.cover == nil && a.Communities != nil {
		c.cover, c.seeds = a.Communities, a.Seeds
	}
	if c.cover == nil {
		found, err := kith.Overlap(ctx, a.Data, kith.OverlapOptions{Seed: a.options.Seed, Threads: a.options.Threads})
		if err != nil {
			return nil, err
		}
		c.cover, c.seeds = found.Cover, found.Seeds
		if found.Seeds != nil {
			c.notes = []string{"These communities were grown along the links from the known members."}
		}
	}

	communities := a.gather(c)
	order := list.SortDown(list.Indices[int](len(communities)), func(i int) float64 { return communities[i].Influence })
	c.ranks = make([]int, len(communities))

	for _, i := range order {
		community := communities[i]
		if len(community.members) == 0 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		slices.SortFunc(community.members, byInfluence)
		community.Rank, community.ID = len(c.communities)+1, strings.Clone(c.cover.Names[i])
		if isWord(community.ID) { // a mere number would be mistaken for the rank
			community.Name = community.ID
		}
		community.Keywords = a.Engine.Keywords(nodesOf(community.members), keywordsShown)
		community.finish(a.Data)
		c.ranks[i], c.communities = community.Rank, append(c.communities, community)
	}
	return c, nil
}

func isWord(name string) bool {
	_, err := strconv.Atoi(name)
	return err != nil
}

// gather collects the members, influence and density of each community of c's
// cover. A node's PageRank is divided among its communities by their strengths.
func (a *atlas) gather(c *chart) []community {
	communities := make([]community, len(c.cover.Names))
	linkEnds := make([]int, len(communities))
	lastMember := make([]int32, len(communities)) // 1 + the node, so that 0 is nobody
	c.mapFacts = &mapFacts{}
	for v := range int32(c.cover.Nodes()) {
		own, at := c.cover.Of(v), c.cover.Offsets[v]
		if len(own) == 0 {
			c.mapFacts.Unassigned++
			continue
		}
		shared := min(len(own)-1, 1)
		c.mapFacts.Overlapping += shared
		var total float64
		for i := range own {
			total += float64(c.cover.Strength(at + int64(i)))
		}
		for i, k := range own {
			influence := a.Index.PageRank[v]
			if total > 0 {
				influence *= float64(c.cover.Strength(at+int64(i))) / total
			}
			communities[k].members = append(communities[k].members, member{node: v, influence: float32(influence)})
			communities[k].Influence += influence
			communities[k].Shared += shared
			lastMember[k] = v + 1
		}
		for _, u := range a.Data.Graph.Neighbours(v) {
			for _, k := range c.cover.Of(u) {
				if lastMember[k] == v+1 {
					linkEnds[k]++
				}
			}
		}
	}
	for k, ends := range linkEnds {
		if size := float64(len(communities[k].members)); size > 1 {
			communities[k].Density = float64(ends) / size / (size - 1)
		}
	}
	return communities
}
