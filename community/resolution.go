package community

import (
	"context"
	"slices"

	"github.com/kith/kith/community/internal/likeness"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/leiden"
	"github.com/kith/kith/matrix"
)

// chooseResolution sets the resolution that runs start from, unless it was given.
//
// Links between near points form a continuum, which plain modularity cuts into
// some 25 pieces whatever the data. So there pieces merge if they are linked
// clearly more than pieces are in general. On seven graphs that gains 3 points of NMI.
func (d *divider) chooseResolution(ctx context.Context, g, ties *graph.Graph, points *matrix.Dense) error {
	const lowest, lift = 0.2, 2
	if d.resolution != 0 {
		return nil
	}
	if d.resolution = 1; d.count > 0 && d.cloud == nil {
		return d.measureNatural(ctx, ties)
	} else if !d.top || d.cloud == nil {
		d.plain = d.top
		return nil
	}
	labels, _, err := leiden.Find(ctx, ties, leiden.Options{Quick: true, MaxPasses: 1, Threads: d.threads})
	if err != nil {
		return err
	}
	_, between := leiden.Densities(ties, labels)
	if d.coarse = lift*between < 1; !d.coarse {
		return nil
	}
	d.resolution = max(lowest, lift*between)
	if labels, _, err = leiden.Find(ctx, ties, leiden.Options{Resolution: d.resolution, Quick: true, MaxPasses: 1, Threads: d.threads}); err != nil {
		return err
	}
	largest := slices.DeleteFunc(list.Indices[int32](len(labels)), func(v int32) bool { return labels[v] != 0 })
	d.capped = differWithin(g.Induced(largest), likeness.Pick(points, largest))
	// Where runs are costly, and so few, they do not each look for a resolution that is fine enough.
	for d.runs < manyRuns && d.count == 0 && err == nil && !d.isFine(labels, 0, d.resolution) {
		d.resolution = min(1, d.resolution*leastStep*leastStep)
		labels, _, err = leiden.Find(ctx, ties, leiden.Options{Resolution: d.resolution, Quick: true, MaxPasses: 1, Threads: d.threads})
	}
	d.capped = d.capped && d.runs >= manyRuns
	return err
}

// differWithin reports whether the points still foretell the links inside one community. It centres them.
func differWithin(g *graph.Graph, points *matrix.Dense) bool {
	const auc = 0.6 // above that for the whole graph, since the compass has seen these links
	likeness.Centre(points)
	return likeness.Agree(g, points).Exceeds(auc)
}

// measureNatural sets the resolution that explains g's links best.
func (d *divider) measureNatural(ctx context.Context, g *graph.Graph) (err error) {
	_, _, d.natural, err = leiden.FindAuto(ctx, g, leiden.Options{Quick: true, MaxPasses: 1, Threads: d.threads})
	return err
}

// isForced reports whether a count has driven the resolution beyond what the links
// show. Leiden then cuts up real communities. So they are cut finer still and put
// together again, which leaves them whole and makes up the count from their
// loosest groups. On Facebook's circles that gains 4 points of overlapping NMI.
func (d *divider) isForced(resolution float64) bool {
	return d.natural > 0 && resolution > clearlyAbove*max(1, d.natural)
}

// clearlyAbove is the factor by which one resolution must exceed another to differ from it.
const clearlyAbove = 1.2

// leastStep is the factor by which a resolution that is too low is raised.
const leastStep = 1.3

// partition is one run of Leiden, at the given resolution or as much higher as it takes to be fine enough.
func (d *divider) partition(ctx context.Context, g *graph.Graph, resolution float64, seed uint64, threads int) ([]int32, error) {
	const highest = 1 << 20
	for {
		labels, _, err := leiden.Find(ctx, g, leiden.Options{Resolution: resolution, Quick: true, MaxPasses: 1, Seed: seed, Threads: threads})
		if err != nil {
			return nil, err
		}
		parts := d.majorParts(labels)
		if resolution > highest || d.isFine(labels, parts, resolution) {
			d.finish(g, labels, parts, resolution)
			return labels, nil
		}
		resolution *= max(leastStep, min(4, float64(d.count)/float64(parts+1)))
	}
}

// isFine reports whether there are as many parts as are wanted or, where that is
// open, whether no field that has parts is too large.
func (d *divider) isFine(labels []int32, parts int, resolution float64) bool {
	const largestShare = 1.0 / 3
	if d.count > 0 {
		return parts >= 2*d.count || parts >= d.count && (!d.isForced(resolution) || 8*d.count > len(labels))
	}
	return !d.capped || resolution >= 1 || float64(slices.Max(sizesOf(labels))) <= largestShare*float64(len(labels))
}

// finish merges Leiden's parts down to the count that is wanted, and settles their borders.
func (d *divider) finish(g *graph.Graph, labels []int32, parts int, resolution float64) {
	const mostSharpened = 256
	if d.count > 0 {
		const forcedPrice = 0.6
		price := 1.0
		if d.isForced(resolution) {
			price = forcedPrice
		}
		mergeSmallest(g, labels, parts)
		d.mergeDown(g, labels, parts, price)
		parts = min(parts, d.count)
	}
	if d.cloud != nil && parts > 1 && parts <= mostSharpened {
		d.cloud.Sharpen(labels, parts)
	}
}
