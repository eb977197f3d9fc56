package gnn

import (
	"math"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/scratch"
)

// placeSparse finds room for the sparse features of the batch's rows.
func (p *pass) placeSparse() {
	m, places := p.batch.data.sparse, p.batch.places
	if m == nil {
		return
	}
	s := &p.sparse
	s.Start, s.End = list.Resize(s.Start, len(places)), list.Resize(s.End, len(places))
	var total int64
	for i, v := range places {
		s.Start[i] = total
		total += m.Offsets[v+1] - m.Offsets[v]
	}
	s.Index, s.Value = list.Resize(s.Index, int(total)), list.Resize(s.Value, int(total))
}

// readFeatures fetches the features of a tile of the first stage, and drops
// whole nodes and sparse values.
func (p *pass) readFeatures(w *workspace, r rowRange) {
	scales := w.nodeScales[:r.hi-r.lo]
	copy(scales, ones)
	if p.noise.nodes > 0 {
		p.noise.fill(w.random[:len(scales)], nodeStream, r.lo)
		p.noise.nodes.Apply(scales, w.random)
	}
	dense, cols := r.of(p.plan.dense), p.batch.data.shape.denseCols
	if p.plan.hints > 0 {
		p.readHints(dense.Columns(cols, dense.Cols), r.lo)
	}
	if cols > 0 {
		// A sparse product with one entry a row is a gather that prefetches.
		pick := identity.Slice(0, len(scales))
		pick.Index, pick.Value = p.batch.denseRows[r.lo:], scales
		kernel.SpMM(dense.Columns(0, cols), pick, p.batch.dense, kernel.Set())
	}
	if p.sparse.Start != nil {
		p.readSparse(w, r.lo, scales)
	}
}

func (p *pass) readSparse(w *workspace, lo int, scales []float32) {
	m, s := p.batch.data.sparse, &p.sparse
	places := p.batch.places[lo:][:len(scales)]
	most := 0
	for i, v := range places {
		most += int(m.Offsets[v+1]-m.Offsets[v]) * int(min(math.Float32bits(scales[i]), 1))
	}
	w.draws = list.Resize(w.draws, most+kernel.Slack)
	random, dropout := w.draws, p.noise.values
	if dropout > 0 {
		p.noise.fill(random, sparseStream, lo)
	}
	at := s.Start[lo]
	end := at + int64(most) // the next tile's room may start here
	for i, v := range places {
		s.Start[lo+i] = at
		if scales[i] != 0 {
			cols, values := m.Row(int(v))
			at += int64(dropout.Sparse(s.Index[at:end], s.Value[at:end], cols, values, random, scales[i]))
			random = random[len(cols):]
		}
		s.End[lo+i] = at
	}
	scratch.DoneEach(m, places)
}
