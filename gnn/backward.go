package gnn

import (
	"slices"

	"github.com/kith/kith/internal/base/kernel"
)

// A learner is a pass that can also run backward and update the weights.
type learner struct {
	*pass
	loss loss

	back     *transpose   // of the links
	selfBack bool         // the links are their own transpose
	turned   []kernel.Mat // by param: its transpose, if a gradient flows through it

	// Each chunk sums the gradients of the dense params over its own rows, and
	// the update adds the chunks in order: threads cannot change the result.
	partials  kernel.Mat // a row for each chunk
	partialAt []int      // by param: its place in a partial

	optimiser    *optimiser
	backwardBody func(worker, chunk int)
}

// partialFloats bounds the partial gradients of a large network.
const partialFloats = 4 << 20

// partialLayout places the dense params in a partial gradient, and says how
// many such partials there are to be.
func (p *plan) partialLayout() (at []int, size, count int) {
	at = make([]int, len(p.params))
	for _, w := range p.params {
		if !w.sparse() {
			at[w.id] = size
			size += strideFor(w.rows * w.cols)
		}
	}
	return at, size, min(max(partialFloats/size, 4), maxChunks)
}

func newLearner(p *pass, loss loss, state *State) *learner {
	l := &learner{
		pass: p, loss: loss, turned: make([]kernel.Mat, len(p.plan.params)),
		back: newTranspose(p.plan.norm == attention),
	}
	l.backwardBody = l.backwardChunk
	at, size, count := p.plan.partialLayout()
	l.partialAt, l.partials = at, kernel.View(make([]float32, count*size), count, size)
	for _, w := range p.plan.params {
		if x := w.term.x; x != nil && x.trained {
			l.turned[w.id] = kernel.Mat{Data: make([]float32, w.cols*x.stride), Rows: w.cols, Cols: w.rows, Stride: x.stride}
		}
	}
	l.optimiser = newOptimiser(l, state)
	return l
}

func (l *learner) partial(chunk int, w *param) kernel.Mat {
	return kernel.View(l.partials.Row(chunk)[l.partialAt[w.id]:], w.rows, w.cols)
}

// turnLinks readies a new batch's links for backward.
func (l *learner) turnLinks(b *batch) {
	first := slices.IndexFunc(l.plan.tensors, func(t *tensor) bool { return t.source != nil && t.source.trained })
	l.selfBack = l.plan.norm == symmetric && b.reach[0] == len(b.nodes)
	if first >= 0 && !l.selfBack {
		stage := l.plan.tensors[first].stage
		l.back.set(l.crew, b.links.Slice(0, b.rows(stage)), b.rows(stage-1))
	}
}

// backward replaces the tensors that forward left by their gradients.
func (l *learner) backward() error {
	for _, w := range l.plan.params {
		if l.turned[w.id].Data != nil {
			kernel.Transpose(l.turned[w.id], w.in(l.weights))
		}
	}
	for l.stage = len(l.plan.stages) - 1; l.stage >= 0; l.stage-- {
		if stage := l.plan.stages[l.stage]; stage[len(stage)-1].trained {
			l.crew.run(l.chunks(l.stage, l.partials.Rows), l.backwardBody)
		}
	}
	return l.ctx.Err()
}

func (l *learner) backwardChunk(worker, chunk int) {
	fresh := true
	for r := range l.tiles(chunk, l.partials.Rows) {
		for _, t := range slices.Backward(l.plan.stages[l.stage]) {
			switch {
			case !t.trained:
				continue
			case t == l.plan.output:
				l.loss.gradient(chunk, r.of(t), l.batch.nodes[r.lo:r.hi], l.batch.places[r.lo:])
			default:
				l.pull(&l.workers[worker], t, r)
			}
			l.addWeightGradients(t, r, chunk, fresh)
			if t.scores != nil {
				l.scoreSlopes(t, r)
			}
		}
		fresh = false
	}
}

