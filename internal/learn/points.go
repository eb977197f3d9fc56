package learn

import (
	"context"
	"math/rand/v2"

	"github.com/kith/kith/internal/algebra"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/matrix"
)

const (
	pointWidth = 64
	// Wider sparse features are among the dense ones already, as topics.
	mostPointWords = 64
)

// points places the nodes by their features, smoothed over the links, at unit
// length. It uses no labels: a network would fold what it was never taught into
// what it was.
func (t *Task) points(ctx context.Context, threads int) (*matrix.Dense, error) {
	const hops, carry = 6, 0.9
	own, err := t.projection()
	if err != nil {
		return nil, err
	}
	g := t.Graph
	loop := g.MeanWeight()
	step := algebra.LinkMatrix(g, threads, func(_ int32, strength float64, at int64) float32 {
		return float32(carry * float64(g.Weight(at)) / (strength + loop))
	})
	at, next := matrix.NewDense(own.Rows, own.Cols), matrix.NewDense(own.Rows, own.Cols)
	copy(at.Data, own.Data)
	for range hops {
		algebra.Multiply(ctx, next, step, at, threads, func(v int) {
			kernel.AddScaled(next.Row(v), float32(carry*loop/(g.Strength(int32(v))+loop)), at.Row(v))
			kernel.AddScaled(next.Row(v), 1-carry, own.Row(v))
		})
		at, next = next, at
	}
	algebra.Centre(at)
	for v := range at.Rows {
		kernel.ToLength(at.Row(v), 1, at.Row(v))
	}
	return at, ctx.Err()
}

// projection is t's features in at most pointWidth columns, at random angles.
func (t *Task) projection() (*matrix.Dense, error) {
	size, words := t.Size(0), t.Features.Sparse
	if size.SparseCols > mostPointWords && size.DenseCols > 0 {
		size.SparseCols = 0
	}
	cols := size.SparseCols + size.DenseCols
	directions, rng := matrix.NewDense(cols, min(cols, pointWidth)), rand.New(rand.NewPCG(0, 0))
	for i := range directions.Data {
		directions.Data[i] = rng.Float32() - 0.5
	}
	algebra.Orthonormalise(directions)
	projected := matrix.NewDense(size.Nodes, directions.Cols)
	if size.SparseCols > 0 {
		kernel.SpMM(kernel.Of(projected), kernel.SparseOf(words), kernel.Of(directions).Slice(0, words.Cols), kernel.Set())
	}
	if size.DenseCols == 0 {
		return projected, nil
	}
	return projected, matrix.Scan(t.Features.Dense, func(first int, block *matrix.Dense) error {
		dst := kernel.Of(projected).Slice(first, first+block.Rows)
		kernel.Mul(dst, kernel.Of(block), kernel.Of(directions).Slice(size.SparseCols, cols), kernel.Onto(dst))
		return nil
	})
}
