package layout

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/kith/kith/matrix"
)

// Principal places the rows of m by their first two principal components, each
// scaled to the same spread.
func Principal(m *matrix.Dense) []Point {
	columns := mat.NewDense(m.Cols, m.Rows, nil)
	for j := range m.Cols {
		column := columns.RawRowView(j)
		for i := range column {
			column[i] = float64(m.Row(i)[j])
		}
		floats.AddConst(-stat.Mean(column, nil), column)
	}
	return project(columns)
}

// project gives the first two left singular vectors of some centred columns,
// which are the rows of its argument. One that does not exist is 0.
func project(columns *mat.Dense) []Point {
	count, length := columns.Dims()
	points := make([]Point, length)
	var products mat.SymDense
	var eigen mat.EigenSym
	if products.SymOuterK(1, columns); !eigen.Factorize(&products, true) {
		return points
	}
	var directions mat.Dense
	eigen.VectorsTo(&directions) // the weakest first
	axis := func(rank int) *mat.VecDense {
		const rounding = 1e-12
		v, values := mat.NewVecDense(length, nil), eigen.RawValues()
		if at := count - 1 - rank; at >= 0 && values[at] > rounding*values[count-1] {
			v.MulVec(columns.T(), directions.ColView(at))
			v.ScaleVec(1/v.Norm(2), v)
		}
		return v
	}
	x, y := axis(0), axis(1)
	for i := range points {
		points[i] = Point{x.AtVec(i), y.AtVec(i)}
	}
	return points
}
