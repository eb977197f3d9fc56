package gnn

import (
	"cmp"
	"context"
	"fmt"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/matrix"
)

// Network is a trained network.
type Network struct {
	Config  Config
	Classes int
	// Weights holds the layers in order: each one's matrices, with a row for
	// each input, and then its bias.
	Weights []float32
}

// Output receives a network's results a range of nodes at a time, in ascending
// order: rows starts at node lo, and is reused after the call. Either function
// may be nil. Calls never overlap, and a node's embedding comes before its logits.
type Output struct {
	Embeddings func(lo int, rows *matrix.Dense) error
	Logits     func(lo int, rows *matrix.Dense) error
}

// Infer runs the network over all of g, layer by layer, with no link cut. g need
// not be the graph it was trained on, but the features must have the same columns.
func (n Network) Infer(ctx context.Context, g *graph.Graph, features Features, out Output, opts Options) error {
	features, err := features.checked(g.Nodes())
	if err != nil {
		return err
	}
	if s := features.Seeds; s != nil && n.Config.Hints > 0 && (s.Nodes() != g.Nodes() || len(s.Names) != n.Classes) {
		return fmt.Errorf("the seeds must be of %d nodes and %d communities", g.Nodes(), n.Classes)
	}
	sweeps, err := n.sweeps(features.shape(n.Classes), out)
	if g.Nodes() == 0 {
		return err
	}
	for _, s := range sweeps {
		if err := newInference(ctx, s.plan, n.Weights, newSpreader(g, s.plan, opts.Threads), n.input(features, g.Nodes(), s), opts).run(s); err != nil {
			return err
		}
	}
	return err
}

// A sweep is a plan to run over the graph, and what is wanted of it.
type sweep struct {
	plan *plan
	out  Output
}

// sweeps lists what must be run to give out.
func (n Network) sweeps(shape shape, out Output) (sweeps []sweep, err error) {
	whole, err := checkedPlan(n.Config, shape)
	if err != nil {
		return nil, err
	}
	if len(n.Weights) != whole.weights {
		return nil, fmt.Errorf("the network has %d weights, but %d features would need %d", len(n.Weights), shape.sparseCols+shape.denseCols, whole.weights)
	}
	if out.Embeddings != nil && n.Config.embedsApart(n.Classes) {
		sweeps = append(sweeps, sweep{newEmbeddingPlan(n.Config, shape), Output{Embeddings: out.Embeddings}})
		out.Embeddings = nil
	} else if out.Embeddings != nil && n.Config.Hints > 0 {
		sweeps = append(sweeps, sweep{whole, Output{Embeddings: out.Embeddings}})
		out.Embeddings = nil
	}
	if out.Embeddings != nil || out.Logits != nil {
		sweeps = append(sweeps, sweep{whole, out})
	}
	return sweeps, nil
}

// last is the last stage that the sweep needs.
func (s sweep) last() int {
	if s.out.Logits != nil {
		return s.plan.output.stage
	}
	return s.plan.embedding.stage
}

// inferTile is the rows that go through a stage together.
const inferTile = 96

// inference runs a plan on a whole graph. Only the tensors that a later stage
// reads are kept, in tables; the others exist for a range of nodes at a time.
type inference struct {
	ctx      context.Context
	plan     *plan
	weights  []float32
	features Features
	opts     Options
	links    *spreader
	tables   *tables

	chunkRows int          // how many nodes go through a stage at a time
	windows   []kernel.Mat // by tensor: its rows for those nodes
	buffers   [][]float32  // for the windows that are not views of a table
	emitted   matrix.Dense
	noDropout []byte
}

func inferChunkRows(threads int) int { return inferTile * max(32, 4*parallel.Workers(threads)) }

func newInference(ctx context.Context, p *plan, weights []float32, links *spreader, features Features, opts Options) *inference {
	return &inference{
		ctx: ctx, plan: p, weights: weights, features: features, opts: opts,
		links: links, tables: newTables(p, len(links.scale), features.Dense, opts),
		chunkRows: inferChunkRows(opts.Threads), windows: make([]kernel.Mat, len(p.tensors)),
		noDropout: make([]byte, inferTile*widest(p.tensors)),
	}
}

