package features

import (
	"context"
	"math"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

// A source with no more dense columns than this is taken for numbers that each
// mean something alone, and a wider one for a vector.
const mostNumbers = 24

// mostMeasures bounds the count of what measure gives.
func mostMeasures(numbers int, directed bool) int {
	const ofAnyNode = 4
	if directed {
		return (ofAnyNode + 2 + numbers) * 5
	}
	return (ofAnyNode + numbers) * 3
}

// measure lists what a profile is made of, each with a value for every node: its
// own measures, their means over its neighbours, and the means of those. Where
// links have direction, the means over in-links and over out-links follow.
func measure(ctx context.Context, in *Input, directed bool) (measures [][]float32, own int, err error) {
	g, arcs := in.Data.Graph, in.Data.Arcs
	add := func(of func(v int32) float64) {
		values := make([]float32, g.Nodes())
		err = parallel.Try(ctx, in.Threads, g.Nodes(), nodeBlock, func(_, lo, hi int) error {
			for v := lo; v < hi; v++ {
				values[v] = float32(of(int32(v)))
			}
			return nil
		})
		measures = append(measures, values)
	}
	logOf := func(count int) float64 { return math.Log1p(float64(count)) }

	add(func(v int32) float64 { return logOf(g.Degree(v)) })
	add(func(v int32) float64 { return clustering(g, v) })
	mean := g.MeanWeight() // without weights this measure is constant, and fills no bin
	add(func(v int32) float64 { return math.Log1p((g.Strength(v) + mean) / mean / float64(g.Degree(v)+1)) })
	if m := in.Sparse; m != nil {
		add(func(v int32) float64 { return logOf(int(m.Offsets[v+1] - m.Offsets[v])) })
	}
	if in.numbers != nil {
		numbers, err := matrix.Load(in.numbers)
		if err != nil {
			return nil, 0, err
		}
		for col := range numbers.Cols {
			add(func(v int32) float64 { return float64(numbers.Row(int(v))[col]) })
		}
	}
	var outDegrees []int32
	if directed {
		if arcs == nil {
			arcs = g.Mutual()
		}
		outDegrees = arcs.OutDegrees()
		add(func(v int32) float64 { return logOf(len(arcs.Into(v))) })
		add(func(v int32) float64 { return logOf(int(outDegrees[v])) })
	}

	own = len(measures)
	for i := range 2 * own {
		add(func(v int32) float64 { return meanOver(g.Neighbours(v), measures[i]) })
	}
	for i := 0; i < own && directed; i++ {
		add(func(v int32) float64 { return meanOver(arcs.Into(v), measures[i]) })
		sums := make([]float64, g.Nodes())
		for arc := range arcs.All() {
			sums[arc.Source] += float64(measures[i][arc.Target])
		}
		add(func(v int32) float64 { return sums[v] / float64(max(1, outDegrees[v])) })
	}
	return measures, own, err
}

func meanOver(nodes []int32, values []float32) (mean float64) {
	for _, u := range nodes {
		mean += float64(values[u])
	}
	return mean / float64(max(1, len(nodes)))
}

// clustering is the share of the pairs of v's neighbours that are linked, or of a sample of them.
func clustering(g *graph.Graph, v int32) float64 {
	const mostPairs = 128
	around := g.Neighbours(v)
	n, linked := len(around), 0
	pairs := min(n*(n-1)/2, mostPairs)
	for pair := range pairs {
		a, gap := pair%n, pair/n // which lists each pair once
		if pairs == mostPairs {
			draw := parallel.Random(uint64(pair))
			a, gap = int(draw>>33)%n, int(draw&math.MaxInt32)%(n-1)
		}
		if list.Has(g.Neighbours(around[a]), around[(a+1+gap)%n]) {
			linked++
		}
	}
	return float64(linked) / float64(max(1, pairs))
}
