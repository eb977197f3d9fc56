package scratch

import (
	"cmp"
	"iter"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/matrix"
)

// SparseWriter makes a sparse matrix from top to bottom. Its offsets stay in the
// heap, and its entries are Lists.
type SparseWriter struct {
	cols    int
	offsets []int64
	indices List[int32]
	values  List[float32]
}

// NewSparseWriter starts a matrix of the given shape, with about so many entries.
func NewSparseWriter(s *Space, rows, cols, entries int) *SparseWriter {
	w := &SparseWriter{cols, make([]int64, 1, rows+1), NewList[int32](s, 1), NewList[float32](s, 1)}
	w.indices.Grow(entries)
	w.values.Grow(entries)
	return w
}

// Append adds a copy of a row.
func (w *SparseWriter) Append(cols []int32, values []float32) {
	w.indices.Append(cols...)
	w.values.Append(values...)
	w.offsets = append(w.offsets, int64(w.indices.Len()))
}

// Matrix ends the writing.
func (w *SparseWriter) Matrix() (*matrix.Sparse, error) {
	indices, indicesErr := w.indices.Slice()
	values, err := w.values.Slice()
	return &matrix.Sparse{Cols: w.cols, Offsets: w.offsets, Indices: indices, Values: values}, cmp.Or(indicesErr, err)
}

// FreeSparse is [Free] for a matrix, which may be nil.
func FreeSparse(m *matrix.Sparse) {
	if m != nil {
		Free(m.Indices)
		Free(m.Values)
	}
}

// Rows yields the numbers of m's rows, and gives back the pages of those that
// have been passed.
func Rows(m *matrix.Sparse) iter.Seq[int] {
	return func(yield func(int) bool) {
		const runEntries = mapped.Page / 4
		first := 0
		for row := range m.Rows() {
			if !yield(row) {
				return
			}
			if m.Offsets[row+1]-m.Offsets[first] >= runEntries || row+1 == m.Rows() {
				Done(m, first, row+1)
				first = row + 1
			}
		}
	}
}

// Done is [mapped.Done] for rows lo to hi-1 of m.
func Done(m *matrix.Sparse, lo, hi int) {
	mapped.Done(m.Indices[m.Offsets[lo]:m.Offsets[hi]])
	mapped.Done(m.Values[m.Offsets[lo]:m.Offsets[hi]])
}

// DoneEach is Done for the given rows, which mostly come in runs.
func DoneEach(m *matrix.Sparse, rows []int32) {
	if mapped.Source(m.Indices) == nil {
		return
	}
	first := 0
	for i, row := range rows {
		if i+1 == len(rows) || rows[i+1] < row || m.Offsets[rows[i+1]]-m.Offsets[row+1] > mapped.Page/4 {
			Done(m, int(rows[first]), int(row)+1)
			first = i + 1
		}
	}
}

// Pick is m.Pick, with the result in m's space if it has one.
func Pick(m *matrix.Sparse, rows []int32) (*matrix.Sparse, error) {
	return pick(SpaceOf(m.Indices), m, rows)
}

// Load is m.Pick, which brings no more of m into memory than the rows.
func Load(m *matrix.Sparse, rows []int32) (*matrix.Sparse, error) { return pick(nil, m, rows) }

func pick(space *Space, m *matrix.Sparse, rows []int32) (*matrix.Sparse, error) {
	if mapped.Source(m.Indices) == nil {
		return m.Pick(rows), nil
	}
	entries := 0
	for _, row := range rows {
		entries += int(m.Offsets[row+1] - m.Offsets[row])
	}
	w := NewSparseWriter(space, len(rows), m.Cols, entries)
	var (
		cols   []int32
		values []float32
	)
	for _, row := range rows {
		fromCols, fromValues := m.Row(int(row))
		cols, values = list.Resize(cols, len(fromCols)), list.Resize(values, len(fromCols))
		if err := cmp.Or(mapped.Copy(cols, fromCols), mapped.Copy(values, fromValues)); err != nil {
			return nil, err
		}
		w.Append(cols, values)
	}
	return w.Matrix()
}

// Transpose is m.Transpose, with the result in m's space if it has one.
func Transpose(m *matrix.Sparse) (*matrix.Sparse, error) {
	space := SpaceOf(m.Indices)
	if space == nil {
		return m.Transpose(), nil
	}
	swapped := func(yield func(Entry) bool) {
		for row := range Rows(m) {
			cols, values := m.Row(row)
			for i, col := range cols {
				if !yield(Entry{Row: col, Col: int32(row), Value: values[i]}) {
					return
				}
			}
		}
	}
	w := NewSparseWriter(space, m.Cols, m.Rows(), len(m.Indices))
	err := ByRow(space, m.Cols, swapped, func(band *matrix.Sparse) {
		for row := range band.Rows() {
			w.Append(band.Row(row))
		}
	})
	if err != nil {
		return nil, err
	}
	return w.Matrix()
}
