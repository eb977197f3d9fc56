package search

import (
	"math"
	"slices"
	"strings"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/tally"
)

const (
	keywordsShown = 8
	leadersShown  = 10
)

// describeAll puts what was formed into the result.
func (s *searcher) describeAll(pool *candidates, f formed) error {
	r, least := s.result, leastDivided
	if s.options.Method == Groups {
		least = math.MaxInt // they are teams already
	}
	groups, err := s.split(pool, f.top, least, groupsShown)
	if err != nil {
		return err
	}
	r.Communities, r.Covered = make([]Community, len(f.top)), s.covered(pool, f.top)
	if s.hasTopic {
		r.Leaders = s.members(pool, s.leading(pool))
	}

	// Each community is told from what encloses it, so that siblings differ.
	described := 0
	describeWithin := func(whole group) Community {
		enclosing := s.countKeywords(&s.scratch.enclosing, pool.nodesAt(whole.members))
		defer enclosing.Clear()
		for i, g := range f.top {
			if whole.holds(g) && s.ctx.Err() == nil {
				r.Communities[i] = s.describeWithGroups(pool, i+1, g, groups[i], enclosing.around(g, whole))
				described++
			}
		}
		return s.describe(pool, 0, whole, enclosing, keywordCounts{})
	}
	switch {
	case f.opened != nil:
		r.Opened = new(describeWithin(*f.opened))
	case f.fields != nil:
		for i := 0; i < len(f.fields) && (i < s.options.Top || described < len(f.top)); i++ {
			field := describeWithin(f.fields[i])
			field.Rank, field.ID = i+1, ""
			r.Fields = append(r.Fields, field)
			for j, g := range f.top {
				r.Communities[j].Field += field.Rank * list.OneIf(f.fields[i].holds(g))
			}
		}
	default:
		for i := 0; i < len(f.top) && s.ctx.Err() == nil; i++ {
			r.Communities[i] = s.describeWithGroups(pool, i+1, f.top[i], groups[i], keywordCounts{})
		}
	}
	return s.ctx.Err()
}

// around is c, the keywords of whole, if part is less than all of it.
func (c keywordCounts) around(part, whole group) keywordCounts {
	if len(part.members) == len(whole.members) {
		return keywordCounts{}
	}
	return c
}

// describeWithGroups gives a listed community with its members and groups.
func (s *searcher) describeWithGroups(pool *candidates, rank int, g group, groups []group, enclosing keywordCounts) Community {
	counts := s.countKeywords(&s.scratch.keywords, pool.nodesAt(g.members))
	defer counts.Clear()
	c := s.describe(pool, rank, g, counts, enclosing)
	c.Members = s.members(pool, g.members)
	for i, team := range groups {
		own := s.countKeywords(&s.scratch.support, pool.nodesAt(team.members))
		part := s.describe(pool, i+1, team, own, counts)
		part.Core, part.Members = 0, s.among(c.Members, pool, team.members)
		c.Groups = append(c.Groups, part)
		own.Clear()
	}
	return c
}

// describe gives all of a community but its members and groups.
func (s *searcher) describe(pool *candidates, rank int, g group, counts, enclosing keywordCounts) Community {
	c := Community{Rank: rank, ID: g.id, Influence: g.influence, Size: len(g.members)}
	c.Within, c.Label = s.locate(pool.nodesAt(g.members))
	if s.result.FromTree {
		own := s.Tree.Communities[s.Tree.Find(g.id)]
		c.Name, c.Keywords, c.Within = own.Name, slices.Clone(own.Keywords), nil
	}
	if len(c.Keywords) == 0 {
		c.Keywords = s.distinctive(s.scratch, counts, enclosing, keywordsShown)
	}
	for _, at := range g.members {
		c.Matched += list.OneIf(pool.matches(at))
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

// covered is the influence of the groups' members, of whom KICQ's may be in several.
func (s *searcher) covered(pool *candidates, groups []group) (total float64) {
	seen := &s.scratch.nodes
	defer seen.Clear()
	for _, g := range groups {
		seen.AddEach(g.members, 1)
	}
	for _, at := range seen.Seen() {
		total += pool.influence[at]
	}
	return min(total, 1)
}

// leading lists the most influential candidates, in ascending order.
func (s *searcher) leading(pool *candidates) []int32 {
	top := make([]tally.Share, leadersShown)
	for at, influence := range pool.influence {
		tally.Offer(top, tally.Share{Label: int32(at), Amount: float32(influence)})
	}
	var positions []int32
	for _, leader := range slices.DeleteFunc(top, tally.Share.IsEmpty) {
		positions = append(positions, leader.Label)
	}
	return sorted(positions)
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
