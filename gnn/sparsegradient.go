package gnn

import (
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
)

// sparseGradient finds Xᵀ·G, the gradient of weights that multiply the sparse
// features X. Usually it transposes X, and then makes rows as they are wanted.
// If X has few columns for its entries, scattering G's rows into a few partial
// gradients is faster than transposing.
type sparseGradient struct {
	pass *pass
	back *transpose

	pieces      int          // of X that are scattered apart; 0 if it is transposed
	partials    []kernel.Mat // by param: a row for each piece
	scatterBody func(worker, piece int)
}

// A scattered piece has at least pieceEntries entries a column, which pay for
// clearing and adding its partial gradient.
const (
	pieceEntries = 24
	leastPieces  = 4
)

func newSparseGradient(p *pass) *sparseGradient {
	g := &sparseGradient{pass: p, back: newTranspose(false), partials: make([]kernel.Mat, len(p.plan.params))}
	g.scatterBody = g.scatter
	return g
}

// prepare follows a backward pass.
func (g *sparseGradient) prepare() {
	p, first := g.pass, g.pass.plan.params[0]
	var entries int64
	for i, end := range p.sparse.End {
		entries += end - p.sparse.Start[i]
	}
	g.pieces = min(int(entries/int64(pieceEntries*first.rows)), partialFloats/(first.rows*first.cols), maxChunks) &^ (leastPieces - 1)
	if g.pieces == 0 {
		g.back.set(p.crew, p.sparse, first.rows)
		return
	}
	for _, w := range p.plan.params {
		if size := w.rows * w.cols; w.sparse() {
			g.partials[w.id] = kernel.View(list.Resize(g.partials[w.id].Data, g.pieces*size), g.pieces, size)
		}
	}
	p.crew.run(g.pieces, g.scatterBody)
}

func (g *sparseGradient) scatter(_, piece int) {
	p := g.pass
	for _, w := range p.plan.params {
		if w.sparse() {
			gradient, partial := p.mats[w.of.id], g.partials[w.id].Row(piece)
			lo, hi := share(gradient.Rows, g.pieces, piece)
			clear(partial)
			kernel.Scatter(kernel.View(partial, w.rows, w.cols), p.sparse.Slice(lo, hi), gradient.Slice(lo, hi))
		}
	}
}

// rows sets dst to the rows of w's gradient that start at lo.
func (g *sparseGradient) rows(dst kernel.Mat, w *param, lo int, space *workspace) {
	if g.pieces > 0 {
		addRows(flat(dst), g.partials[w.id], lo*w.cols)
		return
	}
	gradient := g.pass.mats[w.of.id]
	kernel.SpMM(dst, g.back.slice(lo, lo+dst.Rows, gradient.Rows, space.ends), gradient, kernel.Set())
}
