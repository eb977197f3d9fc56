package generate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/list"
)

// communityPlan is how [LFR] and [Overlapping] share nodes out.
type communityPlan struct {
	nodes, minSize, maxSize int
	sizeExponent, overlap   float64
	memberships             int
}

func (p communityPlan) overlapping() int { return int(math.Round(p.overlap * float64(p.nodes))) }

func (p communityPlan) places() int { return p.nodes + p.overlapping()*(p.memberships-1) }

func (p communityPlan) check() error {
	if err := cmp.Or(
		within("the number of nodes", p.nodes, 2, maxNodes),
		within("the largest size of a community", p.maxSize, 2, p.nodes),
		within("the smallest size of a community", p.minSize, 2, p.maxSize),
		within("the exponent of the sizes", p.sizeExponent, 0, 10),
		within("the share of overlapping nodes", p.overlap, 0, 1),
		within("the memberships of an overlapping node", p.memberships, 2, 100),
		within("the number of memberships in all", p.places(), 2, maxNodes),
	); err != nil {
		return err
	}
	if p.places()/p.minSize*p.maxSize < p.places() {
		return impossible("communities of %d to %d nodes cannot add up to %d members; widen the range of sizes", p.minSize, p.maxSize, p.places())
	}
	return nil
}

// seat is one of a node's memberships, before or after it has a community.
type seat struct {
	node, community int32
	links           int32 // how many it needs inside that community
}

// seats lists the memberships, with each node's side by side.
func (p communityPlan) seats(rng *rand.Rand) []seat {
	seats := make([]seat, 0, p.places())
	left := p.overlapping()
	for v := range p.nodes {
		count := 1
		if rng.IntN(p.nodes-v) < left {
			count = p.memberships
			left--
		}
		for range count {
			seats = append(seats, seat{node: int32(v)})
		}
	}
	return seats
}

// sizes draws community sizes that add up to the number of places, largest first.
func (p communityPlan) sizes(rng *rand.Rand) []int {
	law := newPowerLaw(p.minSize, p.maxSize, p.sizeExponent)
	var sizes []int
	missing := p.places()
	for missing > 0 && (len(sizes)+1)*p.minSize <= p.places() {
		sizes = append(sizes, law.draw(rng))
		missing -= sizes[len(sizes)-1]
	}
	for i := 0; missing != 0; i = (i + 1) % len(sizes) {
		step := cmp.Compare(missing, 0)
		if size := sizes[i] + step; size >= p.minSize && size <= p.maxSize {
			sizes[i] = size
			missing -= step
		}
	}
	slices.SortFunc(sizes, func(a, b int) int { return b - a })
	return sizes
}

// deal gives each seat a community that is large enough for its links, and
// returns the cover. Unlucky sizes are drawn again, a bounded number of times.
func (p communityPlan) deal(rng *rand.Rand, seats []seat) (*cover.Cover, error) {
	neediest := list.SortDown(list.Indices[int32](len(seats)), func(i int32) int32 { return seats[i].links })
	for range 3 + min(200, 2_000_000/len(seats)) {
		sizes := p.sizes(rng)
		if !fillSeats(rng, seats, neediest, sizes) || !separateSeats(rng, seats, sizes) {
			continue
		}
		memberships := make([]cover.Membership, len(seats))
		for i, s := range seats {
			memberships[i] = cover.Membership{Node: s.node, Community: s.community, Strength: 1}
		}
		return cover.New(p.nodes, numbered("c", len(sizes)), memberships), nil
	}
	if p.overlap > 0 && int(seats[neediest[0]].links) < p.minSize {
		return nil, impossible("there are too few communities for a node to be in %d; make them smaller or add nodes", p.memberships)
	}
	return nil, impossible("communities of %d to %d nodes have no room for nodes with up to %d links inside them; raise the sizes or lower the degrees",
		p.minSize, p.maxSize, seats[neediest[0]].links)
}

// fillSeats takes the seats neediest first, each to a random free place among
// the communities that can hold it.
func fillSeats(rng *rand.Rand, seats []seat, neediest []int32, sizes []int) bool {
	var free []int32
	opened := 0
	for _, i := range neediest {
		for ; opened < len(sizes) && sizes[opened] > int(seats[i].links); opened++ {
			free = append(free, slices.Repeat([]int32{int32(opened)}, sizes[opened])...)
		}
		if len(free) == 0 {
			return false
		}
		at, last := rng.IntN(len(free)), len(free)-1
		seats[i].community, free[at] = free[at], free[last]
		free = free[:last]
	}
	return true
}

// separateSeats swaps places until no node is in a community twice.
func separateSeats(rng *rand.Rand, seats []seat, sizes []int) bool {
	holds := func(i int, community int32) bool {
		for _, step := range []int{-1, 1} {
			for j := i + step; j >= 0 && j < len(seats) && seats[j].node == seats[i].node; j += step {
				if seats[j].community == community {
					return true
				}
			}
		}
		return false
	}
	fits := func(i int, community int32) bool {
		return sizes[community] > int(seats[i].links) && !holds(i, community)
	}
	for i := range seats {
		for tries := 0; holds(i, seats[i].community); tries++ {
			if tries == 1000 {
				return false
			}
			if j := rng.IntN(len(seats)); fits(i, seats[j].community) && fits(j, seats[i].community) {
				seats[i].community, seats[j].community = seats[j].community, seats[i].community
			}
		}
	}
	return true
}
