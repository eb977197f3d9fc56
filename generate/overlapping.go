package generate

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
)

// OverlappingOptions sets the shape of an [Overlapping] graph.
type OverlappingOptions struct {
	Nodes                int     // default 1000
	MinDegree, MaxDegree int     // of the target degrees, whose exponent is 2; default 10 and 50
	MinSize, MaxSize     int     // of a community, with exponent 1; default 20 and 100
	Mixing               float64 // the share of links drawn with no regard to communities
	Overlap              float64 // the share of nodes in several communities
	Memberships          int     // how many those are in; default 2
	Seed                 uint64
}

// Overlapping is a looser relative of the overlapping [LFR]: a node's degree
// and mixing are met on average, not exactly. Each community is a random graph
// with given expected degrees (Chung and Lu, 2002), and so are the Mixing links,
// some of which therefore fall inside a community.
func Overlapping(ctx context.Context, o OverlappingOptions) (*Planted, error) {
	n := cmp.Or(o.Nodes, 1000)
	minDegree, maxDegree := cmp.Or(o.MinDegree, 10), cmp.Or(o.MaxDegree, min(50, n-1))
	plan := communityPlan{n, cmp.Or(o.MinSize, 20), cmp.Or(o.MaxSize, min(100, n)), 1, o.Overlap, cmp.Or(o.Memberships, 2)}
	if err := cmp.Or(
		plan.check(),
		within("mixing", o.Mixing, 0, 1),
		within("the largest degree", maxDegree, 1, n-1),
		within("the smallest degree", minDegree, 1, maxDegree),
	); err != nil {
		return nil, err
	}
	rng := newRand(o.Seed, planStream)
	law := newPowerLaw(minDegree, maxDegree, 2)
	degrees := newTotals(n, func(int) float64 { return float64(law.draw(rng)) })
	if err := fitsInMemory(degrees.sum() / 2); err != nil {
		return nil, err
	}
	truth, err := plan.deal(rng, plan.seats(rng))
	if err != nil {
		return nil, err
	}

	var links graph.Builder
	inside := func(v int32) float64 { return (1 - o.Mixing) * (degrees[v+1] - degrees[v]) / float64(len(truth.Of(v))) }
	made := 0
	for _, members := range truth.Members() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		made += joinByChance(rng, &links, members, inside)
	}
	if wanted := (1 - o.Mixing) * degrees.sum() / 2; float64(made) < 0.7*wanted-10 {
		return nil, impossible("communities of %d to %d nodes are too small for degrees of %d to %d; raise the sizes or lower the degrees",
			plan.minSize, plan.maxSize, minDegree, maxDegree)
	}
	for i := range int(o.Mixing * degrees.sum() / 2) {
		if i%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		links.Add(int32(degrees.draw(rng)), int32(degrees.draw(rng)))
	}
	return ofGraph(&links, truth), nil
}

// joinByChance links each pair of members with the chance x(u) x(v) / Σx. By
// taking them heaviest first it can skip over the pairs that are not linked
// (Miller and Hagberg, 2011).
func joinByChance(rng *rand.Rand, links *graph.Builder, members []int32, x func(int32) float64) (made int) {
	list.SortDown(members, x)
	sum := newTotals(len(members), func(i int) float64 { return x(members[i]) }).sum()
	if sum == 0 {
		return 0
	}
	for i, u := range members {
		bound := 1.0
		for j := i + 1; j < len(members); j += 1 + skip(rng, bound) {
			chance := min(1, x(u)*x(members[j])/sum)
			if rng.Float64()*bound < chance {
				links.Add(u, members[j])
				made++
			}
			bound = chance
		}
	}
	return made
}
