package search

import (
	"slices"
	"strings"
	"sync"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/list"
	"github.com/kith/kith/internal/parallel"
)

const (
	keywordsShown = 8
	teamsShown    = 5
	leastDivided  = 40     // members that make a community worth dividing into teams
	mostDivided   = 20_000 // of a larger one, only the most influential members are divided
)

// describeWithTeams describes g, and the leading teams inside it if it is large.
func (s *searcher) describeWithTeams(pool *candidates, g group) (Community, error) {
	var labels []int32
	var err error
	var dividing sync.WaitGroup
	members := s.dividedMembers(pool, g)
	if members != nil {
		links := pool.graph.InducedWith(members, s.scratch.places)
		divide := func() { labels, err = s.teamLabels(links) }
		if parallel.Workers(s.options.Threads) > 1 {
			dividing.Go(divide)
		} else {
			divide()
		}
	}
	c, shares := s.describe(pool, g, s.members(pool, g.members), scores{})
	if dividing.Wait(); members == nil {
		return c, s.ctx.Err()
	}
	if err != nil {
		return c, err
	}
	rank := s.options.Rank
	if rank == KICQ {
		rank = Sum
	}
	teams, found := rankGroups(labels, list.Pick(pool.influence, members), rank, teamsShown)
	if found < 2 {
		return c, nil
	}
	for i, team := range teams {
		team.members = list.Pick(members, team.members)
		described, _ := s.describe(pool, team, s.among(c.Members, pool, team.members), shares)
		described.Rank, described.Core = i+1, 0
		c.Groups = append(c.Groups, described)
	}
	return c, nil
}

// dividedMembers are those of g to find teams among, or nil if it is left whole.
func (s *searcher) dividedMembers(pool *candidates, g group) []int32 {
	switch size := len(g.members); {
	case s.options.Method == Groups || size < leastDivided:
		return nil
	case size > mostDivided:
		members := list.Pick(g.members, greatest(size, mostDivided, func(a, b int32) int { return pool.compare(g.members[a], g.members[b]) }))
		slices.Sort(members)
		s.notef("Groups inside a community are drawn from its %d most influential members.", mostDivided)
		return members
	}
	return g.members
}

// describe also returns the shares of the community's keywords. Those of an
// enclosing community make the keywords tell how this one differs from it.
func (s *searcher) describe(pool *candidates, g group, members []Member, enclosing scores) (c Community, shares scores) {
	c = Community{Influence: g.influence, Size: len(g.members), Members: members}
	nodes := make([]int32, c.Size)
	for i, m := range c.Members {
		nodes[i] = m.Node
		if m.Matched {
			c.Matched++
		}
	}
	shares = s.keywordShares(s.scratch, nodes)
	c.Keywords = s.distinctive(shares, enclosing, keywordsShown)
	c.Label = majority(s.Communities, nodes)

	links, leastDegree := linksWithin(pool.graph, g.members, s.scratch.places)
	if c.Links = links; c.Size > 1 {
		c.Density = 2 * float64(links) / float64(c.Size) / float64(c.Size-1)
	}
	if s.options.Method == Core {
		c.Core = leastDegree
	}
	return c, shares
}

// compare orders candidates by influence. Of equals the earlier is the greater.
func (c *candidates) compare(a, b int32) int {
	switch x, y := c.influence[a], c.influence[b]; {
	case x < y:
		return -1
	case x > y:
		return 1
	}
	return int(b - a)
}

// members describes candidates, most influential first.
func (s *searcher) members(pool *candidates, positions []int32) []Member {
	positions = slices.Clone(positions)
	slices.SortFunc(positions, func(a, b int32) int { return pool.compare(b, a) })
	members := make([]Member, len(positions))
	for i, at := range positions {
		v := pool.node(at)
		members[i] = Member{
			ID: s.Data.IDs.At(int(v)), Name: s.Data.Name(v), Node: v,
			Influence: pool.influence[at], Relevance: pool.relevanceOf(at), Matched: pool.matches(at),
		}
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

// majority names the community that is the strongest of over half the nodes, if any.
func majority(c *cover.Cover, nodes []int32) string {
	votes := make([]int32, 0, len(nodes))
	for _, v := range nodes {
		if c.Has(v) {
			votes = append(votes, c.Of(v)[0])
		}
	}
	slices.Sort(votes)
	for first, half := 0, len(nodes)/2; first+half < len(votes); first++ {
		if votes[first] == votes[first+half] {
			return strings.Clone(c.Names[votes[first]])
		}
	}
	return ""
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

// explain says where the node searched around ended up, or why nothing was
// found and what to loosen.
func (s *searcher) explain(pool *candidates) {
	r, o := s.result, s.options
	switch {
	case len(r.Communities) > 0 && o.Around != "":
		s.noteOrigin()
	case len(r.Communities) > 0:
	case s.Data.Nodes() == 0:
		s.notef("The graph has no nodes.")
	case r.Candidates == 0 && s.Index.Terms.Len() == 0:
		s.notef("The nodes have no words to search; give no query, or search around a node.")
	case r.Candidates == 0 && len(r.Suggestions) > 0:
	case r.Candidates == 0:
		s.notef("No node fits the whole query; drop a part of it, or use OR.")
	case o.Method == Core:
		coreness, _ := pool.graph.Coreness()
		s.noteTooSparse(int(slices.Max(coreness)))
	case o.Method == Density && o.Radius > 0 && r.Candidates >= o.K:
		s.notef("No candidate has %d points within the radius %g; raise it, lower k, or leave the radius to be chosen.", o.K, o.Radius)
	case r.Candidates < o.K:
		s.notef("A community needs k = %d members, and the candidates number %d (%s); lower k or widen the query.", o.K, r.Candidates, s.someOf(pool))
	case o.Method == Groups:
		s.notef("The links among the %d candidates form no group of %d; lower k, or use the method density, which needs no links.", r.Candidates, o.K)
	default:
		s.notef("All %d candidates are outliers; raise the radius or lower k.", r.Candidates)
	}
}

func (s *searcher) noteTooSparse(deepestCore int) {
	if deepestCore == 0 {
		s.notef("No two of the %d candidates are linked; widen the query, or use the method density, which needs no links.", s.result.Candidates)
		return
	}
	s.notef("The %d candidates have no %d-core; the largest k that finds one is %d.", s.result.Candidates, s.options.K, deepestCore)
}

func (s *searcher) noteOrigin() {
	for _, c := range s.result.Communities {
		if slices.ContainsFunc(c.Members, func(m Member) bool { return m.Node == s.origin }) {
			s.notef("%s is in community %d.", s.options.Around, c.Rank)
			return
		}
	}
	s.notef("%s itself is in none of these communities.", s.options.Around)
}

// someOf names the first few candidates.
func (s *searcher) someOf(pool *candidates) string {
	const most = 5
	var ids []string
	for i := range int32(pool.size()) {
		if pool.relevanceOf(i) == 0 {
			continue
		}
		if len(ids) == most {
			return strings.Join(ids, ", ") + ", …"
		}
		ids = append(ids, s.Data.IDs.At(int(pool.node(i))))
	}
	return strings.Join(ids, ", ")
}
