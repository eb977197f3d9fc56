package features

import (
	"math"
	"slices"

	"github.com/kith/kith/internal/modelfile"
	"github.com/kith/kith/matrix"
)

// scaling standardises the columns of a dense matrix: (value - mean) × scale.
type scaling struct {
	means, scales []float32
}

// Standardised values stop here, so that one wild cell cannot steer a network.
const mostDeviations = 6

func identityScaling(cols int) scaling {
	return scaling{means: make([]float32, cols), scales: slices.Repeat([]float32{1}, cols)}
}

// newScaling measures m's columns, passing over NaN.
func newScaling(m matrix.Rows) (scaling, error) {
	_, cols := m.Shape()
	// Sums are taken about a column's first value, which keeps the variance of
	// numbers such as timestamps from cancelling away.
	type moments struct{ origin, count, sum, squares float64 }
	columns := make([]moments, cols)
	err := matrix.Scan(m, func(_ int, block *matrix.Dense) error {
		for row := range block.Rows {
			for col, value := range block.Row(row) {
				if c, x := &columns[col], float64(value); !math.IsNaN(x) {
					if c.count == 0 {
						c.origin = x
					}
					x -= c.origin
					c.count, c.sum, c.squares = c.count+1, c.sum+x, c.squares+x*x
				}
			}
		}
		return nil
	})
	s := scaling{means: make([]float32, cols), scales: make([]float32, cols)}
	for col, c := range columns {
		mean := c.sum / max(1, c.count)
		s.means[col] = float32(c.origin + mean)
		if variance := c.squares/max(1, c.count) - mean*mean; variance > 1e-60 {
			s.scales[col] = float32(1 / math.Sqrt(variance))
		}
	}
	return s, err
}

func (s *scaling) bind(b *modelfile.Binder, name string) {
	modelfile.Bind(b, name+".means", &s.means)
	modelfile.Bind(b, name+".scales", &s.scales)
}

func (s *scaling) valid(cols int) bool { return len(s.means) == cols && len(s.scales) == cols }

// scaledRows is source standardised and multiplied by weight; NaN becomes 0.
type scaledRows struct {
	matrix.Rows
	scaling *scaling
	weight  float32
}

func (s scaledRows) ReadRows(dst []float32, lo, hi int) error {
	if err := s.Rows.ReadRows(dst, lo, hi); err != nil {
		return err
	}
	means := s.scaling.means
	scales := s.scaling.scales[:len(means)]
	for row := range slices.Chunk(dst[:(hi-lo)*len(means)], len(means)) {
		for col, mean := range means {
			z := (row[col] - mean) * scales[col]
			switch {
			case z >= -mostDeviations && z <= mostDeviations:
			case z > 0:
				z = mostDeviations
			case z < 0:
				z = -mostDeviations
			default:
				z = 0
			}
			row[col] = z * s.weight
		}
	}
	return nil
}