// pull replaces a tile of t by its gradient, gathered from the gradients of the
// tensors that use it. Those are done with t's values by now.
func (l *learner) pull(w *workspace, t *tensor, r rowRange) {
	values := r.of(t)
	gradient := values
	if t.relu || t.normalised {
		gradient.Data = w.floats
	}
	for i, u := range t.uses {
		// A later stage has fewer rows: it reads only those, unless it spreads.
		own := r
		if u.as == asBase || u.as == asTerm {
			own.hi = max(r.lo, min(r.hi, l.batch.rows(u.by.stage)))
		}
		dst := gradient.Slice(0, own.hi-own.lo)
		if i == 0 {
			clear(flat(gradient)[len(flat(dst)):])
		}
		if dst.Rows > 0 {
			l.pullUse(w, dst, own, u, i == 0)
		}
	}
	if t.relu {
		l.noise.of(t).ReLUGradient(flat(values), w.floats)
	} else if t.normalised {
		normaliseGradient(values, gradient, l.factors[t.id][r.lo:])
	}
}

// pullUse adds to dst the gradient from one use, or sets it if that is the first.
func (l *learner) pullUse(w *workspace, dst kernel.Mat, r rowRange, u use, first bool) {
	blend := func(scale float32) kernel.Blend {
		if first {
			return kernel.Blend{Alpha: scale}
		}
		return adding(dst, scale)
	}
	by := u.by
	switch {
	case u.as == asBase && first:
		kernel.Scale(flat(dst), by.baseScale, flat(r.of(by)))
	case u.as == asBase:
		kernel.AddScaled(flat(dst), by.baseScale, flat(r.of(by)))
	case u.as == asTerm:
		kernel.Mul(dst, r.of(by), l.turned[u.term.weights.id], blend(u.term.scale))
	case u.as == asScores:
		l.pullScores(dst, r.lo, l.linksBack(w, r, by), by)
	case by.scores != nil:
		l.pullAttended(dst, l.linksBack(w, r, by), by, blend(by.sourceScale))
	default:
		kernel.SpMM(dst, l.linksBack(w, r, by), l.mats[by.id], blend(by.sourceScale))
	}
}

// linksBack is the links by which a tile's rows were spread to t.
func (l *learner) linksBack(w *workspace, r rowRange, t *tensor) kernel.Sparse {
	if l.selfBack {
		return l.batch.links.Slice(r.lo, r.hi)
	}
	return l.back.slice(r.lo, r.hi, l.batch.rows(t.stage), w.ends)
}

// addWeightGradients adds a tile of t's gradient to a chunk's partials for t's
// dense params, which are unset if fresh. It leaves out the terms' scales.
func (l *learner) addWeightGradients(t *tensor, r rowRange, chunk int, fresh bool) {
	onto := func(partial kernel.Mat) kernel.Blend {
		if fresh {
			return kernel.Set()
		}
		return kernel.Onto(partial)
	}
	gradient := r.of(t)
	if t.bias != nil {
		partial := l.partial(chunk, t.bias)
		kernel.SpMM(partial, allRows(gradient), gradient, onto(partial))
	}
	for _, term := range t.terms {
		if term.x != nil {
			partial := l.partial(chunk, term.weights)
			kernel.MulAtB(partial, r.of(term.x), gradient, onto(partial))
		}
	}
}

// allRows is the sparse row whose product with m is the sum of m's rows.
func allRows(m kernel.Mat) kernel.Sparse {
	return kernel.Sparse{Start: identity.Start[:1], End: identity.End[m.Rows-1:][:1], Index: identity.Index, Value: ones}
}

// addRows sets dst to the sum of m's rows, from column first on.
func addRows(dst []float32, m kernel.Mat, first int) {
	copy(dst, m.Row(0)[first:])
	for i := 1; i < m.Rows; i++ {
		kernel.AddScaled(dst, 1, m.Row(i)[first:])
	}
}
