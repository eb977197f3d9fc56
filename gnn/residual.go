package gnn

import (
	"math"

	"github.com/kith/kith/internal/base/kernel"
)

// residual's layer is Norm(H + β·ReLU(D⁻¹AH·W₁ + H·W₂ + b)·W₃), where Norm scales
// a row to a mean square of 1. W₃ starts at zero and β is 1/√layers, so at any
// depth the network starts as a linear model and moves away from it as fast.
func (p *plan) residual(c Config, in input, classes int) {
	p.norm = mean
	if p.dense != nil {
		p.dense.dropout = false // a number that is dropped reads as another number
	}
	x := p.layer(c, in, tensor{width: c.Hidden, normalised: true}, 0)
	// A row of zeros has no direction, and each layer would multiply its gradient a thousandfold.
	x.bias.fan = in.width() + c.Hidden
	beta := float32(1 / math.Sqrt(float64(c.Layers)))
	for range c.Layers {
		first := len(p.params)
		around := p.add(tensor{width: c.Hidden, source: x, sourceScale: 1})
		terms := append(p.project(input{dense: around}, c.Hidden), p.project(input{dense: x}, c.Hidden)...)
		change := p.add(tensor{width: c.Hidden, terms: terms, bias: p.newParam(1, c.Hidden, 0), relu: true, dropout: true})
		back := term{change, p.newParam(c.Hidden, c.Hidden, 0), beta}
		x = p.add(tensor{width: c.Hidden, base: x, baseScale: 1, terms: []term{back}, normalised: true})
		for _, w := range p.params[first:] {
			if w != change.bias {
				w.orthogonal, w.decay = true, 0
			}
		}
	}
	p.embedding = x
	p.output = p.layer(c, input{dense: x}, tensor{width: classes}, 0)
}

// leastSquare keeps a row of zeros from being divided by zero.
const leastSquare = 1e-6

// normalise scales each row of m to a mean square of 1. factors, unless nil,
// gets what each was multiplied by.
func normalise(m kernel.Mat, factors []float32) {
	for i := range m.Rows {
		row := m.Row(i)
		factor := 1 / float32(math.Sqrt(float64(kernel.Dot(row, row)/float32(m.Cols)+leastSquare)))
		if kernel.Scale(row, factor, row); factors != nil {
			factors[i] = factor
		}
	}
}

// normaliseGradient replaces m, an output of normalise, by the gradient of its
// input, given the gradient of the output.
func normaliseGradient(m, gradient kernel.Mat, factors []float32) {
	for i := range m.Rows {
		row, g := m.Row(i), gradient.Row(i)
		kernel.AddScaled(g, -kernel.Dot(row, g)/float32(m.Cols), row)
		kernel.Scale(row, factors[i], g)
	}
}
