package overlap

import (
	"cmp"
	"math"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
)

// vote is what a node's links with one label add up to.
type vote struct {
	label          int32
	links          int
	weight, amount float64
}

// ballot is one thread's scratch space for counting the labels of a node's links.
type ballot struct {
	network
	labels starLabels
	tally  *tally.Tally
	star   []share
	places []int32 // 1 + a label's place in votes, or 0
	votes  []vote
	_      [64]byte
}

func newBallots(net network, labels starLabels, communities, threads int) []ballot {
	ballots, tallies := make([]ballot, threads), tally.ForWorkers(threads, communities)
	for i := range ballots {
		ballots[i] = ballot{network: net, labels: labels, tally: &tallies[i], places: make([]int32, communities, communities+16)}
	}
	return ballots
}

// labelsAround gives the labels of v's links, until the next call.
func (b *ballot) labelsAround(v int32) []share {
	b.star = b.labels(v, b.tally, b.star)
	return b.star
}

// count gives v's votes, largest first, until the next call.
func (b *ballot) count(v int32) []vote {
	b.votes = b.votes[:0]
	for i, s := range b.labelsAround(v) {
		if s.IsEmpty() {
			continue
		}
		if b.places[s.Label] == 0 {
			b.votes = append(b.votes, vote{label: s.Label})
			b.places[s.Label] = int32(len(b.votes))
		}
		vote := &b.votes[b.places[s.Label]-1]
		vote.links++
		vote.weight += float64(b.Weight(b.Offsets[v] + int64(i)))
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
// instead would let each stray link make a member. The links to most members
// gain about a point on Facebook's circles.
func membersOfLinks(ballots []ballot, seeds *cover.Cover, limit int) *cover.Cover {
	net, sizes := ballots[0].network, roughSizes(ballots)
	return net.collect(seeds.Names, len(ballots), func(worker int, v int32, members []share) []share {
		own, votes := seeds.Of(v), ballots[worker].count(v)
		for _, label := range own {
			members = append(members, share{Label: label, Amount: 1})
		}
		for _, vote := range votes {
			top := votes[0]
			tied := vote.weight == top.weight && math.Abs(vote.amount-top.amount) <= 1e-5*top.amount
			strong := vote.weight >= 2 && (vote.weight >= 0.4*top.weight || 2*vote.links > sizes[vote.label])
			if at := slices.Index(own, vote.label); at >= 0 {
				members[at].Amount = max(float32(vote.weight), 1)
			} else if (tied || strong) && (limit == 0 || len(members) < limit) {
				members = append(members, share{Label: vote.label, Amount: float32(vote.weight)})
			}
		}
		return members
	})
}

// roughSizes counts, for each label, the nodes where it leads or has two links.
func roughSizes(ballots []ballot) []int {
	net, labels := ballots[0].network, len(ballots[0].places)
	sizes := make([]int, len(ballots)*labels)
	parallel.For(len(ballots), net.Nodes(), net.block(), func(worker, lo, hi int) {
		for v := int32(lo); v < int32(hi); v++ {
			for rank, vote := range ballots[worker].count(v) {
				if rank == 0 || vote.links > 1 {
					sizes[worker*labels+int(vote.label)]++
				}
			}
		}
	})
	for i, size := range sizes[labels:] {
		sizes[i%labels] += size
	}
	return sizes[:labels]
}
