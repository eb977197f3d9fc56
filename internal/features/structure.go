package features

import (
	"context"
	"errors"
	"hash/fnv"
	"math"
	"math/rand/v2"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/algebra"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/memory"
	"github.com/kith/kith/internal/modelfile"
	"github.com/kith/kith/matrix"
)

const (
	structureWidth = 96
	// With fewer attributes than this, a default fit adds structure.
	fewAttributes = 16
	nodeBlock     = 1024
)

// structure stands in for attributes where nodes have none: a random
// projection of where short walks from each node end (Chen et al., 2019).
// Walks have even lengths, so that nodes with the same neighbours come out
// alike even if they are never linked. A node's random vector depends only on
// its id, so the result changes little when the graph grows.
type structure struct{}

func (*structure) Choose(c *Choice) (bool, error) {
	return c.Given.Total() == 0 || c.Given.Total() < fewAttributes && !c.Bare, nil
}

func (*structure) Width() Width { return Width{Dense: structureWidth} }

func (*structure) Plan(before Shape, _ bool, p *memory.Plan) {
	p.Keep(memory.Matrix(before.Nodes, structureWidth))
	p.Step(memory.Matrix(before.Nodes, structureWidth), memory.Floats(before.Nodes, structureWidth+1), memory.Bytes(8*before.Links))
}

func (*structure) Add(ctx context.Context, in *Input) error {
	sum, spare := in.Budget.Matrix(in.Data.Nodes(), structureWidth), in.Budget.Matrix(in.Data.Nodes(), structureWidth)
	in.structured, in.unstructured = true, in.Dense
	in.addDense(sum)
	return errors.Join(sumWalks(ctx, in.Data.Graph, &in.Data.IDs, sum, spare, in.Threads), matrix.Close(spare))
}

func (*structure) Bind(*modelfile.Binder) {}

func (*structure) Valid(Width) bool { return true }

// sumWalks writes the structure to sum, and overwrites spare.
func sumWalks(ctx context.Context, g *graph.Graph, ids *dataset.Strings, sum, spare memory.Store, threads int) error {
	const longestWalk = 6
	n := g.Nodes()
	at := matrix.NewDense(n, structureWidth)
	damping := make([]float32, n) // hubs are on every walk and tell little
	parallel.For(threads, n, nodeBlock, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			randomSigns(at.Row(v), ids.View(v))
			damping[v] = float32(1 / math.Sqrt(float64(max(1, g.Degree(int32(v))))))
		}
	})
	step := algebra.LinkMatrix(g, threads, func(_ int32, strength float64, at int64) float32 {
		return float32(float64(g.Weight(at))/strength) * damping[g.Targets[at]]
	})
	buffers := make([][]float32, parallel.Workers(threads))
	for length := 1; length <= longestWalk; length++ {
		err := parallel.Try(ctx, threads, n, nodeBlock, func(worker, lo, hi int) error {
			size := (hi - lo) * structureWidth
			buffers[worker] = list.Resize(buffers[worker], 2*size)
			next := &matrix.Dense{Rows: hi - lo, Cols: structureWidth, Data: buffers[worker][:size]}
			total := &matrix.Dense{Rows: hi - lo, Cols: structureWidth, Data: buffers[worker][size:]}
			kernel.SpMM(kernel.Of(next), step.Slice(lo, hi), kernel.Of(at), kernel.Set())
			rowsToLength(next)
			if err := spare.WriteRows(lo, next); err != nil || length%2 == 1 {
				return err
			}
			if length == 2 {
				clear(total.Data)
			} else if err := sum.ReadRows(total.Data, lo, hi); err != nil {
				return err
			}
			if kernel.AddScaled(total.Data, 1, next.Data); length == longestWalk {
				rowsToLength(total)
			}
			return sum.WriteRows(lo, total)
		})
		if err == nil && length < longestWalk {
			err = spare.ReadRows(at.Data, 0, n)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func rowsToLength(m *matrix.Dense) {
	for row := range m.Rows {
		kernel.ToLength(m.Row(row), 1, m.Row(row))
	}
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
