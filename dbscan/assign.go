package dbscan

import (
	"context"
	"fmt"
	"slices"

	"github.com/kith/kith/matrix"
)

// Assign places the rows of others in a clustering that ix made, as if they were
// border points: each gets the label of the nearest core point within the
// radius, or Outlier.
func (ix *Index) Assign(ctx context.Context, clusters *Result, others *matrix.Dense) ([]int32, error) {
	if others.Cols != ix.points.Cols {
		return nil, fmt.Errorf("the new points have %d columns and the clustered ones %d", others.Cols, ix.points.Cols)
	}
	guests, err := NewIndex(ctx, others, Options{Threads: ix.threads})
	if err != nil {
		return nil, err
	}
	c := ix.newClustering(clusters.Radius)
	c.anyCoreDoes = clusters.Clusters == 1
	c.markCores(func(p int) bool { return clusters.Core[ix.rowOf[p]] })
	anchors, err := c.nearestCores(ctx, &guests.tree, func(int32) bool { return true })
	if err != nil {
		return nil, err
	}
	labels := slices.Repeat([]int32{Outlier}, others.Rows)
	for row, p := range guests.pointOf {
		if anchors[p] != Outlier {
			labels[row] = clusters.Labels[ix.rowOf[anchors[p]]]
		}
	}
	return labels, nil
}

// nearestCores finds, for the wanted points of home, the nearest core point
// within the radius; of equally near ones, the first row. The rest get Outlier.
func (c *clustering) nearestCores(ctx context.Context, home *tree, wanted func(p int32) bool) ([]int32, error) {
	anchors := slices.Repeat([]int32{Outlier}, home.points.Rows)
	return anchors, c.eachLeaf(ctx, newSweep("attaching border points", home), func(s *scanner) func(int32) {
		s.skipNode = func(at int32) bool { return c.coreless(&c.nodes[at]) }
		s.skipPoint = func(p int32) bool { return !c.core[p] }
		s.found = func(pairs []pair) {
			for _, p := range pairs {
				seeker := &s.seekers[p.seeker]
				if seeker.bound < 0 || p.low > seeker.bound {
					continue
				}
				anchor := &anchors[seeker.point]
				if c.anyCoreDoes && s.within(p, seeker.bound) {
					seeker.bound, *anchor = -1, p.point
					continue
				}
				distance := s.exact(p)
				if distance < seeker.bound || distance == seeker.bound && (*anchor == Outlier || c.rowOf[p.point] < c.rowOf[*anchor]) {
					seeker.bound, *anchor = distance, p.point
				}
			}
		}
		return func(leaf int32) {
			for p := s.leaf.lo; p < s.leaf.hi; p++ {
				if wanted(p) {
					s.seekers = append(s.seekers, seeker{p, c.bound})
				}
			}
			s.scan(leaf)
		}
	})
}
