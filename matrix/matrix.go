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

// Pick reads some rows of src into memory, in the order given.
func Pick(src Rows, rows []int32) (*Dense, error) {
	_, cols := src.Shape()
	picked := NewDense(len(rows), cols)
	for i, row := range rows {
		if err := src.ReadRows(picked.Row(i), int(row), int(row)+1); err != nil {
			return nil, err
		}
	}
	return picked, nil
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
