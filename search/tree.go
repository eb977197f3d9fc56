package search

import (
	"slices"
	"strings"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/list"
)

// listsTree reports whether the answer is the model's own communities: nothing
// narrows the graph, and no option asks for others.
func (s *searcher) listsTree(query *expression) bool {
	o := s.options
	return s.Tree != nil && query == nil && o.Around == "" && o.Method == Density && !o.Paper && !o.Fields && o.Radius == 0
}

// standing is influence within the model's communities of level 1, so that they
// have the leaders that the model gives them. By PageRank, the oldest papers
// would lead a field, and libc6 whichever one it is in.
func (s *searcher) standing() []float64 {
	influence, meanWeight := make([]float64, s.Data.Nodes()), s.Data.Graph.MeanWeight()
	for v, score := range s.Tree.Standing(s.Data, 1, s.options.Threads) {
		influence[v] = 1 + float64(score)/meanWeight
	}
	return asShares(influence)
}

// treeGroups ranks the model's communities that divide one of them. Those of
// the zero group, which stands for every node, are level 1.
func (s *searcher) treeGroups(pool *candidates, whole group, top int) (parts []group, found int) {
	members, parent, level := whole.members, int32(cover.None), 1
	if whole.id == "" {
		members = pool.list()
	} else {
		parent = s.Tree.Find(whole.id)
		level += s.Tree.Communities[parent].Level
	}
	places := make([]int32, len(members))
	for i, v := range members {
		if places[i] = s.Tree.Of(v, level); places[i] == parent {
			places[i] = cover.None
		}
	}
	parts, found = rankGroups(places, list.Pick(pool.influence, members), s.options.Rank, top)
	for i := range parts {
		part := &parts[i]
		part.id, part.members = s.Tree.Communities[places[part.members[0]]].ID, list.Pick(members, part.members)
	}
	return parts, found
}

// locate says where some nodes lie among the model's communities, and names the
// one of level 1 if it holds over half of them.
func (s *searcher) locate(nodes []int32) (within *Place, label string) {
	if s.Tree == nil {
		return nil, ""
	}
	all := s.Tree.Communities
	counts := s.scratch.communities.Reserve(len(all))
	defer counts.Clear()
	for _, place := range list.Pick(s.Tree.Deepest, nodes) {
		if place != cover.None {
			counts.Add(place, 1)
		}
	}
	deepest := counts.Seen()
	for i, count := range list.Pick(counts.Sums, deepest) {
		for place := all[deepest[i]].Parent; place != cover.None; place = all[place].Parent {
			counts.Add(place, count)
		}
	}
	share := func(place int32) float64 { return float64(counts.Sums[place]) / float64(len(nodes)) }
	best := int32(cover.None)
	possible := slices.DeleteFunc(slices.Clone(counts.Seen()), func(place int32) bool { return share(place) <= 0.5 && all[place].Level > 1 })
	slices.Sort(possible)
	for _, place := range possible { // from the top down
		if best == cover.None || share(place) > min(0.5, share(best)) {
			best = place
		}
	}
	if best == cover.None {
		return nil, ""
	}
	if share(best) > 0.5 {
		label = strings.Clone(all[s.Tree.Above(best, 1)].Name)
	}
	return &Place{all[best].ID, strings.Clone(all[best].Name), share(best)}, label
}

// matchTree finds the members of the model's community that has the leaf as its
// id or name, or else of those that have it in their names.
func (s *searcher) matchTree(e *expression, p phrase) scores {
	all := s.Tree.Communities
	names := make([]string, len(all))
	for i, c := range all {
		names[i] = c.Name
	}
	named := pickNamed(names, e, p)
	if place := s.Tree.Find(e.text); place != cover.None && !slices.Contains(names, e.text) {
		clear(named)
		named[place] = true
	}
	for i, c := range all { // parents come first
		named[i] = named[i] || c.Parent != cover.None && named[c.Parent]
	}
	found := s.nodesWhere(func(v int32) bool { return s.Tree.Deepest[v] != cover.None && named[s.Tree.Deepest[v]] })
	s.explainUnnamed(found, names, named, e)
	return found
}
