package gnn

import (
	"math"
	"math/rand/v2"

	"github.com/kith/kith/internal/base/kernel"
)

// A plan is a network as a list of tensors, which training and inference both
// run. It is cut into stages wherever a tensor reads other nodes' rows, so a
// stage can take a tile of rows through all its tensors while they are in cache.
type plan struct {
	norm    norm
	tensors []*tensor
	stages  [][]*tensor
	params  []*param
	weights int // in all the params

	dense             *tensor // the dense features, if there are any
	embedding, output *tensor
	hints             int // how many of dense's columns, at the end, are the seeds' labels
}

// norm says how link weights become the coefficients that spread rows.
type norm int

const (
	symmetric norm = iota // D^-½(A+I)D^-½
	mean                  // D⁻¹A
	attention             // A+I, times what the network makes of each link
)

// A tensor has a row for each node: the sum of a bias or a scaled base, a scaled
// source spread over the links, and the terms, then perhaps normalised, or
// put through ReLU and dropout.
type tensor struct {
	id, stage     int
	width, stride int

	bias        *param
	base        *tensor
	baseScale   float32
	source      *tensor // only in the first tensor of a stage
	sourceScale float32
	scores      *tensor // for attention: each head's score of a node as receiver, then as sender
	terms       []term

	normalised, relu, dropout bool
	trained                   bool // it depends on weights, so it has a gradient
	uses                      []use
}

// A term is scale·x·weights. A nil x stands for the sparse features.
type term struct {
	x       *tensor
	weights *param
	scale   float32
}

// A use is a place where a later tensor reads this one.
type use struct {
	by   *tensor
	as   role
	term term // when the role is asTerm
}

type role int

const (
	asBase role = iota
	asSource
	asScores
	asTerm
)

// A param is a matrix within the flat weights.
type param struct {
	id, at     int
	rows, cols int
	fan        int     // inputs plus outputs, for Glorot's initial range; 0 starts at zero
	decay      float64 // a factor on Config.Decay
	heads      int     // if not 0, only the rows of head h may be non-zero in columns h and heads+h
	orthogonal bool    // it is square, and an orthogonaliser updates it

	of   *tensor
	term term // zero for a bias
}

func (p *param) in(flat []float32) kernel.Mat {
	return kernel.View(flat[p.at:][:p.rows*p.cols], p.rows, p.cols)
}

// sparse reports whether p multiplies the sparse features.
func (p *param) sparse() bool { return p.term.weights != nil && p.term.x == nil }

// mask zeroes what must stay zero in m, which holds p's rows from first on.
func (p *param) mask(m kernel.Mat, first int) {
	if p.heads < 2 {
		return
	}
	for i := range m.Rows {
		row, head := m.Row(i), (first+i)/(p.rows/p.heads)
		receiver, sender := row[head], row[p.heads+head]
		clear(row)
		row[head], row[p.heads+head] = receiver, sender
	}
}

func (p *plan) newParam(rows, cols, fan int) *param {
	w := &param{id: len(p.params), at: p.weights, rows: rows, cols: cols, fan: fan, decay: 1}
	p.params = append(p.params, w)
	p.weights += rows * cols
	return w
}

// add appends a tensor whose operands have been added.
func (p *plan) add(t tensor) *tensor {
	if t.source != nil || p.stages == nil {
		p.stages = append(p.stages, nil)
	}
	t.id, t.stage, t.stride = len(p.tensors), len(p.stages)-1, strideFor(t.width)
	p.tensors = append(p.tensors, &t)
	p.stages[t.stage] = append(p.stages[t.stage], &t)
	reads := func(x *tensor, u use) {
		if x != nil {
			u.by = &t
			x.uses = append(x.uses, u)
			t.trained = t.trained || x.trained
		}
	}
	reads(t.base, use{as: asBase})
	reads(t.source, use{as: asSource})
	reads(t.scores, use{as: asScores})
	for _, term := range t.terms {
		reads(term.x, use{as: asTerm, term: term})
		term.weights.of, term.weights.term, t.trained = &t, term, true
	}
	if t.bias != nil {
		t.bias.of, t.trained = &t, true
	}
	return &t
}

