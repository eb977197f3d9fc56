package likeness

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/algebra"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

// components is how many principal components the directions are mixed from. 64 lose about 0.4 points of NMI on seven graphs.
const components = 128

// Learn finds the compass of a graph, and says how well one that was learned on
// half the links tells the other half from random pairs. It draws nothing from a
// seed, so repeated fits share their points. There is no compass without attributes.
func Learn(ctx context.Context, g *graph.Graph, a Attributes, threads int) (*Compass, Agreement, error) {
	if sparse, dense := a.Widths(); sparse+dense == 0 {
		return nil, Agreement{}, nil
	}
	c, nodes := &Compass{}, sampleNodes(g, a)
	c.chooseWords(a.Sparse, nodes)
	t, err := c.read(a, nodes)
	if err != nil || t.words.Cols+t.dense.Cols == 0 {
		return nil, Agreement{}, err
	}
	g = g.Induced(nodes)
	basis := t.principalComponents(ctx, g, threads)
	s := newSpace(t.product(basis, threads), threads)

	half := func(side bool) *graph.Graph {
		return g.Filter(func(u, v int32) bool { return parallel.Drawn(0, u, v, 0.5) == side })
	}
	trial := product(s.rows, s.directions(ctx, half(true)))
	agreement := Agree(half(false), trial)
	agreement.Columns = basis.Rows

	directions := s.directions(ctx, g)
	c.Directions, c.Mean = product(basis, directions).Data, product(&matrix.Dense{Rows: 1, Cols: len(s.mean), Data: s.mean}, directions).Data
	return c, agreement, ctx.Err()
}

// principalComponents gives orthonormal mixtures of t's columns that keep most
// of its rows, by subspace iteration.
func (t *table) principalComponents(ctx context.Context, g *graph.Graph, threads int) *matrix.Dense {
	const iterations = 3
	cols := t.words.Cols + t.dense.Cols
	basis := matrix.NewDense(cols, min(cols, components))
	if cols <= components {
		for i := range cols {
			basis.Row(i)[i] = 1
		}
		return basis
	}
	for col, key := range t.fingerprints(g) {
		for i := range components {
			basis.Row(col)[i] = float32(parallel.Random(key+uint64(i))>>40)/(1<<24) - 0.5
		}
	}
	byWord := kernel.SparseOf(t.words.Transpose())
	ofWords := &matrix.Dense{Rows: t.words.Cols, Cols: components, Data: basis.Data[:t.words.Cols*components]}
	for range iterations {
		rows := t.product(basis, threads)
		algebra.Multiply(ctx, ofWords, byWord, rows, threads, nil)
		if t.dense.Cols > 0 {
			kernel.MulAtB(kernel.Of(basis).Slice(t.words.Cols, cols), kernel.Of(&t.dense), kernel.Of(rows), kernel.Set())
		}
		algebra.Orthonormalise(basis)
	}
	return basis
}

// fingerprints gives each column a random state that does not depend on the order
// of the nodes or of the words. A start by the column's number lowers the ARI
// between two orders of cora's rows to 0.81.
func (t *table) fingerprints(g *graph.Graph) []uint64 {
	keys := make([]uint64, t.words.Cols+t.dense.Cols)
	for v := range int32(g.Nodes()) {
		words, _ := t.words.Row(int(v))
		key := parallel.Random(uint64(g.Degree(v))<<32 + uint64(len(words)))
		for _, word := range words {
			keys[word] += key
		}
	}
	for col := range t.dense.Cols {
		keys[t.words.Cols+col] = parallel.Random(uint64(col))
	}
	return keys
}

func (t *table) product(x *matrix.Dense, threads int) *matrix.Dense {
	rows := matrix.NewDense(t.dense.Rows, x.Cols)
	parallel.For(threads, rows.Rows, nodeBlock, func(_, lo, hi int) { t.times(kernel.Of(rows).Slice(lo, hi), x, lo, hi) })
	return rows
}

// space is the sampled nodes, by their principal components.
type space struct {
	rows      *matrix.Dense // centred, but for the blank
	mean      []float32
	whitening mat.TriDense
	threads   int
}

func newSpace(rows *matrix.Dense, threads int) *space {
	// The ridge, in mean variances, keeps rare mixtures from agreeing by chance. 1 and 4 do as well.
	const ridge = 2
	s := &space{rows: rows, mean: meanOf(rows), threads: threads}
	for v := range rows.Rows {
		if !IsBlank(rows.Row(v)) {
			kernel.AddScaled(rows.Row(v), -1, s.mean)
		}
	}
	if factors, ok := ridged(moments(rows, rows, threads), ridge); ok {
		_ = s.whitening.InverseTri(factors.RawU()) // the ridge bounds the condition number
	}
	return s
}

// directions gives the mixtures in which a node is most like the mean of its
// neighbours in g: the generalised eigenvectors of that moment against the
// covariance. Each is scaled by how much more it agrees than noise does.
func (s *space) directions(ctx context.Context, g *graph.Graph) *matrix.Dense {
	width := s.rows.Cols
	directions, around := matrix.NewDense(width, Width), matrix.NewDense(s.rows.Rows, width)
	if s.whitening.IsEmpty() {
		return directions
	}
	algebra.Multiply(ctx, around, averaging(g, s.threads), s.rows, s.threads, nil)
	var whitened, vectors, mixtures mat.Dense
	whitened.Product(s.whitening.T(), moments(s.rows, around, s.threads), &s.whitening)
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(width, whitened.RawMatrix().Data), true) {
		return directions
	}
	eigen.VectorsTo(&vectors)
	mixtures.Mul(&s.whitening, &vectors)
	values := eigen.Values(nil) // in ascending order
	// Noise has a semicircle of eigenvalues about zero, whose edge is a multiple of its last decile.
	const edge = 1.45
	noise := max(0, -edge*values[width/10])
	for k := range min(width, Width) {
		if agreement := values[width-1-k] - noise; agreement > 1e-6 {
			for i := range width {
				directions.Row(i)[k] = float32(mixtures.At(i, width-1-k) * math.Sqrt(agreement))
			}
		}
	}
	return directions
}

// averaging is the matrix that gives each node the mean of its neighbours.
func averaging(g *graph.Graph, threads int) kernel.Sparse {
	return algebra.LinkMatrix(g, threads, func(_ int32, strength float64, at int64) float32 {
		return float32(float64(g.Weight(at)) / strength)
	})
}

// moments is the symmetric part of aᵀb, over the number of rows.
func moments(a, b *matrix.Dense, threads int) *mat.SymDense {
	const block = 4 * nodeBlock
	parts := make([]*matrix.Dense, parallel.Blocks(a.Rows, block))
	parallel.For(threads, a.Rows, block, func(_, lo, hi int) {
		parts[lo/block] = matrix.NewDense(a.Cols, a.Cols)
		kernel.MulAtB(kernel.Of(parts[lo/block]), kernel.Of(a).Slice(lo, hi), kernel.Of(b).Slice(lo, hi), kernel.Set())
	})
	sum := mat.NewSymDense(a.Cols, nil)
	for _, part := range parts {
		for i := range a.Cols {
			for j := i; j < a.Cols; j++ {
				sum.SetSym(i, j, sum.At(i, j)+float64(part.Row(i)[j]+part.Row(j)[i])/float64(2*a.Rows))
			}
		}
	}
	return sum
}

func product(a, b *matrix.Dense) *matrix.Dense {
	ab := matrix.NewDense(a.Rows, b.Cols)
	kernel.Mul(kernel.Of(ab), kernel.Of(a), kernel.Of(b), kernel.Set())
	return ab
}
