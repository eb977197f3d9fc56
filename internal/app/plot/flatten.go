package plot

import (
	"context"
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/app/layout"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

func flatten(ctx context.Context, sample *matrix.Dense, o EmbeddingOptions) (s scene, note string, err error) {
	if o.Linear {
		// Each axis has unit length, so a point's share of the area is about 1/rows.
		s = scene{layout.Principal(sample), slices.Repeat([]float64{0.3 / float64(sample.Rows)}, sample.Rows)}
		return s, "The first two principal components.", nil
	}
	k := min(10, sample.Rows/3)
	g, err := nearestNeighbours(ctx, sample, k, o.Threads)
	if err != nil {
		return s, "", err
	}
	s.radii = slices.Repeat([]float64{1}, sample.Rows)
	s.points, err = layout.Place(ctx, g, layout.Options{Fill: 0.14, Pull: 12, Seed: o.Seed, Threads: o.Threads})
	return s, english.Sprintf("Laid out by each point's %d nearest neighbours; longer distances mean little.", k), err
}

func nearestNeighbours(ctx context.Context, points *matrix.Dense, k, threads int) (*graph.Graph, error) {
	const block = 128
	n := points.Rows
	all := kernel.View(points.Data, n, points.Cols)
	halves := make([]float32, n) // of the squared lengths
	for i := range halves {
		for _, x := range points.Row(i) {
			halves[i] += x * x / 2
		}
	}
	nearest := make([][]int32, n)
	err := parallel.Try(ctx, threads, n, block, func(_, lo, hi int) error {
		// The nearest to p has the least |q|²/2 - p·q.
		far := kernel.View(make([]float32, (hi-lo)*n), hi-lo, n)
		kernel.MulABt(far, all.Slice(lo, hi), all, kernel.Blend{Alpha: -1, Beta: -1, Base: kernel.Repeat(halves, hi-lo)})
		for i := lo; i < hi; i++ {
			nearest[i] = least(far.Row(i-lo), k, i)
		}
		return nil
	})
	var b graph.Builder
	for i, others := range nearest {
		for _, j := range others {
			b.Add(int32(i), j)
		}
	}
	g, _ := b.Build(n, threads)
	return g, err
}

// least finds the k smallest values other than one. Ties go by a start that
// differs for each, so that equal points do not all choose the same few.
func least(values []float32, k, except int) (best []int32) {
	start := int(uint32(except) * 2654435761 % uint32(len(values)))
	for step := 0; step < len(values) && k > 0; step++ {
		j := start + step
		if j >= len(values) {
			j -= len(values)
		}
		at := len(best)
		for at > 0 && values[j] < values[best[at-1]] {
			at--
		}
		if at < k && j != except {
			best = slices.Insert(best[:min(len(best), k-1)], at, int32(j))
		}
	}
	return best
}
