package search

import (
	"slices"

	"github.com/kith/kith/dbscan"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/parallel"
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

	// Between unit vectors 0.1 is 6°: closer than that is one subject. Without it,
	// debian's spelling dictionaries fall into three fields.
	rule := radiusRule{bonus: topicBonus, least: 0.1, weight: func(row int32) float64 { return float64(pool.relevanceOf(row)) }}
	if !s.hasTopic {
		rule.bonus = surveyBonus
	} else if points.Cols == s.Embeddings.Cols { // one subject; the fee earns 0.7 points for several words
		if rule.fee = 1 / float64(points.Rows); s.result.Meaning {
			rule.bonus = vettedBonus
		}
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

// points places the candidates on the unit sphere, by their directions and by
// which subjects of an OR they fit. Averaging over their own links then
// draws teams together.
func (s *searcher) points(pool *candidates) (*matrix.Dense, error) {
	const averagings, blockRows = 2, 2048
	nodes, width := pool.list(), s.Embeddings.Cols
	subjects := s.subjects(nodes)
	points, next := s.scratch.matrices(len(nodes), width+len(subjects))
	for j, subject := range subjects {
		for i, value := range subject {
			points.Row(i)[width+j] = value
		}
	}
	err := parallel.Try(s.ctx, s.options.Threads, len(nodes), blockRows, func(_, lo, hi int) error {
		s.directions(kernel.Of(points).Slice(lo, hi).Columns(0, width), nodes[lo:hi])
		for i := lo; i < hi && len(subjects) > 0; i++ {
			setUnit(points.Row(i)[width:])
		}
		return nil
	})
	mean := s.scratch.neighbourMean(pool.graph)
	for round := 1; round <= averagings && err == nil; round++ {
		err = parallel.Try(s.ctx, s.options.Threads, len(nodes), blockRows, func(_, lo, hi int) error {
			kernel.SpMM(kernel.Of(next).Slice(lo, hi), mean.Slice(lo, hi), kernel.Of(points), kernel.Set())
			for i := lo; i < hi && round == averagings; i++ {
				sharpen(next.Row(i)[width:])
				setUnit(next.Row(i))
			}
			return nil
		})
		points, next = next, points
	}
	return points, err
}

// neighbourMean is the matrix that averages each node with its neighbours, where
// the node counts as much as its average link.
func (s *scratch) neighbourMean(g *graph.Graph) kernel.Sparse {
	s.entries.resize(g.Nodes() + len(g.Targets))
	offsets, nodes, weights := make([]int64, g.Nodes()+1), s.entries.nodes[:0], s.entries.values[:0]
	for v := range int32(g.Nodes()) {
		own := 1 / float32(g.Degree(v)+1)
		nodes, weights = append(nodes, v), append(weights, own)
		perWeight := float64(1-own) / g.Strength(v)
		for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
			nodes, weights = append(nodes, g.Targets[at]), append(weights, float32(perWeight*float64(g.Weight(at))))
		}
		offsets[v+1] = int64(len(nodes))
	}
	return kernel.Sparse{Start: offsets[:g.Nodes()], End: offsets[1:], Index: nodes, Value: weights}
}

// sharpen favours the subject that a point fits best. That thins out the points
// between two subjects, which would chain them into one cluster:
// 1 to 4 points on two topics joined by OR.
func sharpen(fits []float32) {
	for round := 0; round < 4 && len(fits) > 0; round++ {
		for f := range fits {
			fits[f] *= fits[f]
		}
		setUnit(fits)
	}
}

func pickRows(m *matrix.Dense, rows []int32) *matrix.Dense {
	picked := matrix.NewDense(len(rows), m.Cols)
	for i, row := range rows {
		copy(picked.Row(i), m.Row(int(row)))
	}
	return picked
}
