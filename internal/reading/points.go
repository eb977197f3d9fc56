package reading

import (
	"context"
	"fmt"
	"slices"

	"github.com/kith/kith/internal/reading/npy"
	"github.com/kith/kith/internal/reading/text"
	"github.com/kith/kith/matrix"
)

// ReadPoints reads a NumPy array of numbers with a row for each point. An array
// of one dimension is one column. Values that are not finite are an error.
//
// So that rounding to float32 keeps the distances, a column of a wider type that
// lies far from 0, such as one of timestamps, is moved to start near 0.
func ReadPoints(ctx context.Context, path string) (*matrix.Dense, error) {
	m, err := new(Reader).OpenMatrix(path)
	if err != nil {
		return nil, err
	}
	defer m.Close()
	gaps, row, err := m.FillGaps(ctx)
	if err != nil {
		return nil, err
	}
	if gaps > 0 {
		return nil, fmt.Errorf("%s: row %d has a value that is NaN or infinite (%d in all); drop or fill them", text.Name(path), row, gaps)
	}
	points, err := matrix.Load(m)
	if err != nil || !m.Rounds() {
		return points, err
	}
	if m.Origin = farOrigin(points); m.Origin != nil {
		err = m.ReadRows(points.Data, 0, points.Rows)
	}
	return points, err
}

// farOrigin gives the least value of each column that lies farther from 0 than
// its range, and 0 for the others; or nil if there is no such column.
func farOrigin(points *matrix.Dense) (origin []float64) {
	least, most := slices.Clone(points.Row(0)), slices.Clone(points.Row(0))
	for i := range points.Rows {
		for c, x := range points.Row(i) {
			least[c], most[c] = min(least[c], x), max(most[c], x)
		}
	}
	for c := range least {
		if max(least[c], -most[c]) > most[c]-least[c] {
			if origin == nil {
				origin = make([]float64, points.Cols)
			}
			origin[c] = float64(least[c])
		}
	}
	return origin
}

// OpenMatrix opens a NumPy array without reading its rows.
func (r *Reader) OpenMatrix(path string) (*npy.Matrix, error) {
	f, err := r.OpenRandom(path)
	if err != nil {
		return nil, err
	}
	m, err := npy.OpenMatrix(text.Name(path), f, f.Size)
	if err != nil {
		f.Close()
	}
	return m, err
}
