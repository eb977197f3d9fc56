package search

import (
	"strconv"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/list"
)

// formed is what a method makes of the candidates.
type formed struct {
	top    []group // the best communities, in order
	fields []group // all of Density's fields in order, if communities are ranked inside them
	opened *group  // what top are the parts of, under Options.Open
}

// form makes and ranks the communities.
func (s *searcher) form(pool *candidates) (f formed, err error) {
	o := s.options
	top := max(o.Top, firstRank(o.Open))
	switch {
	case s.result.FromTree:
		if o.Open != "" {
			top = len(s.Tree.Communities) // its ids are not ranks
		}
		f.top, s.result.Found = s.treeGroups(pool, group{}, top)
		s.countOutliers(pool, func(v int32) bool { return s.Tree.Deepest[v] == cover.None })
	case o.Rank == KICQ:
		f.top = numbered(s.kicqCores(pool, top))
	case o.Method == Core && o.Rank == Min:
		f.top, err = s.nonContainedCores(pool, top)
		numbered(f.top)
	default:
		f, err = s.rankLabelled(pool, top)
	}
	if err != nil || o.Open == "" || len(f.top) == 0 {
		return f, err
	}
	f.opened = new(group)
	*f.opened, f.top, err = s.open(pool, f.top)
	return f, err
}

// rankLabelled is form for the methods that put each candidate in one community at most.
func (s *searcher) rankLabelled(pool *candidates, top int) (f formed, err error) {
	o := s.options
	var labels []int32
	switch {
	case o.Method == Core:
		labels = coreLabels(pool.graph, o.K)
	case o.Method == Groups:
		labels, _, err = community.Divide(s.ctx, pool.graph, community.DivideOptions{Resolution: o.Resolution, Least: o.K, Seed: o.Seed, Threads: o.Threads})
	case o.Paper:
		labels, err = s.paperLabels(pool)
	default:
		labels, err = s.densityLabels(pool)
	}
	if err != nil {
		return f, err
	}
	if !o.isPublished() && !o.Fields && (o.Method == Density || o.Resolution == 0) {
		if o.Method == Density {
			f.fields, _ = rankGroups(labels, pool.influence, o.Rank, len(labels))
		}
		if err := s.divideDominant(pool, labels); err != nil {
			return f, err
		}
	}
	s.countOutliers(pool, func(i int32) bool { return labels[i] == cover.None })
	f.top, s.result.Found = rankGroups(labels, pool.influence, o.Rank, top)
	return f, nil
}

// numbered gives ranked groups their ranks as ids, and returns them.
func numbered(groups []group) []group {
	for i := range groups {
		groups[i].id = strconv.Itoa(i + 1)
	}
	return groups
}

// holds reports whether a part, of this group or of another, is of this one.
func (g group) holds(part group) bool {
	return list.Has(g.members, part.members[0])
}
