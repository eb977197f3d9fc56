package search

import (
	"strings"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
)

const keywordsShown = 8

// communities describes the top groups, each with the leading teams inside it.
func (s *searcher) communities(pool *candidates, top []group) ([]Community, error) {
	teams, err := s.teamsInside(pool, top)
	if err != nil {
		return nil, err
	}
	communities := make([]Community, len(top))
	for i, g := range top {
		if err := s.ctx.Err(); err != nil {
			return nil, err
		}
		c := s.describe(pool, g, s.members(pool, g.members))
		whole := s.countKeywords(&s.scratch.enclosing, pool.nodesAt(g.members))
		c.Rank, c.Keywords = i+1, s.distinctive(s.scratch, whole, keywordCounts{}, keywordsShown)
		for j, team := range teams[i] {
			part := s.describe(pool, team, s.among(c.Members, pool, team.members))
			counts := s.countKeywords(&s.scratch.keywords, pool.nodesAt(team.members))
			part.Rank, part.Core, part.Keywords = j+1, 0, s.distinctive(s.scratch, counts, whole, keywordsShown)
			c.Groups = append(c.Groups, part)
			counts.Clear()
		}
		whole.Clear()
		communities[i] = c
	}
	return communities, nil
}

// describe gives all of a community but its rank, keywords and groups.
func (s *searcher) describe(pool *candidates, g group, members []Member) Community {
	c := Community{Influence: g.influence, Size: len(members), Members: members, Label: majority(s.Communities, members)}
	for _, m := range members {
		c.Matched += list.OneIf(m.Matched)
	}
	links, leastDegree := linksWithin(pool.graph, g.members, s.scratch.places)
	if c.Links = links; c.Size > 1 {
		c.Density = 2 * float64(links) / float64(c.Size) / float64(c.Size-1)
	}
	if s.options.Method == Core {
		c.Core = leastDegree
	}
	return c
}

// members describes candidates, most influential first.
func (s *searcher) members(pool *candidates, positions []int32) []Member {
	positions = pool.byInfluence(positions)
	members := make([]Member, len(positions))
	length := 0
	for i, at := range positions {
		v := pool.node(at)
		members[i] = Member{
			ID: s.Data.IDs.View(int(v)), Name: s.Data.Name(v), Node: v,
			Influence: pool.influence[at], Relevance: pool.relevanceOf(at), Matched: pool.matches(at),
		}
		length += len(members[i].ID)
	}
	// The ids must outlive a mapped model, and one copy of all is quickest.
	var ids strings.Builder
	ids.Grow(length)
	for i := range members {
		start := ids.Len()
		ids.WriteString(members[i].ID)
		members[i].ID = ids.String()[start:]
	}
	return members
}

// among picks, in their order, the members that are the given candidates.
func (s *searcher) among(members []Member, pool *candidates, positions []int32) []Member {
	picked, marks := make([]Member, 0, len(positions)), s.scratch.places
	for _, at := range positions {
		marks[pool.node(at)] = 1
	}
	for _, m := range members {
		if marks[m.Node] != 0 {
			picked, marks[m.Node] = append(picked, m), 0
		}
	}
	return picked
}

func linksWithin(g *graph.Graph, members []int32, marks []int32) (links, leastDegree int) {
	for _, v := range members {
		marks[v] = 1
	}
	leastDegree = len(members)
	for _, v := range members {
		degree := 0
		for _, u := range g.Neighbours(v) {
			degree += int(marks[u])
		}
		links, leastDegree = links+degree, min(leastDegree, degree)
	}
	for _, v := range members {
		marks[v] = 0
	}
	return links / 2, leastDegree
}

// majority names the community that is the strongest of over half the members,
// if any (Boyer and Moore's vote).
func majority(c *cover.Cover, members []Member) string {
	votes := make([]int32, 0, len(members))
	for _, m := range members {
		if c.Has(m.Node) {
			votes = append(votes, c.Of(m.Node)[0])
		}
	}
	leader, lead, total := int32(0), 0, 0
	for _, vote := range votes {
		if lead == 0 {
			leader = vote
		}
		lead += 2*list.OneIf(vote == leader) - 1
	}
	for _, vote := range votes {
		total += list.OneIf(vote == leader)
	}
	if 2*total <= len(members) {
		return ""
	}
	return strings.Clone(c.Names[leader])
}

func (s *searcher) countOutliers(pool *candidates, isOutlier func(i int32) bool) {
	var outliers []int32
	for i := range int32(pool.size()) {
		if isOutlier(i) && pool.relevanceOf(i) > 0 {
			outliers = append(outliers, i)
		}
	}
	if s.result.Outliers = len(outliers); s.options.ListOutliers {
		s.result.OutlierMembers = s.members(pool, outliers)
	}
}
