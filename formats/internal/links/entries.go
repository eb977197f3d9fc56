package links

import (
	"cmp"
	"math"

	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/reading"
)

// Matrix is a matrix as a file lists it.
type Matrix struct {
	Rows, Cols int
	Entries    scratch.Entries
	tiny       []float64 // the values that are stored as tooSmall, in order
	Mirrored   bool      // whether the entries are one triangle of a symmetric matrix
	Imbalance  uint64    // 0 if the matrix is symmetric
	weighted   bool      // whether any value off the diagonal is not 1
}

// NewMatrix has no entries.
func NewMatrix(r *reading.Reader, rows, cols int) *Matrix {
	return &Matrix{Rows: rows, Cols: cols, Entries: scratch.NewEntries(r.Space, 1)}
}

const tooSmall = math.SmallestNonzeroFloat32

// Add leaves out zeros, which a matrix uses for "no link".
func (m *Matrix) Add(row, col int32, value float64) {
	if value > 0 && value < reading.LeastWeight {
		m.tiny, value = append(m.tiny, value), tooSmall
	}
	if value != 0 {
		m.Keep(row, col, float32(value))
	}
}

// Keep is Add for a value that is an entry even if it is 0.
func (m *Matrix) Keep(row, col int32, value float32) {
	m.Entries.Add(row, col, value)
	m.Imbalance += Imbalance(row, col, value)
	m.weighted = m.weighted || value != 1 && row != col
}

// Imbalance is a hash of an entry that its twin across the diagonal cancels, so
// the sum over a symmetric matrix is 0, in any order.
func Imbalance(row, col int32, value float32) uint64 {
	ends := uint64(min(row, col))<<32 | uint64(max(row, col))
	return parallel.Random(parallel.Random(ends)+uint64(math.Float32bits(value))) * uint64(cmp.Compare(row, col))
}

// Drain visits the entries until there is an error, and empties m.
func (m *Matrix) Drain(visit func(scratch.Entry) error) error {
	defer m.Entries.Free()
	entries, err := m.Entries.All()
	for e := range entries {
		if err := visit(e); err != nil {
			return err
		}
	}
	return err
}

// drainLinks visits the entries that are links. A symmetric matrix states each
// link twice, which is not a repeat; in any other, the two directions add up.
func (m *Matrix) drainLinks(visit func(u, v int32, value float64) error) error {
	return m.Drain(func(e scratch.Entry) error {
		value := float64(e.Value)
		if e.Value == tooSmall && len(m.tiny) > 0 {
			value, m.tiny = m.tiny[0], m.tiny[1:]
		}
		if m.Imbalance == 0 && e.Row > e.Col {
			return nil
		}
		return visit(e.Row, e.Col, value)
	})
}
