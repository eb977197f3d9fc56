package linegraph

import (
	"context"

	"github.com/kith/kith/internal/base/tally"
)

// lineGraph multiplies by the weight matrix of the line graph, in which two
// links are neighbours if they share a node. It works star by star, so each
// link gets its product in two halves, one from each end. The link's own weight,
// a factor of both, is left out.
type lineGraph struct {
	network
	limit    int // stars of a higher degree are sketched
	exact    similarities
	sketches map[int32]*sketch
	scales   []float32 // for each star, 1 over the mean weight of its links
	workers  []worker
}

// worker is one thread's scratch space.
type worker struct {
	tally *tally.Tally

	warmed int32 // keeps warmUp from being optimised away

	// For exact stars.
	rowOf  []int32 // 1 + a label's row in sums, or 0
	labels []int32 // the label of each row
	terms  []term
	sums   []float32
	top    []uint32

	sketcher sketcher

	_ [64]byte // keeps threads off each other's cache lines
}

func newLineGraph(ctx context.Context, net network, limit, labels int, options Options) (*lineGraph, error) {
	l := &lineGraph{network: net, limit: limit, scales: make([]float32, net.Nodes()), workers: make([]worker, options.Threads)}
	tallies := tally.ForWorkers(options.Threads, labels)
	for i := range l.workers {
		l.workers[i] = worker{tally: &tallies[i], rowOf: make([]int32, labels, labels+16)}
	}
	for k := range int32(net.Nodes()) {
		if d := float64(net.Degree(k)); d > 1 {
			l.scales[k] = float32(d / net.Strength(k))
		}
	}
	var err error
	if l.exact, err = newSimilarities(ctx, net, l.limit, options.Threads); err != nil {
		return nil, err
	}
	l.sketches, err = newSketches(ctx, net, l.limit, options.Seed, options.Threads)
	return l, err
}

// star gives the links of k.
func (l *lineGraph) star(k int32) star {
	return star{l.ends[l.Offsets[k]:l.Offsets[k+1]], l.WeightsOf(k), l.scales[k]}
}

// star is the links of one node.
type star struct {
	ends    []int32
	weights []float32 // may be nil
	scale   float32
}

// factor is what the labels of the link at a place count for in the star.
func (s *star) factor(place int) float32 {
	if s.weights == nil {
		return s.scale
	}
	return s.scale * s.weights[place]
}
