package overlap

import (
	"cmp"
	"math"
	"slices"

	"github.com/kith/kith/cover"
)

// vote is what a node's links with one label add up to.
type vote struct {
	label          int32
	links          int
	weight, amount float64
}

// ballot counts the labels of one node's links at a time.
type ballot struct {
	net    network
	links  []share
	places []int32 // 1 + a label's place in votes, or 0
	votes  []vote
}

func newBallot(net network, links []share, labels int) *ballot {
	return &ballot{net: net, links: links, places: make([]int32, labels)}
}

// count gives v's votes, largest first, until the next call.
func (b *ballot) count(v int32) []vote {
	b.votes = b.votes[:0]
	for at := b.net.Offsets[v]; at < b.net.Offsets[v+1]; at++ {
		s := b.links[b.net.link(at)]
		if s.Amount == 0 {
			continue
		}
		if b.places[s.Label] == 0 {
			b.votes = append(b.votes, vote{label: s.Label})
			b.places[s.Label] = int32(len(b.votes))
		}
		vote := &b.votes[b.places[s.Label]-1]
		vote.links++
		vote.weight += float64(b.net.Weight(at))
		vote.amount += float64(s.Amount)
	}
	for _, vote := range b.votes {
		b.places[vote.label] = 0
	}
	slices.SortFunc(b.votes, func(x, y vote) int {
		return cmp.Or(cmp.Compare(y.weight, x.weight), cmp.Compare(y.amount, x.amount), cmp.Compare(x.label, y.label))
	})
	return b.votes
}

// membersOfLinks puts each node in the community of most of its links, and in
// any other that ties with it or has two links' weight and either 0.4 of the
// first's or links to most of its members. Taking every link's community
// instead would let each stray link make a member.
func membersOfLinks(net network, seeds *cover.Cover, links []share, limit int) *cover.Cover {
	b := newBallot(net, links, len(seeds.Names))
	sizes := make([]int, len(seeds.Names))
	for v := range int32(net.Nodes()) {
		for rank, vote := range b.count(v) {
			sizes[vote.label] += bit(rank == 0 || vote.links > 1)
		}
	}
	var members []cover.Membership
	for v := range int32(net.Nodes()) {
		first, own, votes := len(members), seeds.Of(v), b.count(v)
		for _, label := range own {
			members = append(members, cover.Membership{Node: v, Community: label, Strength: 1})
		}
		for _, vote := range votes {
			top := votes[0]
			tied := vote.weight == top.weight && math.Abs(vote.amount-top.amount) <= 1e-5*top.amount
			strong := vote.weight >= 2 && (vote.weight >= 0.4*top.weight || 2*vote.links > sizes[vote.label])
			if at := slices.Index(own, vote.label); at >= 0 {
				members[first+at].Strength = max(float32(vote.weight), 1)
			} else if (tied || strong) && (limit == 0 || len(members)-first < limit) {
				members = append(members, cover.Membership{Node: v, Community: vote.label, Strength: float32(vote.weight)})
			}
		}
		normalise(members[first:])
	}
	return cover.New(net.Nodes(), seeds.Names, members)
}

// normalise makes one node's strengths sum to 1.
func normalise(members []cover.Membership) {
	var sum float64
	for _, m := range members {
		sum += float64(m.Strength)
	}
	for i := range members {
		members[i].Strength = float32(float64(members[i].Strength) / sum)
	}
}

func labelsOf(links []share) []int32 {
	labels := make([]int32, len(links))
	for link, s := range links {
		labels[link] = s.Label
		if s.Amount == 0 {
			labels[link] = cover.None
		}
	}
	return labels
}

// linksOfMembers gives each link a community that both its ends are in or,
// failing that, one end is. It keeps the label that spread to the link, if
// there are any and that is such a community.
func linksOfMembers(net network, members *cover.Cover, spread []share) []int32 {
	labels := make([]int32, 0, net.Links())
	for l := range net.All() {
		few, many := l.Source, l.Target
		if net.Degree(few) > net.Degree(many) {
			few, many = many, few
		}
		hint := int32(cover.None)
		if spread != nil && spread[len(labels)].Amount > 0 {
			hint = spread[len(labels)].Label
		}
		ours, theirs := members.Of(few), members.Of(many)
		inOurs, inTheirs := slices.Contains(ours, hint), slices.Contains(theirs, hint)
		label := firstShared(ours, theirs)
		switch {
		case inOurs && inTheirs, label == cover.None && (inOurs || inTheirs):
			label = hint
		case label == cover.None && len(ours) > 0:
			label = ours[0]
		}
		labels = append(labels, label)
	}
	return labels
}

// firstShared is the first of ours that is among theirs, or cover.None.
func firstShared(ours, theirs []int32) int32 {
	for _, c := range ours {
		if slices.Contains(theirs, c) {
			return c
		}
	}
	return cover.None
}
