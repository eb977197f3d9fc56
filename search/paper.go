package search

import (
	"context"
	"slices"

	"github.com/kith/kith/dbscan"
	"github.com/kith/kith/matrix"
)

// paperClusters is a clustering of all nodes. It does not depend on the query,
// so an engine keeps the latest.
type paperClusters struct {
	k      int
	radius float64 // as given
	*dbscan.Result
}

// paperLabels is InfACom-GCN's Algorithm 2: DBSCAN on the unaltered last layer
// of all nodes. It widens the pool to those, the newcomers without influence,
// and keeps the clusters that hold a candidate.
func (s *searcher) paperLabels(pool *candidates) ([]int32, error) {
	relevant := scores{pool.list(), slices.Repeat([]float32{1}, pool.size())}
	others := evenly(s.Data.Nodes(), s.options.MaxCandidates)
	if len(others) < s.Data.Nodes() {
		others = evenly(s.Data.Nodes(), s.options.MaxCandidates-pool.size())
	}
	nodes := relevant.union(scores{others, make([]float32, len(others))}, larger)
	if len(nodes.nodes) < s.Data.Nodes() {
		s.result.Limited = true
		s.notef("Only the candidates and a sample of the other nodes were clustered, %d in all; raise the limit to cluster all.", len(nodes.nodes))
	}
	clusters, err := s.clusterLastLayer(nodes.nodes)
	if err != nil {
		return nil, err
	}
	s.result.Radius = clusters.Radius
	if len(nodes.nodes) > pool.size() {
		s.widen(pool, nodes.nodes)
	}

	wanted := make([]bool, clusters.Clusters)
	for i, label := range clusters.Labels {
		if label != dbscan.Outlier && nodes.values[i] > 0 {
			wanted[label] = true
		}
	}
	labels := slices.Clone(clusters.Labels)
	for i, label := range labels {
		if label != dbscan.Outlier && !wanted[label] {
			labels[i] = dbscan.Outlier
		}
	}
	return labels, nil
}

func (s *searcher) clusterLastLayer(nodes []int32) (*dbscan.Result, error) {
	o, everyNode := s.options, len(nodes) == s.Data.Nodes()
	if kept := s.paper.Load(); everyNode && kept != nil && kept.k == o.K && kept.radius == o.Radius {
		return kept.Result, nil
	}
	if s.LastLayer == nil {
		return nil, invalidf("the paper preset needs a model's last layer")
	}
	points, err := s.LastLayer(s.ctx)
	if err != nil {
		return nil, err
	}
	if !everyNode {
		points = pickRows(points, nodes)
	}
	clusters, err := clusterWhole(s.ctx, points, dbscan.Options{Radius: o.Radius, K: o.K, Threads: o.Threads})
	if err == nil && everyNode {
		s.paper.Store(&paperClusters{o.K, o.Radius, clusters})
	}
	return clusters, err
}

// clusterWhole runs DBSCAN on every point. Points lie closer than a sample of
// them does, so a radius chosen on a sample is carried over as the share of
// points that it makes core points.
func clusterWhole(ctx context.Context, points *matrix.Dense, options dbscan.Options) (*dbscan.Result, error) {
	if options.Radius > 0 || points.Rows < options.K {
		return dbscan.Cluster(ctx, points, options)
	}
	rule := radiusRule{bonus: surveyBonus, weight: func(int32) float64 { return 1 }}
	if points.Rows <= mostWhole {
		return dbscan.ClusterChosen(ctx, points, options, rule.choose)
	}
	index, sampled, radius, err := rule.applyToSample(ctx, points, options)
	if err != nil {
		return nil, err
	}
	distances, err := index.KthDistances(ctx)
	if err != nil {
		return nil, err
	}
	cores := len(slices.DeleteFunc(slices.Clone(distances), func(d float64) bool { return d > radius }))
	if index, err = dbscan.NewIndex(ctx, points, options); err != nil {
		return nil, err
	}
	if distances, err = index.KthDistances(ctx); err != nil {
		return nil, err
	}
	return index.Cluster(ctx, slices.Sorted(slices.Values(distances))[(points.Rows-1)*cores/sampled])
}

// widen makes the pool hold the given nodes, which include its own.
func (s *searcher) widen(pool *candidates, nodes []int32) {
	influence := make([]float64, len(nodes))
	for i, v := range pool.nodes {
		at, _ := slices.BinarySearch(nodes, v)
		influence[at] = pool.influence[i]
	}
	*pool = candidates{
		graph: s.Data.Graph.Induced(nodes), influence: influence, nodes: nodes,
		relevance: scores{pool.nodes, pool.relevance}.at(nodes), matched: scores{pool.nodes, pool.matched}.at(nodes),
	}
}
