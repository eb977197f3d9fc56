package search

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
)

const (
	mostShare    = 0.6 // of the influence; a list headed by more is no ranking
	leastDivided = 40  // members; fewer can be read as they are
	groupsShown  = 5
	mostDivided  = 20_000 // of a larger community, only the most influential members are put in groups

	// leastKept is the share of a community's influence that its parts must hold.
	// With less, its links are too few to say how it divides.
	leastKept = 0.25
)

// divideDominant replaces the community that holds too much of the influence by
// its parts, again and again. Members in none of its parts become outliers.
func (s *searcher) divideDominant(pool *candidates, labels []int32) error {
	for {
		top, _ := rankGroups(labels, pool.influence, Sum, 1)
		if len(top) == 0 || top[0].influence <= mostShare || len(top[0].members) < leastDivided {
			return nil
		}
		members := top[0].members
		parts, err := s.divide(pool, members, pool.graph.InducedWith(members, s.scratch.places))
		if parts == nil {
			return err
		}
		first := slices.Max(labels) + 1
		for i, part := range parts {
			if labels[members[i]] = part; part != cover.None {
				labels[members[i]] += first
			}
		}
	}
}

// divide gives the part of each of a community's members, or nil if it has no
// real division. Where their own links show none, Density asks the model's
// communities, which also know their attributes and their other links.
func (s *searcher) divide(pool *candidates, members []int32, links *graph.Graph) ([]int32, error) {
	o := s.options
	parts, count, err := community.Divide(s.ctx, links, community.DivideOptions{
		Resolution: o.Resolution, Least: o.K, Coarse: true, Sketch: true, Seed: o.Seed, Threads: o.Threads,
	})
	if err != nil {
		return nil, err
	}
	for level := 1; count < 2 || !pool.keepsEnough(members, parts); level++ {
		if s.Tree == nil || o.Method != Density || o.Paper || level > s.Tree.Levels() {
			return nil, nil
		}
		for i, at := range members {
			parts[i] = s.Tree.Of(pool.node(at), level)
		}
		count = community.NumberBySize(parts, o.K)
	}
	return parts, nil
}

// keepsEnough reports whether the members that are in parts hold enough of their influence.
func (c *candidates) keepsEnough(members, parts []int32) bool {
	var kept, total float64
	for i, at := range members {
		total += c.influence[at]
		kept += c.influence[at] * float64(list.OneIf(parts[i] != cover.None))
	}
	return kept >= leastKept*total
}

// split gives the leading parts of each of some communities that has the least
// number of members.
func (s *searcher) split(pool *candidates, wholes []group, least, top int) ([][]group, error) {
	parts := make([][]group, len(wholes))
	if s.result.FromTree {
		for i, whole := range wholes {
			parts[i], _ = s.treeGroups(pool, whole, top)
		}
		return parts, nil
	}
	members, links := make([][]int32, len(wholes)), make([]*graph.Graph, len(wholes))
	total := 0
	for i, whole := range wholes {
		if len(whole.members) >= least {
			members[i] = s.dividedMembers(pool, whole)
			links[i] = pool.graph.InducedWith(members[i], s.scratch.places)
		}
		total += len(members[i])
	}
	return parts, parallel.Try(s.ctx, s.threadsFor(total), len(wholes), 1, func(_, i, _ int) error {
		if members[i] == nil {
			return nil
		}
		labels, err := s.divide(pool, members[i], links[i])
		if labels == nil {
			return err
		}
		parts[i], _ = rankGroups(labels, list.Pick(pool.influence, members[i]), s.options.Rank, top)
		for j := range parts[i] {
			part := &parts[i][j]
			part.id, part.members = wholes[i].id+"."+part.id, list.Pick(members[i], part.members)
		}
		return nil
	})
}

// threadsFor is how many threads should share work on so many members.
func (s *searcher) threadsFor(members int) int {
	const leastShared = 150 // with fewer, waking another thread takes longer than it saves
	if members < leastShared {
		return 1
	}
	return s.options.Threads
}

func (s *searcher) dividedMembers(pool *candidates, g group) []int32 {
	if len(g.members) <= mostDivided {
		return g.members
	}
	s.result.Limited = true
	s.notef("Groups inside a community are drawn from its %d most influential members.", mostDivided)
	return sorted(pool.byInfluence(g.members)[:mostDivided])
}

// open follows Options.Open down from the ranked communities, and gives the one
// that it names with its leading parts.
func (s *searcher) open(pool *candidates, ranked []group) (opened group, parts []group, err error) {
	path := s.options.Open
	for parts = ranked; opened.id != path; {
		at := slices.IndexFunc(parts, func(g group) bool { return strings.HasPrefix(path+".", g.id+".") })
		if at < 0 {
			return opened, nil, invalidf("this answer has no community %s to open", path)
		}
		opened = parts[at]
		all, err := s.split(pool, parts[at:at+1], 0, len(opened.members))
		if err != nil {
			return opened, nil, err
		}
		parts = all[0]
	}
	if s.result.Found = len(parts); len(parts) == 0 {
		s.notef("Community %s has no real division, so it is listed whole.", path)
		s.result.Found, parts = 1, []group{opened}
	}
	return opened, list.First(parts, s.options.Top), nil
}

// firstRank is the rank that a path of ranks starts with, or 0.
func firstRank(path string) int {
	first, _, _ := strings.Cut(path, ".")
	rank, _ := strconv.Atoi(first)
	return rank
}
