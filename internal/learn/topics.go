package learn

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/matrix"
)

// TopicWidth is the number of columns that Topics give.
const TopicWidth = 32

// Topics are the mixtures of words that vary most between regions of a graph:
// the principal components of the sparse features, once smoothed over the
// links. They need no labels, and let a few seeds speak for words that none of
// them has.
type Topics struct {
	Directions []float32 // a row of TopicWidth for each sparse column
	Mean       []float32 // of the nodes' projections
}

// Find sets t to the topics of words on g, by subspace iteration.
func (t *Topics) Find(ctx context.Context, g *graph.Graph, words *matrix.Sparse, threads int) error {
	const iterations, hops = 5, 4
	n := g.Nodes()
	byWord, err := scratch.Transpose(words)
	if err != nil {
		return err
	}
	defer scratch.FreeSparse(byWord)
	directions := matrix.NewDense(words.Cols, TopicWidth)
	rng := rand.New(rand.NewPCG(0, 0))
	for i := range directions.Data {
		directions.Data[i] = rng.Float32() - 0.5
	}
	// With a loop at every node, as in a GCN.
	judge, damping := newLinkJudge(g, threads), make([]float32, n)
	for v, strength := range judge.strength {
		damping[v] = float32(1 / math.Sqrt(float64(strength)+1))
	}
	step := linkMatrix(g, threads, func(v int32, _ float64, at int64) float32 {
		return g.Weight(at) * judge.unit * damping[v] * damping[g.Targets[at]]
	})

	at, next := matrix.NewDense(n, TopicWidth), matrix.NewDense(n, TopicWidth)
	for range iterations {
		multiply(ctx, at, kernel.SparseOf(words), directions, threads, nil)
		centre(at)
		for range hops {
			multiply(ctx, next, step, at, threads, func(v int) { kernel.AddScaled(next.Row(v), damping[v]*damping[v], at.Row(v)) })
			at, next = next, at
		}
		centre(at)
		multiply(ctx, directions, kernel.SparseOf(byWord), at, threads, nil)
		orthonormalise(directions)
	}
	multiply(ctx, at, kernel.SparseOf(words), directions, threads, nil)
	t.Directions, t.Mean = directions.Data, centre(at)
	return ctx.Err()
}

// Valid reports whether stored topics suit sparse features of the given width.
func (t *Topics) Valid(cols int) bool {
	return cols > 0 && len(t.Directions) == cols*TopicWidth && len(t.Mean) == TopicWidth
}

// Of gives each row of words as topics, computed as they are read.
func (t *Topics) Of(words *matrix.Sparse) matrix.Rows { return topicRows{t, words} }

type topicRows struct {
	*Topics
	words *matrix.Sparse
}

func (t topicRows) Shape() (rows, cols int) { return t.words.Rows(), TopicWidth }

func (t topicRows) ReadRows(dst []float32, lo, hi int) error {
	const length = 0.5 // beside the words' 1
	out := kernel.View(dst, hi-lo, TopicWidth)
	kernel.SpMM(out, kernel.SparseOf(t.words).Slice(lo, hi), kernel.View(t.Directions, t.words.Cols, TopicWidth), kernel.Set())
	scratch.Done(t.words, lo, hi)
	for v := lo; v < hi; v++ {
		if row := out.Row(v - lo); t.words.Offsets[v+1] > t.words.Offsets[v] {
			kernel.AddScaled(row, -1, t.Mean)
			kernel.ToLength(row, length, row)
		}
	}
	return nil
}

// centre takes each column's mean from it, and returns the means.
func centre(m *matrix.Dense) []float32 {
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

// orthonormalise runs Gram-Schmidt on m's columns. One that adds next to
// nothing to those before it becomes zero.
func orthonormalise(m *matrix.Dense) {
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