func (f *inference) run(wanted sweep) error {
	out, last, label := wanted.out, wanted.last(), "embedding"
	if out.Embeddings == nil {
		label = "classifying"
	}
	nodes := f.tables.nodes
	f.tables.reserve(f.chunkRows)
	for s, stage := range f.plan.stages[:last+1] {
		if err := f.tables.open(s); err != nil {
			return err
		}
		// Spreading a source that is in scratch reads all of it, so it is done
		// for as many nodes at once as memory allows.
		span := f.chunkRows
		if source := stage[0].source; source != nil && !f.tables.resident(source) {
			span, _ = f.tables.spans(f.chunkRows)
		}
		for first := 0; first < nodes; first += span {
			end := min(first+span, nodes)
			spread, err := f.spread(stage[0], first, end)
			for lo := first; lo < end && err == nil; lo += f.chunkRows {
				hi := min(lo+f.chunkRows, end)
				err = f.runChunk(stage, spread.Slice(lo-first, hi-first), lo, hi, out)
				f.opts.Progress.Report(label, s*nodes+hi, (last+1)*nodes)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// spread is nodes lo to hi-1 of the spread source of t, if it has one, with t's
// bias or base. Each sum takes its terms in node order however many ranges the
// source is read in, so the memory allowed does not change a bit of it.
func (f *inference) spread(t *tensor, lo, hi int) (kernel.Mat, error) {
	if t.source == nil {
		return kernel.Mat{}, nil
	}
	out := f.tables.window(t, lo, hi, &f.tables.sums)
	base, err := f.tables.read(t.base, lo, hi, &out.Data)
	if err != nil {
		return out, err
	}
	var scores kernel.Mat
	if t.scores != nil {
		scores = f.tables.of[t.scores.id].mat
	}
	nodes, span := f.tables.nodes, f.tables.nodes
	if !f.tables.resident(t.source) {
		_, span = f.tables.spans(f.chunkRows)
	}
	for from := 0; from < nodes && err == nil; from += span {
		var source kernel.Mat
		if source, err = f.tables.read(t.source, from, min(from+span, nodes), &f.tables.sources); err != nil {
			break
		}
		err = parallel.Try(f.ctx, f.opts.Threads, hi-lo, inferTile, func(worker, i, j int) error {
			dst := out.Slice(i, j)
			blend := t.start(base.Slice(i, j), j-i, f.weights, t.sourceScale)
			if from > 0 {
				blend.Beta, blend.Base = 1, dst
			}
			if from+span < nodes {
				blend.Alpha = 1
			}
			f.links.spread(worker, t, dst, lo+i, source, from, scores, blend)
			return nil
		})
	}
	return out, err
}

// runChunk takes nodes lo to hi-1 through the rest of a stage.
func (f *inference) runChunk(stage []*tensor, spread kernel.Mat, lo, hi int, out Output) error {
	if err := f.openWindows(stage, spread, lo, hi); err != nil {
		return err
	}
	err := parallel.Try(f.ctx, f.opts.Threads, hi-lo, inferTile, func(_, i, j int) error {
		var sparse kernel.Sparse
		if m := f.features.Sparse; m != nil {
			sparse = kernel.SparseOf(m).Slice(lo+i, lo+j)
			defer scratch.Done(m, lo+i, lo+j)
		}
		r := rowRange{f.windows, i, j}
		for _, t := range stage {
			if t == f.plan.dense {
				continue
			}
			t.sum(r, sparse, f.weights)
			if t.normalised {
				normalise(r.of(t), nil)
			} else if t.relu {
				kernel.Dropout(0).ReLU(flat(r.of(t)), f.noDropout)
			}
		}
		return nil
	})
	for _, t := range stage {
		if err == nil {
			err = f.tables.write(t, f.windows[t.id], lo)
		}
		if err == nil && t == f.plan.embedding {
			err = f.emit(out.Embeddings, f.windows[t.id], lo)
		}
		if err == nil && t == f.plan.output {
			err = f.emit(out.Logits, f.windows[t.id], lo)
		}
	}
	return cmp.Or(err, f.ctx.Err())
}

// openWindows finds the rows of the tensors that a stage reads and writes.
func (f *inference) openWindows(stage []*tensor, spread kernel.Mat, lo, hi int) (err error) {
	s, used := stage[0].stage, 0
	for _, t := range f.plan.tensors {
		reads := t.readInPlaceBy(s) && (t.stage < s || t == f.plan.dense)
		if !reads && (t.stage != s || t == f.plan.dense) {
			continue
		}
		if used++; used > len(f.buffers) {
			f.buffers = append(f.buffers, nil)
		}
		switch buffer := &f.buffers[used-1]; {
		case reads:
			if f.windows[t.id], err = f.tables.read(t, lo, hi, buffer); err != nil {
				return err
			}
		case t.source != nil:
			f.windows[t.id] = spread
		default:
			f.windows[t.id] = f.tables.window(t, lo, hi, buffer)
		}
	}
	return nil
}

// readInPlaceBy reports whether a stage reads t's rows after its spreading.
func (t *tensor) readInPlaceBy(stage int) bool {
	for _, u := range t.uses {
		if u.by.stage == stage && (u.as == asTerm || u.as == asBase && u.by.source == nil) {
			return true
		}
	}
	return false
}

func (f *inference) emit(to func(int, *matrix.Dense) error, rows kernel.Mat, lo int) error {
	if to == nil {
		return nil
	}
	f.emitted = matrix.Dense{Rows: rows.Rows, Cols: rows.Cols, Data: list.Resize(f.emitted.Data, rows.Rows*rows.Cols)}
	for i := range rows.Rows {
		copy(f.emitted.Row(i), rows.Row(i))
	}
	return to(lo, &f.emitted)
}
