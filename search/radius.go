package search

import (
	"context"
	"math"

	"github.com/kith/kith/dbscan"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/matrix"
)

// radiusRule picks the radius that best trades outliers for separation. With p
// each cluster's share of the points' weight, it maximises Σp − bonus·Σp². So an
// even split in two is worth making outliers of about bonus/2 of the points, and
// splitting off a splinter is worth next to none. Few and loose points fall apart
// by chance, so each cluster after the first also costs fee × the radius.
type radiusRule struct {
	bonus  float64
	fee    float64
	least  float64 // the smallest radius to consider
	weight func(row int32) float64
}

const (
	topicBonus  = 0.15 // a topic should stay whole unless it clearly has parts
	surveyBonus = 1    // of the whole graph, one cluster says nothing
)

// Choosing a radius takes quadratic time, so of more points it takes a sample.
const mostWhole = 8192

// applyToSample chooses a radius for a sample of the points. It returns the
// sample's index and size.
func (r radiusRule) applyToSample(ctx context.Context, points *matrix.Dense, options dbscan.Options) (index *dbscan.Index, sampled int, radius float64, err error) {
	sample, weight := evenly(points.Rows, max(mostWhole/2, options.K)), r.weight
	points, r.weight = pickRows(points, sample), func(row int32) float64 { return weight(sample[row]) }
	if index, err = dbscan.NewIndex(ctx, points, options); err != nil {
		return nil, 0, 0, err
	}
	merges, err := index.SpanningTree(ctx)
	return index, points.Rows, r.choose(merges), err
}

func (r radiusRule) choose(merges []dbscan.Merge) float64 {
	const rounding = 1e-4 // of the tree's radii; only a wider gap between two is real
	clusters := newForest(len(merges)+1, r.weight)
	var total float64
	for _, w := range clusters.weight {
		total += w
	}
	isCluster := func(row int32) int { return list.OneIf(clusters.size[clusters.root(row)] > 1) }
	worth := func(row int32) float64 {
		share := float64(isCluster(row)) * clusters.weight[clusters.root(row)] / total
		return share - r.bonus*share*share
	}
	radius, score, best, count := max(r.least, rounding), 0.0, math.Inf(-1), 0
	for i, m := range merges {
		score -= worth(m.A) + worth(m.B)
		count += 1 - isCluster(m.A) - isCluster(m.B)
		clusters.join(m.A, m.B)
		score += worth(m.A)
		from := max(m.Radius, r.least)
		next := from*1.02 + 2*rounding
		if i+1 < len(merges) {
			next = merges[i+1].Radius
		}
		if net := score - r.fee*from*float64(count-1); next > from+rounding && net > best {
			radius, best = (from+next)/2, net
		}
	}
	return radius
}
