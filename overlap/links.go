package overlap

import (
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
)

// starLabels gives the label that spread to each of v's links, in the order of
// its neighbours; that of a link which none reached is empty. A link has the
// same label at both ends. It borrows an empty tally, and may reuse room.
type starLabels func(v int32, t *tally.Tally, room []share) []share

// perLink lists a label for each link in the order of Graph.All. fill sets those
// of v's links to higher nodes, which are its last neighbours.
func (net network) perLink(threads int, fill func(worker int, v int32, labels []int32)) []int32 {
	starts := make([]int64, net.Nodes()+1)
	for v := range int32(net.Nodes()) {
		lower, _ := slices.BinarySearch(net.Neighbours(v), v)
		starts[v+1] = starts[v] + int64(net.Degree(v)-lower)
	}
	labels := make([]int32, net.Links())
	parallel.For(threads, net.Nodes(), net.block(), func(worker, lo, hi int) {
		for v := lo; v < hi; v++ {
			fill(worker, int32(v), labels[starts[v]:starts[v+1]])
		}
	})
	return labels
}

// linksAsSpread gives each link the label that spread to it, or cover.None.
func linksAsSpread(ballots []ballot) []int32 {
	return ballots[0].perLink(len(ballots), func(worker int, v int32, labels []int32) {
		star := ballots[worker].labelsAround(v)
		for i, s := range star[len(star)-len(labels):] {
			if labels[i] = s.Label; s.IsEmpty() {
				labels[i] = cover.None
			}
		}
	})
}

// linksOfMembers gives each link a community that both its ends are in or,
// failing that, one end is. The end with fewer links has the say, since the link
// means more to it.
func linksOfMembers(net network, members *cover.Cover, threads int) []int32 {
	sole := soleCommunities(members)
	return net.perLink(threads, func(_ int, v int32, labels []int32) {
		higher := net.Neighbours(v)[net.Degree(v)-len(labels):]
		for i, c := range list.PickInto(labels, sole, higher) {
			if c != cover.None && c == sole[v] {
				continue
			}
			u := higher[i]
			lesser, greater := v, u
			if net.Degree(v) > net.Degree(u) {
				lesser, greater = u, v
			}
			if labels[i] = members.Common(lesser, greater); labels[i] == cover.None && members.Has(lesser) {
				labels[i] = members.Of(lesser)[0]
			}
		}
	})
}
