package search

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"github.com/kith/kith/dbscan"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/kernel"
	"github.com/kith/kith/internal/parallel"
	"github.com/kith/kith/matrix"
)

// densityLabels runs DBSCAN on the candidates' embeddings.
func (s *searcher) densityLabels(pool *candidates) ([]int32, error) {
	if pool.size() < s.options.K {
		return slices.Repeat([]int32{dbscan.Outlier}, pool.size()), nil
	}
	points, err := s.points(pool)
	if err != nil {
		return nil, err
	}
	options := dbscan.Options{Radius: s.options.Radius, K: s.options.K, Threads: s.options.Threads}
	if s.result.Radius = options.Radius; options.Radius > 0 {
		clusters, err := dbscan.Cluster(s.ctx, points, options)
		if err != nil {
			return nil, err
		}
		return clusters.Labels, nil
	}

	// Between unit vectors 0.1 is 6°: closer than that is one subject.
	rule := radiusRule{bonus: topicBonus, least: 0.1, weight: func(row int32) float64 { return float64(pool.relevanceOf(row)) }}
	if !s.hasTopic {
		rule.bonus = surveyBonus
	}
	if points.Rows <= mostWhole {
		clusters, err := dbscan.ClusterChosen(s.ctx, points, options, rule.choose)
		if err != nil {
			return nil, err
		}
		s.result.Radius = clusters.Radius
		return clusters.Labels, nil
	}
	index, sampled, radius, err := rule.applyToSample(s.ctx, points, options)
	if err != nil {
		return nil, err
	}
	s.result.Radius = radius
	clusters, err := index.Cluster(s.ctx, s.result.Radius)
	if err != nil {
		return nil, err
	}
	s.result.Limited = true
	s.notef("Communities were formed from a sample of %d of the %d candidates, which the rest then joined; give a radius to cluster all.", sampled, points.Rows)
	return index.Assign(s.ctx, clusters, points)
}

// points places the candidates on the unit sphere, by how their embeddings
// differ from the graph's average and by which alternatives of an OR they fit.
// Averaging over their own links then draws teams together.
func (s *searcher) points(pool *candidates) (*matrix.Dense, error) {
	const averagings, blockRows = 2, 512
	nodes, centre, width := pool.list(), s.centre(), s.Embeddings.Cols
	points, next := s.scratch.matrices(len(nodes), width+len(s.facets))
	for f, facet := range s.facets {
		for i, value := range facet.at(nodes) {
			points.Row(i)[width+f] = value
		}
	}
	err := parallel.Try(s.ctx, s.options.Threads, len(nodes), blockRows, func(_, lo, hi int) error {
		for i := lo; i < hi; i++ { // a loop of its own, so that the cache misses overlap
			copy(points.Row(i), s.Embeddings.Row(int(nodes[i])))
		}
		for i := lo; i < hi; i++ {
			embedding, facets := points.Row(i)[:width], points.Row(i)[width:]
			setUnit(embedding, embedding)
			kernel.AddScaled(embedding, -1, centre)
			setUnit(embedding, embedding)
			setUnit(facets, facets)
		}
		return nil
	})
	for round := 1; round <= averagings && err == nil; round++ {
		err = parallel.Try(s.ctx, s.options.Threads, len(nodes), blockRows, func(_, lo, hi int) error {
			for i := lo; i < hi; i++ {
				if average(next.Row(i), points, pool.graph, int32(i)); round == averagings {
					sharpen(next.Row(i)[width:])
					setUnit(next.Row(i), next.Row(i))
				}
			}
			return nil
		})
		points, next = next, points
	}
	return points, err
}

// average sets dst to the mean of the points of v and its neighbours, where v
// counts as much as its average link.
func average(dst []float32, points *matrix.Dense, g *graph.Graph, v int32) {
	own := 1 / float32(g.Degree(v)+1)
	kernel.Scale(dst, own, points.Row(int(v)))
	perWeight := float64(1-own) / g.Strength(v)
	for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
		kernel.AddScaled(dst, float32(perWeight*float64(g.Weight(at))), points.Row(int(g.Targets[at])))
	}
}

// sharpen favours the alternative that a point fits best. That thins out the
// points between two topics, which would chain them into one cluster; between
// two words for one topic there remain plenty.
func sharpen(facets []float32) {
	for range 4 {
		for f := range facets {
			facets[f] *= facets[f]
		}
		setUnit(facets, facets)
	}
}

// setUnit sets dst to x scaled to length 1, or to zeros if x has no direction.
func setUnit(dst, x []float32) {
	if len(x) == 0 {
		return
	}
	if squared := f32.DotProduct(x, x); squared > 1e-30 && squared <= math.MaxFloat32 {
		kernel.Scale(dst, float32(1/math.Sqrt(float64(squared))), x)
	} else {
		clear(dst)
	}
}

// meanDirection is the mean of a sample of the rows, each scaled to length 1.
func meanDirection(m *matrix.Dense) []float32 {
	mean, unit := make([]float32, m.Cols), make([]float32, m.Cols)
	sample := evenly(m.Rows, 2048)
	for _, row := range sample {
		setUnit(unit, m.Row(int(row)))
		kernel.AddScaled(mean, 1/float32(len(sample)), unit)
	}
	return mean
}

func pickRows(m *matrix.Dense, rows []int32) *matrix.Dense {
	picked := matrix.NewDense(len(rows), m.Cols)
	for i, row := range rows {
		copy(picked.Row(i), m.Row(int(row)))
	}
	return picked
}
