package learn

import (
	"context"
	"hash/fnv"
	"math"
	"math/rand/v2"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/kernel"
	"github.com/kith/kith/internal/parallel"
	"github.com/kith/kith/matrix"
)

// StructureWidth is the number of columns that Structure gives.
const StructureWidth = 96

// Structure stands in for attributes where nodes have none: a random
// projection of where short walks from each node end (Chen et al., 2019).
// Walks have even lengths, so that nodes with the same neighbours come out
// alike even if they are never linked. A node's random vector depends only on
// its id, so the result changes little when the graph grows.
func Structure(ctx context.Context, g *graph.Graph, ids *dataset.Strings, threads int) (*matrix.Dense, error) {
	const longestWalk = 6
	n := g.Nodes()
	sum, at, next := matrix.NewDense(n, StructureWidth), matrix.NewDense(n, StructureWidth), matrix.NewDense(n, StructureWidth)
	damping := make([]float32, n) // hubs are on every walk and tell little
	parallel.For(threads, n, nodeBlock, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			randomSigns(at.Row(v), ids.View(v))
			damping[v] = float32(1 / math.Sqrt(float64(max(1, g.Degree(int32(v))))))
		}
	})
	step := linkMatrix(g, threads, func(_ int32, strength float64, at int64) float32 {
		return float32(float64(g.Weight(at))/strength) * damping[g.Targets[at]]
	})
	for length := 1; length <= longestWalk; length++ {
		multiply(ctx, next, step, at, threads, func(v int) {
			kernel.ToLength(next.Row(v), 1, next.Row(v))
			if length%2 == 0 {
				kernel.AddScaled(sum.Row(v), 1, next.Row(v))
			}
			if length == longestWalk {
				kernel.ToLength(sum.Row(v), 1, sum.Row(v))
			}
		})
		at, next = next, at
	}
	return sum, ctx.Err()
}

func randomSigns(row []float32, id string) {
	hash := fnv.New64a()
	hash.Write([]byte(id))
	source := rand.NewPCG(hash.Sum64(), 0)
	var bits uint64
	for i := range row {
		if i%64 == 0 {
			bits = source.Uint64()
		}
		row[i] = float32(bits>>(i%64)&1)*2 - 1
	}
}
