package community

import (
	"context"
	"math"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/leiden"
	"github.com/kith/kith/score"
)

// DivideOptions steers Divide. The zero value is the default.
type DivideOptions struct {
	// Resolution is Leiden's: the higher, the smaller the parts. If it is set,
	// the parts are kept even where chance explains them. 0 estimates it.
	Resolution float64
	// Least is the fewest nodes in a part. Those of smaller parts are in none.
	Least int
	// Coarse gives a few large parts, as far as links join them, where an
	// estimated resolution gives a large graph many teams.
	Coarse bool
	// Sketch takes under half the time, for parts that are only shown.
	Sketch bool

	Seed    uint64
	Threads int // 0 means every core
}

// Plain modularity merges teams only in a graph larger than this, and takes under half the time.
const leastEstimated = 1000

// Divide splits g into its real communities, from the links alone and in one
// step. It gives each node's part, or cover.None, and the number of parts, which
// are numbered by falling size. Where chance explains the best division, the
// parts are g's connected components: fewer than two parts means that g has no
// real division.
func Divide(ctx context.Context, g *graph.Graph, o DivideOptions) (labels []int32, count int, err error) {
	options := leiden.Options{Resolution: o.Resolution, Seed: o.Seed, Threads: o.Threads}
	if o.Sketch {
		options.MaxPasses = 1
	}
	if o.Resolution != 0 || o.Coarse || o.Sketch && g.Nodes() < leastEstimated {
		labels, _, err = leiden.Find(ctx, g, options)
	} else {
		labels, _, _, err = leiden.FindAuto(ctx, g, options)
	}
	if err != nil {
		return nil, 0, err
	}
	if o.Resolution == 0 && isArbitrary(g, labels) {
		labels, _ = g.Components()
	}
	if o.Coarse && o.Resolution == 0 {
		coarsen(g, labels, NumberBySize(labels, o.Least))
	}
	return labels, NumberBySize(labels, o.Least), nil
}

// isArbitrary reports whether a division cuts many links and is about as modular
// as the best one of a random graph (Reichardt and Bornholdt, 2006). Leiden cuts
// up even a single team so.
func isArbitrary(g *graph.Graph, labels []int32) bool {
	var linked, roots, inside, total float64
	for v := range int32(g.Nodes()) {
		if g.Degree(v) > 0 {
			linked, roots = linked+1, roots+math.Sqrt(float64(g.Degree(v)))
		}
		for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
			if total += float64(g.Weight(at)); labels[g.Targets[at]] == labels[v] {
				inside += float64(g.Weight(at))
			}
		}
	}
	if inside >= 0.6*total {
		return false
	}
	degree := 2 * float64(g.Links()) / linked
	// The last factor fits rewired graphs of 40 to 1,000 nodes, which fall short of the large ones.
	byChance := 0.97 * math.Sqrt(1-degree/linked) * roots / linked / degree * (1 - 1/math.Sqrt(linked))
	return score.Modularity(g, cover.FromLabels(labels, nil)) < 1.15*byChance
}

// NumberBySize renumbers labels from 0 by falling size, equal ones in their old
// order, and counts them. Nodes whose label fewer than least share get cover.None.
func NumberBySize(labels []int32, least int) (count int) {
	sizes := sizesOf(labels)
	kept := slices.DeleteFunc(list.Indices[int32](len(sizes)), func(label int32) bool { return sizes[label] < max(least, 1) })
	numbers := slices.Repeat([]int32{cover.None}, len(sizes))
	for number, label := range list.SortDown(kept, func(label int32) int { return sizes[label] }) {
		numbers[label] = int32(number)
	}
	relabel(labels, numbers)
	return len(kept)
}

// sizesOf counts the nodes with each label, up to the highest.
func sizesOf(labels []int32) (sizes []int) {
	if len(labels) > 0 {
		sizes = make([]int, slices.Max(labels)+1)
	}
	for _, label := range labels {
		if label != cover.None {
			sizes[label]++
		}
	}
	return sizes
}

// relabel replaces each label, other than cover.None, by its entry in numbers.
func relabel(labels, numbers []int32) {
	for v, label := range labels {
		if label != cover.None {
			labels[v] = numbers[label]
		}
	}
}
