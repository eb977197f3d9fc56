package generate

import (
	"cmp"
	"context"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
)

// LFROptions sets the shape of an [LFR] graph.
type LFROptions struct {
	Nodes            int     // default 1000
	Degree           float64 // mean; default 20
	MaxDegree        int     // default 2.5 × Degree
	DegreeExponent   float64 // default 2
	MinSize, MaxSize int     // of a community; default 20 and 100
	SizeExponent     float64 // default 1
	Mixing           float64 // the share of each node's links that go to nodes with no community in common
	Overlap          float64 // the share of nodes in several communities
	Memberships      int     // how many those are in; default 2
	Seed             uint64
}

// LFR makes the benchmark of Lancichinetti, Fortunato and Radicchi (2008),
// where degrees and community sizes follow power laws. With Overlap it is the
// overlapping form of Lancichinetti and Fortunato (2009).
func LFR(ctx context.Context, o LFROptions) (*Planted, error) {
	n, degree, exponent := cmp.Or(o.Nodes, 1000), cmp.Or(o.Degree, 20), cmp.Or(o.DegreeExponent, 2)
	maxDegree := cmp.Or(o.MaxDegree, min(int(2.5*degree), n-1))
	plan := communityPlan{n, cmp.Or(o.MinSize, 20), cmp.Or(o.MaxSize, min(100, n)), cmp.Or(o.SizeExponent, 1), o.Overlap, cmp.Or(o.Memberships, 2)}
	if err := cmp.Or(
		plan.check(),
		within("mixing", o.Mixing, 0, 1),
		within("the mean degree", degree, 1, float64(n-1)),
		within("the largest degree", float64(maxDegree), degree, float64(n-1)),
		within("the exponent of the degrees", exponent, 0, 10),
		fitsInMemory(degree*float64(n)/2),
	); err != nil {
		return nil, err
	}
	law, ok := powerLawWithMean(degree, maxDegree, exponent)
	if !ok {
		return nil, impossible("degrees up to %d with exponent %v cannot have a mean as low as %v; lower the largest degree", maxDegree, exponent, degree)
	}

	rng := newRand(o.Seed, planStream)
	seats := plan.seats(rng)
	degrees := make([]int32, n)
	var outside []int32 // a node for each end of a link between communities
	for rest := seats; len(rest) > 0; {
		v, count := rest[0].node, 1
		if len(rest) > 1 && rest[1].node == v {
			count = plan.memberships
		}
		total := law.draw(rng)
		inside := roundAtRandom(rng, (1-o.Mixing)*float64(total))
		for i := range count {
			rest[i].links = int32((inside + i) / count)
		}
		outside = append(outside, slices.Repeat([]int32{v}, total-inside)...)
		degrees[v], rest = int32(total), rest[count:]
	}
	truth, err := plan.deal(rng, seats)
	if err != nil {
		return nil, err
	}

	inside := make([][]int32, len(truth.Names))
	for _, s := range seats {
		for range s.links {
			inside[s.community] = append(inside[s.community], s.node)
		}
	}
	w := newWiring(rng, degrees)
	var links graph.Builder
	var wanted, lost int
	for _, ends := range inside {
		wanted += len(ends) / 2
		lost += w.join(ctx, &links, ends, func(_, _ int32) bool { return false })
	}
	lostOutside := w.join(ctx, &links, outside, func(u, v int32) bool { return truth.Common(u, v) != cover.None })
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case lost > wanted/10:
		return nil, impossible("the communities are too small for the links inside them; raise the sizes or lower the degrees")
	case lostOutside > 1+len(outside)/2/10:
		return nil, impossible("there are too few communities for the links between them; lower the sizes or the mixing, or add nodes")
	}
	return ofGraph(&links, truth), nil
}
