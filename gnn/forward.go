package gnn

import (
	"context"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

// A pass runs a plan on a batch. It keeps one matrix for each tensor, which
// holds its values after forward and its gradient after backward.
type pass struct {
	plan    *plan
	crew    *crew
	weights []float32
	seeds   *cover.Cover // by place in the order of the data
	workers []workspace

	ctx   context.Context
	batch *batch
	noise noise
	stage int

	mats      []kernel.Mat  // by tensor
	factors   [][]float32   // by tensor: what normalising multiplied each row by
	attention []attended    // by stage
	sparse    kernel.Sparse // the rows' sparse features, after dropout

	forwardBody func(worker, chunk int)
}

// noise is the dropout of one step. The zero value is none.
type noise struct {
	values, nodes kernel.Dropout
	veil          veil
	key           uint64
}

func newNoise(c *Config, key uint64) noise {
	return noise{kernel.NewDropout(c.Dropout), kernel.NewDropout(c.NodeDropout), newVeil(c.Hints, mix(key, veilStream)), key}
}

// of is the dropout on t.
func (n noise) of(t *tensor) kernel.Dropout {
	if t.dropout {
		return n.values
	}
	return 0
}

// workspace is a worker's scratch space, for a tile.
type workspace struct {
	floats     []float32
	random     []byte
	nodeScales []float32
	ends       []int64
	draws      []byte // random bytes for sparse features
}

// A tile is the rows that go through a stage together: about as many as fit the
// fastest cache, in a multiple of the rows that the dense kernel takes.
const (
	tileFloats  = 96 * 128
	minTileRows = 48
	maxTileRows = 768
)

func (p *plan) tileRows(stage int) int {
	return min(max(tileFloats/widest(p.stages[stage])/minTileRows, 1)*minTileRows, maxTileRows)
}

// Row i of identity has one entry, the i-th.
var identity = kernel.SparseOf(&matrix.Sparse{Offsets: list.Indices[int64](maxTileRows + 1), Indices: list.Indices[int32](maxTileRows), Values: ones})

var ones = slices.Repeat([]float32{1}, maxTileRows)

func newPass(plan *plan, crew *crew, weights []float32, seeds *cover.Cover) *pass {
	p := &pass{
		plan: plan, crew: crew, weights: weights, seeds: seeds, workers: make([]workspace, crew.size()),
		mats: make([]kernel.Mat, len(plan.tensors)), factors: make([][]float32, len(plan.tensors)), attention: make([]attended, len(plan.stages)),
	}
	p.forwardBody = p.forwardChunk
	size := max(tileFloats, minTileRows*widest(plan.tensors))
	for i := range p.workers {
		p.workers[i] = workspace{make([]float32, size), make([]byte, size), make([]float32, maxTileRows), make([]int64, maxTileRows), nil}
	}
	return p
}

// maxChunks is how many items of work a stage's tiles are dealt into.
const maxChunks = 32

// chunks is the number of items, at most limit, for a stage.
func (p *pass) chunks(stage, limit int) int {
	return min(parallel.Blocks(p.batch.rows(stage), p.plan.tileRows(stage)), limit)
}

// tiles yields the tiles of one of the current stage's chunks, until the
// context is done.
func (p *pass) tiles(chunk, limit int) func(yield func(rowRange) bool) {
	return func(yield func(rowRange) bool) {
		rows, size := p.batch.rows(p.stage), p.plan.tileRows(p.stage)
		first, end := share(parallel.Blocks(rows, size), p.chunks(p.stage, limit), chunk)
		for tile := first; tile < end && p.ctx.Err() == nil; tile++ {
			if !yield(rowRange{p.mats, tile * size, min((tile+1)*size, rows)}) {
				return
			}
		}
	}
}

// forward computes the tensors for a batch that has at least one target.
func (p *pass) forward(ctx context.Context, b *batch, n noise) error {
	p.ctx, p.batch, p.noise = ctx, b, n
	for _, t := range p.plan.tensors {
		rows := b.rows(t.stage)
		p.mats[t.id] = kernel.Mat{Data: list.Resize(p.mats[t.id].Data, rows*t.stride), Rows: rows, Cols: t.width, Stride: t.stride}
		if t.normalised {
			p.factors[t.id] = list.Resize(p.factors[t.id], rows)
		}
		if t.scores != nil {
			p.attention[t.stage].resize(t.heads(), int(b.links.End[rows-1]))
		}
	}
	p.placeSparse()
	for p.stage = range p.plan.stages {
		p.crew.run(p.chunks(p.stage, p.forwardChunks()), p.forwardBody)
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) forwardChunks() int { return max(maxChunks, 4*p.crew.size()) }

func (p *pass) forwardChunk(worker, chunk int) {
	for r := range p.tiles(chunk, p.forwardChunks()) {
		p.forwardTile(&p.workers[worker], r)
	}
}

func (p *pass) forwardTile(w *workspace, r rowRange) {
	if p.stage == 0 {
		p.readFeatures(w, r)
	}
	var sparse kernel.Sparse
	if p.sparse.Start != nil {
		sparse = p.sparse.Slice(r.lo, r.hi)
	}
	for _, t := range p.plan.stages[p.stage] {
		if t.source != nil {
			p.spread(t, r)
		}
		if t.sum(r, sparse, p.weights); t.normalised {
			normalise(r.of(t), p.factors[t.id][r.lo:])
		}
		values, dropout := flat(r.of(t)), p.noise.of(t)
		if dropout > 0 {
			p.noise.fill(w.random[:len(values)], t.id, r.lo)
		}
		if t.relu {
			dropout.ReLU(values, w.random)
		} else if dropout > 0 {
			dropout.Apply(values, w.random)
		}
	}
}

// fill draws the random bytes of a stream for the tile that starts at row.
func (n noise) fill(random []byte, stream, row int) {
	kernel.Random(random, mix(mix(n.key, stream), row))
}

func (p *pass) spread(t *tensor, r rowRange) {
	out, links, source := r.of(t), p.batch.links.Slice(r.lo, r.hi), p.mats[t.source.id]
	blend := t.start(r.of(t.base), out.Rows, p.weights, t.sourceScale)
	if t.scores == nil {
		kernel.SpMM(out, links, source, blend)
		return
	}
	for head := range t.heads() {
		shares := p.attention[t.stage].shares(links, head)
		attend(shares, links.Value, p.mats[t.scores.id], r.lo, head)
		t.spreadHead(out, shares, source, blend, head)
	}
}
