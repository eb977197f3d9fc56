package meaning

import (
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/matrix"
)

// widestRounded is the widest network that runs in 8 bits. On awkward text the
// MiniLMs and e5-small, which are 384 wide, keep a cosine of 0.996 with the
// reference. all-mpnet-base-v2, at 768, falls to 0.98.
const widestRounded = 384

// dense is a dense layer, in 8 bits or else in float32.
type dense struct {
	rounded *kernel.Linear
	weights kernel.Mat // a row for each input
	bias    []float32
}

// newDense does not keep weights, which has a row for each output.
func newDense(c *config, weights kernel.Mat, bias []float32, sample kernel.Mat) dense {
	if c.Width <= widestRounded && c.Width%kernel.LinearStep == 0 && c.Inner%kernel.LinearStep == 0 {
		return dense{rounded: kernel.NewLinear(weights, bias, sample)}
	}
	d := dense{weights: kernel.Of(matrix.NewDense(weights.Cols, weights.Rows)), bias: bias}
	kernel.Transpose(d.weights, weights)
	return d
}

func (d *dense) apply(dst, x kernel.Mat, work *kernel.Levels) {
	if d.rounded != nil {
		d.rounded.Apply(dst, x, work)
	} else {
		kernel.Mul(dst, x, d.weights, kernel.Onto(kernel.Repeat(d.bias, x.Rows)))
	}
}
