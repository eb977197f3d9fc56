// Package matrix holds the float32 tables that kith's methods take and give:
// a row for each node.
package matrix

import "io"

// Rows is a dense matrix that is read by row range, so it need not be in
// memory. It is safe for concurrent reads.
type Rows interface {
	Shape() (rows, cols int)
	// ReadRows copies rows lo to hi-1 into dst, one after another.
	ReadRows(dst []float32, lo, hi int) error
}

// Dense is a row-major matrix in memory.
type Dense struct {
	Rows, Cols int
	Data       []float32
}

// NewDense makes a matrix of zeros.
func NewDense(rows, cols int) *Dense {
	return &Dense{Rows: rows, Cols: cols, Data: make([]float32, rows*cols)}
}

// Row is a view of row i.
func (m *Dense) Row(i int) []float32 { return m.Data[i*m.Cols : (i+1)*m.Cols] }

// Shape implements Rows.
func (m *Dense) Shape() (rows, cols int) { return m.Rows, m.Cols }

// ReadRows implements Rows.
func (m *Dense) ReadRows(dst []float32, lo, hi int) error {
	copy(dst, m.Data[lo*m.Cols:hi*m.Cols])
	return nil
}

// WriteRows stores block from row lo on. It never fails; the error is for
// callers that may also write to a file.
func (m *Dense) WriteRows(lo int, block *Dense) error {
	copy(m.Data[lo*m.Cols:], block.Data[:block.Rows*m.Cols])
	return nil
}

// Load brings src into memory. A *Dense is returned as it is.
func Load(src Rows) (*Dense, error) {
	if m, ok := src.(*Dense); ok {
		return m, nil
	}
	m := NewDense(src.Shape())
	return m, src.ReadRows(m.Data, 0, m.Rows)
}

// Close closes src if it is read from a file.
func Close(src Rows) error {
	if file, ok := src.(io.Closer); ok {
		return file.Close()
	}
	return nil
}

// Scan visits src from top to bottom in blocks that fit the cache. A block
// starts at row first, may be changed, and is reused after visit returns.
func Scan(src Rows, visit func(first int, block *Dense) error) error {
	const blockValues = 64 << 10
	rows, cols := src.Shape()
	step := max(1, blockValues/max(1, cols))
	block := NewDense(min(step, rows), cols)
	for first := 0; first < rows; first += step {
		block.Rows = min(step, rows-first)
		block.Data = block.Data[:block.Rows*cols]
		if err := src.ReadRows(block.Data, first, first+block.Rows); err != nil {
			return err
		}
		if err := visit(first, block); err != nil {
			return err
		}
	}
	return nil
}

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
