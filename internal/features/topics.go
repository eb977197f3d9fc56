package features

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/algebra"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/memory"
	"github.com/kith/kith/internal/modelfile"
	"github.com/kith/kith/matrix"
)

const topicWidth = 32

// topics are the mixtures of words that vary most between regions of a graph:
// the principal components of the sparse features, once smoothed over the
// links. They need no labels, and let a few seeds speak for words that none of
// them has.
type topics struct {
	directions []float32 // a row of topicWidth for each sparse column
	mean       []float32 // of the nodes' projections
}

func (*topics) Choose(c *Choice) (bool, error) { return !c.Bare && c.Given.Sparse > 2*topicWidth, nil }

func (*topics) Width() Width { return Width{Dense: topicWidth} }

func (*topics) Plan(before Shape, fitting bool, p *memory.Plan) {
	if fitting {
		p.Keep(memory.Floats(before.Sparse, topicWidth))
		p.Step(memory.Transposed(before.Entries), memory.Floats(2*before.Nodes+before.Sparse, topicWidth), memory.Bytes(8*before.Links+8*before.Nodes))
	}
}

func (t *topics) Add(ctx context.Context, in *Input) (err error) {
	if in.Fitting {
		err = t.find(ctx, in.Data.Graph, in.Sparse, in.Threads)
	}
	in.addDense(topicRows{t, in.Sparse})
	return err
}

func (t *topics) Bind(b *modelfile.Binder) {
	modelfile.Bind(b, "topics.directions", &t.directions)
	modelfile.Bind(b, "topics.mean", &t.mean)
}

func (t *topics) Valid(before Width) bool {
	return before.Sparse > 0 && len(t.directions) == before.Sparse*topicWidth && len(t.mean) == topicWidth
}

// find sets t to the topics of words on g, by subspace iteration.
func (t *topics) find(ctx context.Context, g *graph.Graph, words *matrix.Sparse, threads int) error {
	const iterations, hops = 5, 4
	n := g.Nodes()
	byWord, err := scratch.Transpose(words)
	if err != nil {
		return err
	}
	defer scratch.FreeSparse(byWord)
	directions := matrix.NewDense(words.Cols, topicWidth)
	rng := rand.New(rand.NewPCG(0, 0))
	for i := range directions.Data {
		directions.Data[i] = rng.Float32() - 0.5
	}
	// With a loop at every node, as in a GCN.
	unit, damping := kernel.Unit(g.MeanWeight()), make([]float32, n)
	for v := range damping {
		strength := float32(g.Strength(int32(v)) * float64(unit))
		damping[v] = float32(1 / math.Sqrt(float64(strength)+1))
	}
	step := algebra.LinkMatrix(g, threads, func(v int32, _ float64, at int64) float32 {
		return g.Weight(at) * unit * damping[v] * damping[g.Targets[at]]
	})

	at, next := matrix.NewDense(n, topicWidth), matrix.NewDense(n, topicWidth)
	for range iterations {
		algebra.Multiply(ctx, at, kernel.SparseOf(words), directions, threads, nil)
		algebra.Centre(at)
		for range hops {
			algebra.Multiply(ctx, next, step, at, threads, func(v int) { kernel.AddScaled(next.Row(v), damping[v]*damping[v], at.Row(v)) })
			at, next = next, at
		}
		algebra.Centre(at)
		algebra.Multiply(ctx, directions, kernel.SparseOf(byWord), at, threads, nil)
		algebra.Orthonormalise(directions)
	}
	algebra.Multiply(ctx, at, kernel.SparseOf(words), directions, threads, nil)
	t.directions, t.mean = directions.Data, algebra.Centre(at)
	return ctx.Err()
}

// topicRows gives each row of words as topics, computed as they are read.
type topicRows struct {
	*topics
	words *matrix.Sparse
}

func (t topicRows) Shape() (rows, cols int) { return t.words.Rows(), topicWidth }

func (t topicRows) ReadRows(dst []float32, lo, hi int) error {
	const length = 0.5 // beside the words' 1
	out := kernel.View(dst, hi-lo, topicWidth)
	kernel.SpMM(out, kernel.SparseOf(t.words).Slice(lo, hi), kernel.View(t.directions, t.words.Cols, topicWidth), kernel.Set())
	scratch.Done(t.words, lo, hi)
	for v := lo; v < hi; v++ {
		if row := out.Row(v - lo); t.words.Offsets[v+1] > t.words.Offsets[v] {
			kernel.AddScaled(row, -1, t.mean)
			kernel.ToLength(row, length, row)
		}
	}
	return nil
}
