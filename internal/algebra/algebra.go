// Package algebra has the steps of subspace iteration on a graph.
package algebra

import (
	"context"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

const nodeBlock = 1024

// LinkMatrix has an entry for each of g's links, at both its ends.
func LinkMatrix(g *graph.Graph, threads int, entry func(v int32, strength float64, at int64) float32) kernel.Sparse {
	values := make([]float32, len(g.Targets))
	parallel.For(threads, g.Nodes(), nodeBlock, func(_, lo, hi int) {
		for v := int32(lo); v < int32(hi); v++ {
			strength := g.Strength(v)
			for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
				values[at] = entry(v, strength, at)
			}
		}
	})
	return kernel.SparseOf(&matrix.Sparse{Offsets: g.Offsets, Indices: g.Targets, Values: values})
}

// Multiply sets dst to s·x, and calls finish, if any, on each row while it is
// in the cache. It does nothing once ctx is done.
func Multiply(ctx context.Context, dst *matrix.Dense, s kernel.Sparse, x *matrix.Dense, threads int, finish func(row int)) {
	_ = parallel.Try(ctx, threads, dst.Rows, nodeBlock, func(_, lo, hi int) error {
		// In runs, since a block of common words may have most of a matrix that is on disk.
		for first, row := lo, lo+1; row <= hi; row++ {
			if start, end := s.Start[first], s.End[row-1]; row == hi || end-start >= mapped.Page {
				kernel.SpMM(kernel.Of(dst).Slice(first, row), s.Slice(first, row), kernel.Of(x), kernel.Set())
				mapped.Done(s.Index[start:end])
				mapped.Done(s.Value[start:end])
				first = row
			}
		}
		for row := lo; row < hi && finish != nil; row++ {
			finish(row)
		}
		return nil
	})
}

// Centre takes each column's mean from it, and returns the means.
func Centre(m *matrix.Dense) []float32 {
	mean, partial := make([]float32, m.Cols), make([]float32, m.Cols)
	parallel.For(1, m.Rows, nodeBlock, func(_, lo, hi int) { // in blocks, to keep the sum exact enough
		clear(partial)
		for v := lo; v < hi; v++ {
			kernel.AddScaled(partial, 1, m.Row(v))
		}
		kernel.AddScaled(mean, 1/float32(m.Rows), partial)
	})
	for v := range m.Rows {
		kernel.AddScaled(m.Row(v), -1, mean)
	}
	return mean
}

// Orthonormalise runs Gram-Schmidt on m's columns. One that adds next to
// nothing to those before it becomes zero. gonum's QR takes 57 ms to its 16 on 8,180 × 32.
func Orthonormalise(m *matrix.Dense) {
	columns := matrix.NewDense(m.Cols, m.Rows)
	kernel.Transpose(kernel.Of(columns), kernel.Of(m))
	for i := range columns.Rows {
		column := columns.Row(i)
		kernel.ToLength(column, 1, column)
		for j := range i {
			kernel.AddScaled(column, -kernel.Dot(column, columns.Row(j)), columns.Row(j))
		}
		if kernel.Dot(column, column) < 1e-8 {
			clear(column)
		}
		kernel.ToLength(column, 1, column)
	}
	kernel.Transpose(kernel.Of(m), kernel.Of(columns))
}
