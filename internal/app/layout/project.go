package layout

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/kith/kith/matrix"
)

// Principal places the rows of m by their first two principal components, each
// scaled to the same spread.
func Principal(m *matrix.Dense) []Point {
	columns := make([][]float64, m.Cols)
	for j := range columns {
		sum := 0.0
		for i := range m.Rows {
			sum += float64(m.Row(i)[j])
		}
		for i := range m.Rows {
			columns[j] = append(columns[j], float64(m.Row(i)[j])-sum/float64(m.Rows))
		}
	}
	return project(rand.New(rand.NewPCG(1, 2)), columns)
}

// project gives centred columns' first two left singular vectors, and spoils the columns.
func project(rng *rand.Rand, columns [][]float64) []Point {
	x := mainAxis(rng, columns)
	for _, column := range columns {
		floats.AddScaled(column, -floats.Dot(column, x), x)
	}
	y := mainAxis(rng, columns)
	points := make([]Point, len(x))
	for i := range points {
		points[i] = Point{x[i], y[i]}
	}
	return points
}

// mainAxis is the columns' first left singular vector, by power iteration.
func mainAxis(rng *rand.Rand, columns [][]float64) []float64 {
	axis, next := make([]float64, len(columns[0])), make([]float64, len(columns[0]))
	for v := range axis {
		axis[v] = rng.NormFloat64()
	}
	for range 40 {
		clear(next)
		for _, column := range columns {
			floats.AddScaled(next, floats.Dot(column, axis), column)
		}
		floats.ScaleTo(axis, 1/math.Sqrt(floats.Dot(next, next)+1e-300), next)
	}
	return axis
}
