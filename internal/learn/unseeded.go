package learn

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/algebra"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/matrix"
)

// Held-back seeds say nothing of a community that has no seed: its members are
// dealt to the others, often with great confidence. Two things give them away. A
// group of them has far fewer seeds than the rest of the communities that it was
// dealt to, and it is less like those seeds than they are like each other.
//
// The constants were chosen on six graphs with 20 seeds a community, with none,
// one or two of the communities left without.
const (
	// Larger graphs are not checked: it would double their memory.
	mostCheckedNodes = 250_000
	groupings        = 8 // each with other bounds, which their mean evens out
	mostGroups       = 256
	// A group is as likely unseeded as not, before its seeds are counted, if its
	// members are on average more like their community than this share of the seeds.
	evenLikeness, likenessSlope = 0.15, 12
	// An unseeded group has this share of the usual seeds, since no group is pure.
	straySeeds = 0.2
	// So has this share of the other groups, since users do not draw seeds at random.
	overlooked = 0.05
	// A node whose confidence is within this share of a guess's is doubted enough. It
	// may be unlike the seeds only because little is known of it.
	leastLead = 0.2
	// A region is made of the nodes whose chance of being unseeded is above this.
	leastUnseeded = 0.6
)

// findUnseeded sets a.Regions and, if there are any, a.unseeded.
func (a *Assignment) findUnseeded(ctx context.Context, task *Task, threads int) error {
	nodes, seeds := task.Graph.Nodes(), task.Seeds.Assigned()
	if nodes > mostCheckedNodes || len(seeds) == 0 || len(seeds) == nodes {
		return nil
	}
	points, err := task.points(ctx, threads)
	if err != nil {
		return err
	}
	census := census{a.Communities, task.Seeds, likeness(points, a.Communities, seeds, len(task.Seeds.Names))}
	chances, rng := make([]float32, nodes), rand.New(rand.NewPCG(0, 0))
	var coarsest []int32
	for i := range groupings {
		count := min(mostGroups, 2*(len(task.Seeds.Names)+2)*(groupings+i)/(groupings*3/2))
		groups := algebra.KMeans(points, count, rng, threads)
		if i == 0 {
			coarsest = groups
		}
		unseeded := census.unseeded(groups, count)
		for v, group := range groups {
			chances[v] += float32(unseeded[group]) / groupings
		}
	}
	guess := 1 / float32(len(task.Seeds.Names))
	for v, confidence := range a.Confidence {
		if confidence < guess+leastLead*(1-guess) || task.Seeds.Has(int32(v)) {
			chances[v] = 0
		}
	}
	if a.Regions = regions(chances, coarsest); len(a.Regions) > 0 {
		a.unseeded = chances
	}
	return ctx.Err()
}

// likeness gives each node the share of the seeds that are less like the other
// seeds of their community than it is like those of its own.
func likeness(points *matrix.Dense, communities, seeds []int32, classes int) []float32 {
	sums, others := matrix.NewDense(classes, points.Cols), make([]float32, points.Cols)
	for _, v := range seeds {
		kernel.AddScaled(sums.Row(int(communities[v])), 1, points.Row(int(v)))
	}
	var ofSeeds []float32
	for _, v := range seeds {
		copy(others, sums.Row(int(communities[v])))
		kernel.AddScaled(others, -1, points.Row(int(v)))
		kernel.ToLength(others, 1, others)
		ofSeeds = append(ofSeeds, kernel.Dot(others, points.Row(int(v))))
	}
	slices.Sort(ofSeeds)
	for c := range classes {
		kernel.ToLength(sums.Row(c), 1, sums.Row(c))
	}
	shares := make([]float32, points.Rows)
	for v, c := range communities {
		if c != cover.None {
			const rounding = 1e-4 // nodes with the same point are as alike as can be
			below, _ := slices.BinarySearch(ofSeeds, kernel.Dot(sums.Row(int(c)), points.Row(v))+rounding)
			shares[v] = float32(below) / float32(len(seeds))
		}
	}
	return shares
}

// census has what is known of each node.
type census struct {
	communities []int32
	seeds       *cover.Cover
	likeness    []float32
}

// unseeded is the chance of each group that it belongs to no seed's community.
func (c census) unseeded(groups []int32, count int) []float64 {
	classes := len(c.seeds.Names)
	members := make([]float64, count*classes) // of each group in each community
	sizes, found, alike, given := make([]float64, count), make([]float64, count), make([]float64, count), make([]float64, classes)
	for v, community := range c.communities {
		if group := int(groups[v]); community != cover.None {
			members[group*classes+int(community)]++
			sizes[group], alike[group] = sizes[group]+1, alike[group]+float64(c.likeness[v])
			if c.seeds.Has(int32(v)) {
				found[group]++
				given[community]++
			}
		}
	}
	// The seeds of a community fall on its true members, who are fewer the more
	// of its groups are unseeded. A few rounds settle both.
	chances, genuine := make([]float64, count), make([]float64, classes)
	for range 6 {
		clear(genuine)
		for i, n := range members {
			genuine[i%classes] += n * (1 - (1-straySeeds)*chances[i/classes])
		}
		for group, chance := range chances {
			var expected float64
			for community, n := range members[group*classes:][:classes] {
				if n > 0 {
					expected += given[community] * n / (genuine[community] + n*(1-straySeeds)*chance)
				}
			}
			if expected > 0 {
				usual := math.Exp(logCount(found[group], expected, 12) - logCount(found[group], straySeeds*expected, 2))
				against := math.Exp(likenessSlope*(alike[group]/sizes[group]-evenLikeness)) * (overlooked + (1-overlooked)*usual)
				chances[group] = 1 / (1 + against)
			}
		}
	}
	return chances
}

// logCount is the log of the chance of a count, but for a term that depends on it
// alone, under a negative binomial distribution: a Poisson whose mean is the less
// certain the lower its firmness.
func logCount(count, mean, firmness float64) float64 {
	with, _ := math.Lgamma(count + firmness)
	without, _ := math.Lgamma(firmness)
	return with - without + firmness*math.Log(firmness/(firmness+mean)) + count*math.Log(mean/(firmness+mean))
}

// regions lists the likely unseeded nodes by group, largest first. It passes over
// any that has under a hundredth of the nodes.
func regions(chances []float32, groups []int32) [][]int32 {
	const leastMembers = 5
	found := make([][]int32, slices.Max(groups)+1)
	for v, chance := range chances {
		if chance > leastUnseeded {
			found[groups[v]] = append(found[groups[v]], int32(v))
		}
	}
	found = slices.DeleteFunc(found, func(members []int32) bool { return len(members) < max(leastMembers, len(chances)/100) })
	slices.SortStableFunc(found, func(a, b []int32) int { return cmp.Compare(len(b), len(a)) })
	return found
}
