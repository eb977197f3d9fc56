package gnn

import "github.com/kith/kith/internal/base/kernel"

// An optimiser applies Adam after a backward pass. It finishes the gradient a
// few rows at a time, just before it uses them, so the gradient of the wide
// first layer is never written to memory.
type optimiser struct {
	learner *learner
	state   *State
	sparse  *sparseGradient
	pieces  []piece
	steps   []kernel.AdamStep // by param
	body    func(worker, item int)
}

// piece is rows lo to hi-1 of a param.
type piece struct {
	param  *param
	lo, hi int
}

const pieceFloats = 4096

func newOptimiser(l *learner, state *State) *optimiser {
	o := &optimiser{learner: l, state: state, sparse: newSparseGradient(l.pass), steps: make([]kernel.AdamStep, len(l.plan.params))}
	o.body = o.updatePiece
	for _, w := range l.plan.params {
		rows := min(max(pieceFloats/w.cols, 1), maxTileRows)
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
	l, space := o.learner, &o.learner.workers[worker]
	w, lo, hi := o.pieces[item].param, o.pieces[item].lo, o.pieces[item].hi
	gradient := kernel.View(space.floats, hi-lo, w.cols)
	if w.sparse() {
		o.sparse.rows(gradient, w, lo, space)
	} else {
		addRows(flat(gradient), l.partials.Slice(0, l.chunks(w.of.stage, l.partials.Rows)), l.partialAt[w.id]+lo*w.cols)
		w.mask(gradient, lo)
	}
	if w != w.of.bias && w.term.scale != 1 {
		kernel.Scale(flat(gradient), w.term.scale, gradient.Data)
	}
	from, to, s := w.at+lo*w.cols, w.at+hi*w.cols, o.state
	o.steps[w.id].Apply(s.Weights[from:to], s.Mean[from:to], s.Square[from:to], gradient.Data)
}
