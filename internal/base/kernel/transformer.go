package kernel

import (
	"math"

	"github.com/tphakala/simd/f32"
)

// GELU replaces each value of x by itself times the normal distribution's mass
// below it (Hendrycks and Gimpel, 2016), to within 0.0003.
func GELU(x []float32) { active.gelu(x) }

// GELU is ReLU plus a dip that is even in x, and all but gone at geluReach.
// geluTerms is the polynomial of least greatest error for the dip over |x|,
// highest power first, that makes it vanish there.
const geluReach = 4

var geluTerms = [7]float32{0.00063748899, -0.0098508573, 0.057202029, -0.13904607, 0.041616001, 0.39153346, -0.50063784}

func geluPortable(x []float32) {
	for i, value := range x {
		size, dip := min(float32(math.Abs(float64(value))), geluReach), geluTerms[0]
		for _, term := range geluTerms[1:] {
			dip = dip*size + term
		}
		x[i] = max(value, 0) + dip*size
	}
}

// LayerNorm standardises a row, and then scales and shifts each of its values.
type LayerNorm struct {
	Scale, Shift []float32
	Epsilon      float64 // is added to the variance
}

// AddApply sets each row of x to the norm of its sum with that row of other.
func (n *LayerNorm) AddApply(x, other Mat) {
	x.need(other.Rows, len(n.Scale))
	other.need(x.Rows, len(n.Shift))
	for i := range x.Rows {
		row := x.Row(i)
		f32.Add(row, row, other.Row(i))
		f32.AddScalar(row, row, -f32.Mean(row))
		Scale(row, float32(1/math.Sqrt(float64(Dot(row, row))/float64(len(row))+n.Epsilon)), row)
		f32.FMA(row, row, n.Scale, n.Shift)
	}
}
