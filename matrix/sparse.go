package matrix

import "github.com/kith/kith/internal/base/mapped"

// Sparse is a matrix in compressed sparse rows, each row's columns ascending.
type Sparse struct {
	Cols    int
	Offsets []int64 // row i's entries are Offsets[i] to Offsets[i+1]
	Indices []int32
	Values  []float32
}

// Rows is the number of rows.
func (m *Sparse) Rows() int { return len(m.Offsets) - 1 }

// Row is a view of row i's columns and values.
func (m *Sparse) Row(i int) (cols []int32, values []float32) {
	lo, hi := m.Offsets[i], m.Offsets[i+1]
	return m.Indices[lo:hi], m.Values[lo:hi]
}

// Pick is a copy of the given rows of m, which may have no values.
func (m *Sparse) Pick(rows []int32) *Sparse {
	c := &Sparse{Cols: m.Cols, Offsets: make([]int64, len(rows)+1)}
	for i, row := range rows {
		c.Offsets[i+1] = c.Offsets[i] + m.Offsets[row+1] - m.Offsets[row]
	}
	c.Indices = make([]int32, c.Offsets[len(rows)])
	if m.Values != nil {
		c.Values = make([]float32, len(c.Indices))
	}
	for i, row := range rows {
		from, to := m.Offsets[row], m.Offsets[row+1]
		copy(c.Indices[c.Offsets[i]:], m.Indices[from:to])
		if m.Values != nil {
			copy(c.Values[c.Offsets[i]:], m.Values[from:to])
		}
	}
	return c
}

// Transpose makes a new matrix with rows and columns swapped.
func (m *Sparse) Transpose() *Sparse {
	next := make([]int64, m.Cols+2)
	for _, col := range m.Indices {
		next[col+2]++
	}
	for col := range m.Cols {
		next[col+2] += next[col+1]
	}
	t := &Sparse{
		Cols:    m.Rows(),
		Offsets: next[:m.Cols+1],
		Indices: make([]int32, len(m.Indices)),
		Values:  make([]float32, len(m.Values)),
	}
	for i := range m.Rows() {
		cols, values := m.Row(i)
		for j, col := range cols {
			at := next[col+1]
			next[col+1]++
			t.Indices[at], t.Values[at] = int32(i), values[j]
		}
	}
	return t
}

// Valid reports whether m, perhaps read from a file, has the given shape and no entry outside it.
func (m *Sparse) Valid(rows, cols int) bool {
	return m.Cols == cols && len(m.Values) == len(m.Indices) && mapped.ValidRows(m.Offsets, m.Indices, rows, cols)
}
