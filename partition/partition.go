// Package partition cuts a graph into parts of near-equal size with few links
// between them, by the multilevel k-way scheme of Karypis and Kumar (1998):
// shrink the graph, split the small graph, and improve the split while growing
// the graph back.
package partition

import (
	"context"
	"fmt"
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/progress"
)

// Coarsening is a way to shrink a graph.
type Coarsening int

const (
	// LabelPropagation merges clusters of limited size. It suits graphs with
	// hubs and communities.
	LabelPropagation Coarsening = iota
	// Matching merges pairs of nodes along their heaviest links.
	Matching
)

// Options adjusts Split. The zero value is the default.
type Options struct {
	Coarsening Coarsening
	Seed       uint64
	Threads    int // 0 means every core
	Progress   progress.Func
}

const (
	// nodesPerPart is about how many nodes a part has in the smallest graph.
	nodesPerPart = 30
	leastNodes   = 1000 // that the smallest graph should have, however few the parts
	// maxWorkers bounds memory: each worker keeps a number for every node.
	maxWorkers = 16
)

// Split gives each node of g a part from 0 to k-1, keeping the weight of the
// links between parts low. No part is empty or has more than 1.03 × ⌈n/k⌉ of
// the n nodes. The same graph and seed give the same parts on any number of
// threads.
func Split(ctx context.Context, g *graph.Graph, k int, opts Options) ([]int32, error) {
	n := g.Nodes()
	switch {
	case k < 1:
		return nil, fmt.Errorf("cannot split a graph into %d parts; ask for 1 or more", k)
	case k > n:
		return nil, fmt.Errorf("cannot split %d nodes into %d parts; ask for at most %d", n, k, n)
	case k == 1:
		return make([]int32, n), nil
	}
	j := newJob(ctx, min(parallel.Workers(opts.Threads), maxWorkers), opts.Seed, opts.Coarsening)
	opts.Progress.Report("partitioning", 0, 0)

	levels, err := j.coarsen(finest(g), max(k*nodesPerPart, leastNodes))
	if err != nil {
		return nil, err
	}
	part, err := j.bisectRepeatedly(levels[len(levels)-1], k)
	if err != nil {
		return nil, err
	}
	for i, l := range slices.Backward(levels) {
		part = l.project(part)
		if err := j.refine(l, part, k); err != nil {
			return nil, err
		}
		levels[i] = nil
		opts.Progress.Report("partitioning", len(levels)-i, len(levels))
	}
	return part, nil
}

// sizeLimit is the most nodes that one of k parts may hold.
func sizeLimit(nodes, k int) int { return (nodes + k - 1) / k * 103 / 100 }

// Cut is the total weight of the links between different parts.
func Cut(g *graph.Graph, part []int32) float64 {
	var cut float64
	for link := range g.All() {
		if part[link.Source] != part[link.Target] {
			cut += float64(link.Weight)
		}
	}
	return cut
}

// Imbalance is the size of the largest of k parts over ⌈n/k⌉, the least it
// could be. It is 1 for an even split.
func Imbalance(part []int32, k int) float64 {
	sizes := make([]int, k)
	for _, p := range part {
		sizes[p]++
	}
	return float64(slices.Max(sizes)) / float64((len(part)+k-1)/k)
}