// strideFor pads rows so that no vector of one straddles cache lines.
func strideFor(width int) int {
	switch {
	case width <= 4:
		return 4
	case width <= 8:
		return 8
	}
	return (width + 15) &^ 15
}

// hops is how far the rows of a stage can be from the nodes they count for.
func (p *plan) hops(stage int) int { return len(p.stages) - 1 - stage }

// widest is the largest stride of the tensors.
func widest(tensors []*tensor) (stride int) {
	for _, t := range tensors {
		stride = max(stride, t.stride)
	}
	return stride
}

// firstState has random weights, and no Beliefs.
func (p *plan) firstState(seed uint64) *State {
	s := &State{Weights: make([]float32, p.weights), Mean: make([]float32, p.weights), Square: make([]float32, p.weights)}
	source := rand.NewPCG(mix(seed, weightStream), 0)
	for _, w := range p.params {
		if w.fan == 0 {
			continue
		}
		m, limit := w.in(s.Weights), float32(math.Sqrt(6/float64(w.fan)))
		for i := range m.Data {
			// As Rand.Float32, which takes twice as long through its interface.
			uniform := float32(int32(source.Uint64()>>32&(1<<24-1))) / (1 << 24)
			m.Data[i] = limit * (2*uniform - 1)
		}
		w.mask(m, 0)
	}
	return s
}

func (t *tensor) heads() int { return t.scores.width / 2 }

// start is the blend that adds t's bias or base to the first of its products,
// which has the given scale. base is the rows of t.base, if t has one.
func (t *tensor) start(base kernel.Mat, rows int, weights []float32, scale float32) kernel.Blend {
	switch {
	case t.bias != nil:
		return kernel.Blend{Alpha: scale, Beta: 1 / scale, Base: kernel.Repeat(t.bias.in(weights).Data, rows)}
	case t.base != nil:
		return kernel.Blend{Alpha: scale, Beta: t.baseScale / scale, Base: base}
	}
	return kernel.Blend{Alpha: scale}
}

// adding is the blend that adds a scaled product to dst.
func adding(dst kernel.Mat, scale float32) kernel.Blend {
	return kernel.Blend{Alpha: scale, Beta: 1 / scale, Base: dst}
}

// flat is m's rows with their padding, which no product reads.
func flat(m kernel.Mat) []float32 { return m.Data[:m.Rows*m.Stride] }

// rowRange is rows lo to hi-1 of some tensors, whose matrices are listed by id.
type rowRange struct {
	mats   []kernel.Mat
	lo, hi int
}

// of is t's rows. It is empty for a nil t.
func (r rowRange) of(t *tensor) kernel.Mat {
	if t == nil {
		return kernel.Mat{}
	}
	return r.mats[t.id].Slice(r.lo, r.hi)
}

// sum completes t's rows up to ReLU. If t has a source, they must hold the
// result of spreading it with t.start. sparse is those rows' sparse features.
func (t *tensor) sum(r rowRange, sparse kernel.Sparse, weights []float32) {
	out := r.of(t)
	if t.source == nil && t.terms == nil && t.base != nil {
		kernel.Scale(flat(out), t.baseScale, flat(r.of(t.base)))
	}
	for i, term := range t.terms {
		blend := adding(out, term.scale)
		if i == 0 && t.source == nil {
			blend = t.start(r.of(t.base), out.Rows, weights, term.scale)
		}
		if term.x == nil {
			kernel.SpMM(out, sparse, term.weights.in(weights), blend)
		} else {
			kernel.Mul(out, r.of(term.x), term.weights.in(weights), blend)
		}
	}
}
