package gnn

import (
	"fmt"
	"math"
)

// shape is what a network's size depends on besides its Config.
type shape struct{ sparseCols, denseCols, classes int }

// input is what a layer reads: the features, or the layer before.
type input struct {
	sparseCols int
	dense      *tensor
}

func (in input) width() int {
	if in.dense == nil {
		return in.sparseCols
	}
	return in.sparseCols + in.dense.width
}

// checkedPlan is newPlan for a configuration and a shape from outside.
func checkedPlan(c Config, s shape) (*plan, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	if s.classes < 1 || s.classes > MaxClasses {
		return nil, fmt.Errorf("there are %d communities to learn; a network takes from 1 to %d", s.classes, MaxClasses)
	}
	p := newPlan(c, s)
	if p.weights > MaxWeights {
		return nil, fmt.Errorf("the network would have %d weights, and the limit is %d; use fewer hidden units or features", p.weights, MaxWeights)
	}
	return p, nil
}

func newPlan(c Config, s shape) *plan {
	p, in := startPlan(c, s)
	switch c.Model {
	case GCNII:
		p.gcnii(c, in, s.classes)
		return p
	case Residual:
		p.residual(c, in, s.classes)
		return p
	}
	in = p.hiddenLayers(c, in)
	if c.propagatesHidden(s.classes) {
		in.dense = p.propagate(c, in.dense)
	}
	p.output = p.layer(c, in, tensor{width: s.classes}, 1)
	if c.Model == APPNP && !c.propagatesHidden(s.classes) {
		p.output = p.propagate(c, p.output)
	}
	p.embedding = p.output
	if c.Layers > 1 {
		p.embedding = in.dense
	}
	return p
}

// APPNP's last layer is linear, so propagating before it gives much the same
// logits as propagating after it. It is done where the rows are narrower.
func (c Config) propagatesHidden(classes int) bool {
	return c.Model == APPNP && c.Layers > 1 && c.Hidden < classes
}

// embedsApart reports whether newPlan's hidden layer knows nothing of the links,
// so that the embedding needs a plan of its own.
func (c Config) embedsApart(classes int) bool {
	return c.Model == APPNP && c.Layers > 1 && c.Steps > 0 && !c.propagatesHidden(classes)
}

// newEmbeddingPlan propagates APPNP's hidden layer. Its weights are newPlan's first.
func newEmbeddingPlan(c Config, s shape) *plan {
	p, in := startPlan(c, s)
	p.embedding = p.propagate(c, p.hiddenLayers(c, in).dense)
	return p
}

func startPlan(c Config, s shape) (*plan, input) {
	p := &plan{}
	if c.Hints > 0 {
		p.hints = s.classes
	}
	if width := s.denseCols + p.hints; width > 0 {
		p.dense = p.add(tensor{width: width, dropout: true})
	}
	return p, input{s.sparseCols, p.dense}
}

func (p *plan) hiddenLayers(c Config, in input) input {
	for range c.Layers - 1 {
		in = input{dense: p.layer(c, in, tensor{width: c.Hidden, relu: true, dropout: true}, c.Heads)}
	}
	return in
}

// layer adds one layer of c's model. out has its width and activation.
func (p *plan) layer(c Config, in input, out tensor, heads int) *tensor {
	switch c.Model {
	case GCN:
		p.convolve(in, &out)
	case SAGE:
		p.norm = mean
		p.convolve(in, &out)
		out.terms = append(out.terms, p.project(in, out.width)...)
	case GAT:
		p.norm = attention
		out.source, out.sourceScale = p.add(tensor{width: out.width, terms: p.project(in, out.width)}), 1
		scorer := p.newParam(out.width, 2*heads, out.width/heads+heads)
		scorer.heads = heads
		out.scores = p.add(tensor{width: 2 * heads, terms: []term{{out.source, scorer, 1}}})
	default:
		out.terms = p.project(in, out.width)
	}
	out.bias = p.newParam(1, out.width, 0)
	return p.add(out)
}

// project makes the terms of in·W, for new weights whose rows are in's sparse
// columns and then its dense ones.
func (p *plan) project(in input, width int) (terms []term) {
	fan := in.width() + width
	if in.sparseCols > 0 {
		terms = append(terms, term{nil, p.newParam(in.sparseCols, width, fan), 1})
	}
	if in.dense != nil {
		terms = append(terms, term{in.dense, p.newParam(in.dense.width, width, fan), 1})
	}
	return terms
}

// convolve makes out Â·in·W, in the cheaper order. Spreading first leaves fewer
// rows to project, and for the features nothing to spread on the way back.
func (p *plan) convolve(in input, out *tensor) {
	if x := in.dense; in.sparseCols == 0 && (x.width <= out.width || !x.trained && x.width < 2*out.width) {
		spread := p.add(tensor{width: x.width, source: x, sourceScale: 1})
		out.terms = p.project(input{dense: spread}, out.width)
		return
	}
	out.source, out.sourceScale = p.add(tensor{width: out.width, terms: p.project(in, out.width)}), 1
}

// teleport adds (1-α)·Â·x + α·start.
func (p *plan) teleport(c Config, x, start *tensor) *tensor {
	alpha := float32(c.Teleport)
	return p.add(tensor{width: x.width, source: x, sourceScale: 1 - alpha, base: start, baseScale: alpha})
}

func (p *plan) propagate(c Config, start *tensor) *tensor {
	x := start
	for range c.Steps {
		x = p.teleport(c, x, start)
	}
	return x
}

// The GCNII paper's λ, and how much more it decays the graph layers' weights
// than the dense ones', for citation graphs.
const (
	identityLambda = 0.5
	identityDecay  = 20
)

// gcnii's layer l is ReLU(S·((1-β)I + βW)), where S = (1-α)·Â·H + α·H₀ and
// β = ln(λ/l + 1).
func (p *plan) gcnii(c Config, in input, classes int) {
	start := p.layer(c, in, tensor{width: c.Hidden, relu: true}, 0)
	x := p.add(tensor{width: c.Hidden, base: start, baseScale: 1, relu: true, dropout: true})
	for l := range c.Layers {
		s := p.teleport(c, x, start)
		beta := float32(math.Log(identityLambda/float64(l+1) + 1))
		w := p.newParam(c.Hidden, c.Hidden, 2*c.Hidden)
		w.decay = identityDecay
		x = p.add(tensor{width: c.Hidden, base: s, baseScale: 1 - beta, terms: []term{{s, w, beta}}, relu: true, dropout: true})
	}
	p.embedding = x
	p.output = p.layer(c, input{dense: x}, tensor{width: classes}, 0)
}
