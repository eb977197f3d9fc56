package search

import (
	"math"
	"slices"
	"strings"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/tally"
)

const leadersShown = 10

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
		r.Leaders = s.members(pool, pool.leading(list.Indices[int32](pool.size())))
	}

	for i, g := range f.top {
		if err := s.ctx.Err(); err != nil {
			return err
		}
		c := s.describe(pool, i+1, g)
		c.Members = s.members(pool, g.members)
		for j, team := range groups[i] {
			part := s.describe(pool, j+1, team)
			part.Core, part.Members = 0, s.among(c.Members, pool, team.members)
			c.Groups = append(c.Groups, part)
		}
		r.Communities[i] = c
	}
	if f.opened != nil {
		r.Opened = new(s.describe(pool, 0, *f.opened))
	}
	s.describeFields(pool, f)
	s.nameAll(pool, f, groups)
	return nil
}

// describeFields lists the leading fields, and as many more as hold a listed community.
func (s *searcher) describeFields(pool *candidates, f formed) {
	r, listed := s.result, min(s.options.Top, len(f.fields))
	for i, g := range f.top {
		r.Communities[i].Field = 1 + slices.IndexFunc(f.fields, func(field group) bool { return field.holds(g) })
		listed = max(listed, r.Communities[i].Field)
	}
	for i, field := range f.fields[:listed] {
		r.Fields = append(r.Fields, s.describe(pool, i+1, field))
		r.Fields[i].ID = ""
	}
}

// describe gives all of a community but its members, groups, name and keywords.
func (s *searcher) describe(pool *candidates, rank int, g group) Community {
	c := Community{Rank: rank, ID: g.id, Influence: g.influence, Size: len(g.members)}
	if c.Within, c.Label = s.locate(pool.nodesAt(g.members)); s.result.FromTree {
		c.Within = nil
	}
	for _, at := range g.members {
		c.Matched += list.OneIf(pool.matches(at))
		c.ByMeaning += list.OneIf(pool.cameByMeaning(at))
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

// leading lists the most influential of some candidates, in order.
func (c *candidates) leading(positions []int32) (leaders []int32) {
	top := make([]tally.Share, leadersShown)
	for _, at := range positions {
		tally.Offer(top, tally.Share{Label: at, Amount: max(float32(c.influence[at]), math.SmallestNonzeroFloat32)})
	}
	for _, leader := range slices.DeleteFunc(top, tally.Share.IsEmpty) {
		leaders = append(leaders, leader.Label)
	}
	return leaders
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
			Influence: pool.influence[at], Relevance: pool.relevanceOf(at), Matched: pool.matches(at), ByMeaning: pool.cameByMeaning(at),
		}
		if n, ok := s.meant.nearest[v]; ok {
			members[i].Evidence = s.records.caption(n.record)
		}
		if length += len(members[i].ID); pool.findings != nil {
			s.addEvidence(&members[i], pool.findings[at])
		}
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
