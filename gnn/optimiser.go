package gnn

import "github.com/kith/kith/internal/base/kernel"

// An optimiser applies Adam, or an orthogonaliser, after a backward pass. It finishes the gradient a
// few rows at a time, just before it uses them, so the gradient of the wide
// first layer is never written to memory.
type optimiser struct {
	learner  *learner
	state    *State
	sparse   *sparseGradient
	pieces   []piece
	steps    []kernel.AdamStep // by param
	onlyAdam bool
	rate     float32
	turners  []orthogonaliser // by worker
	body     func(worker, item int)
}

// piece is rows lo to hi-1 of a param.
type piece struct {
	param  *param
	lo, hi int
}

const pieceFloats = 4096

func newOptimiser(l *learner, state *State) *optimiser {
	o := &optimiser{learner: l, state: state, sparse: newSparseGradient(l.pass), steps: make([]kernel.AdamStep, len(l.plan.params))}
	o.body, o.turners = o.updatePiece, make([]orthogonaliser, len(l.workers))
	for _, w := range l.plan.params {
		rows := min(max(pieceFloats/w.cols, 1), maxTileRows)
		if w.orthogonal {
			rows = w.rows
		}
		for lo := 0; lo < w.rows; lo += rows {
			o.pieces = append(o.pieces, piece{w, lo, min(lo+rows, w.rows)})
		}
	}
	return o
}

func (o *optimiser) update(c *Config) {
	l := o.learner
	if l.plan.params[0].sparse() {
		o.sparse.prepare()
	}
	o.state.Steps++
	rate := c.rate(o.state.Epochs)
	o.rate = float32(rate)
	step := kernel.NewAdamStep(o.state.Steps, rate, c.Decay)
	for _, w := range l.plan.params {
		o.steps[w.id] = step
		if w.decay != 1 {
			o.steps[w.id] = kernel.NewAdamStep(o.state.Steps, rate, c.Decay*w.decay)
		}
	}
	l.crew.run(len(o.pieces), o.body)
}

func (o *optimiser) updatePiece(worker, item int) {
	space, p, s := &o.learner.workers[worker], o.pieces[item], o.state
	w := p.param
	gradient := kernel.View(space.floats, p.hi-p.lo, w.cols)
	if w.orthogonal {
		gradient = o.turners[worker].start(w.rows)
	}
	if o.gradient(gradient, p, space); w.orthogonal && !o.onlyAdam {
		o.turners[worker].step(w.in(s.Weights), w.in(s.Mean), o.rate)
		return
	}
	from, to := w.at+p.lo*w.cols, w.at+p.hi*w.cols
	o.steps[w.id].Apply(s.Weights[from:to], s.Mean[from:to], s.Square[from:to], gradient.Data)
}

// gradient sets dst to that of a piece.
func (o *optimiser) gradient(dst kernel.Mat, p piece, space *workspace) {
	l, w := o.learner, p.param
	if w.sparse() {
		o.sparse.rows(dst, w, p.lo, space)
	} else {
		addRows(flat(dst), l.partials.Slice(0, l.chunks(w.of.stage, l.partials.Rows)), l.partialAt[w.id]+p.lo*w.cols)
		w.mask(dst, p.lo)
	}
	if w != w.of.bias && w.term.scale != 1 {
		kernel.Scale(flat(dst), w.term.scale, dst.Data)
	}
}
