package overlap

import (
	"github.com/kith/kith/internal/base/list"
)

// Community is one of a result's communities.
type Community struct {
	Name    string
	Members []int32 // by falling number of links to the others
	Shared  int     // how many of them are in another community too
}

// Largest lists up to n communities that have members, largest first.
func (r *Result) Largest(n int) []Community {
	members := r.Cover.Members()
	isMember, inside := make([]bool, r.Cover.Nodes()), make([]int32, r.Cover.Nodes())
	var largest []Community
	for _, c := range list.First(list.Ranked(r.Cover.Sizes()), min(max(n, 0), r.Summary.Communities)) {
		community := Community{Name: r.Cover.Names[c], Members: members[c]}
		for _, v := range community.Members {
			isMember[v] = true
			community.Shared += list.OneIf(len(r.Cover.Of(v)) > 1)
		}
		for _, v := range community.Members {
			count := 0
			for _, u := range r.graph.Neighbours(v) {
				count += list.OneIf(isMember[u])
			}
			inside[v] = int32(count)
		}
		for _, v := range list.SortDown(community.Members, func(v int32) int32 { return inside[v] }) {
			isMember[v] = false
		}
		largest = append(largest, community)
	}
	return largest
}
