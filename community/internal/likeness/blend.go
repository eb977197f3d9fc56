package likeness

import (
	"context"
	"math"
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/algebra"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/matrix"
)

// Smooth gives each node the mean of the points that a short walk from it
// meets, with some of its own. The result is centred, and of unit length.
func Smooth(ctx context.Context, g *graph.Graph, points *matrix.Dense, steps, threads int) *Cloud {
	// Of 10 to 20 steps that restart 5 to 10% of the time, with up to half of the
	// node's own point, all score within a point of NMI on seven graphs.
	const restart, own = 0.05, 0.3
	walk, buffers := averaging(g, threads), [2]*matrix.Dense{matrix.NewDense(points.Rows, Width), matrix.NewDense(points.Rows, Width)}
	at := points
	for step := range steps {
		next := buffers[step%2]
		algebra.Multiply(ctx, next, walk, at, threads, func(v int) {
			if row := next.Row(v); g.Degree(int32(v)) == 0 {
				copy(row, points.Row(v))
			} else {
				kernel.Scale(row, 1-restart, row)
				kernel.AddScaled(row, restart, points.Row(v))
			}
		})
		at = next
	}
	Centre(at)
	for v := range at.Rows {
		kernel.AddScaled(at.Row(v), own, points.Row(v))
		kernel.ToLength(at.Row(v), 1, at.Row(v))
	}
	return newCloud(g, at, threads)
}

// Blend is g with a link from each node to the given number of those nearest to
// it, which together weigh as much as g's own. With none to add, it weighs g's
// links by how alike their ends are.
func (c *Cloud) Blend(ctx context.Context, neighbours, threads int) (*graph.Graph, error) {
	g, points := c.g, c.Points
	unit := 1 / g.MeanWeight()
	if neighbours == 0 {
		const sharpness = 2
		weights := algebra.LinkMatrix(g, threads, func(v int32, _ float64, at int64) float32 {
			alike := kernel.Dot(points.Row(int(v)), points.Row(int(g.Targets[at])))
			return float32(max(1e-30, unit*float64(g.Weight(at))*math.Exp(sharpness*float64(alike))))
		})
		return &graph.Graph{Offsets: g.Offsets, Targets: g.Targets, Weights: weights.Value}, ctx.Err()
	}
	// Nodes without links would find each other, by what kept them from having any, and form communities of leftovers.
	unlinked := slices.DeleteFunc(list.Indices[int32](g.Nodes()), func(v int32) bool { return g.Degree(v) > 0 })
	if 2*len(unlinked) > g.Nodes() {
		unlinked = nil
	}
	near, err := nearest(ctx, points, unlinked, neighbours, threads)
	if err != nil {
		return nil, err
	}
	var b graph.Builder
	for l := range g.All() {
		b.AddWeighted(l.Source, l.Target, float32(max(1e-30, unit*float64(l.Weight))))
	}
	weight := float32(max(g.Links(), 1)) / float32(len(near.Slots))
	for v := range points.Rows {
		for _, other := range near.Row(v) {
			if !other.IsEmpty() {
				b.AddWeighted(int32(v), other.Label, weight)
			}
		}
	}
	blended, _ := b.Build(g.Nodes(), threads)
	return blended, nil
}
