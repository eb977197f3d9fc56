package matrix

import "github.com/kith/kith/internal/bounds"

// Valid reports whether m, perhaps read from a file, has the given shape and no entry outside it.
func (m *Sparse) Valid(rows, cols int) bool {
	return m.Cols == cols && len(m.Values) == len(m.Indices) && bounds.Rows(m.Offsets, m.Indices, rows, cols)
}
