package formats

import (
	"cmp"
	"math"

	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/scratch"
)

// sparseEntries is a matrix as a file lists it.
type sparseEntries struct {
	rows, cols int
	entries    scratch.Entries
	tiny       []float64 // the values that are stored as tooSmall, in order
	mirrored   bool      // whether the entries are one triangle of a symmetric matrix
	imbalance  uint64    // 0 if the matrix is symmetric
	weighted   bool      // whether any value off the diagonal is not 1
}

func (r *reader) newEntries(rows, cols int) *sparseEntries {
	return &sparseEntries{rows: rows, cols: cols, entries: scratch.NewEntries(r.space, 1)}
}

const tooSmall = math.SmallestNonzeroFloat32

// add leaves out zeros, which a matrix uses for "no link".
func (m *sparseEntries) add(row, col int32, value float64) {
	if value > 0 && value < leastWeight {
		m.tiny, value = append(m.tiny, value), tooSmall
	}
	if value != 0 {
		m.keep(row, col, float32(value))
	}
}

func (m *sparseEntries) keep(row, col int32, value float32) {
	m.entries.Add(row, col, value)
	m.imbalance += imbalance(row, col, value)
	m.weighted = m.weighted || value != 1 && row != col
}

// imbalance is a hash of an entry that its twin across the diagonal cancels, so
// the sum over a symmetric matrix is 0, in any order.
func imbalance(row, col int32, value float32) uint64 {
	ends := uint64(min(row, col))<<32 | uint64(max(row, col))
	return parallel.Random(parallel.Random(ends)+uint64(math.Float32bits(value))) * uint64(cmp.Compare(row, col))
}

// drain visits the entries until there is an error, and empties m.
func (m *sparseEntries) drain(visit func(scratch.Entry) error) error {
	defer m.entries.Free()
	entries, err := m.entries.All()
	for e := range entries {
		if err := visit(e); err != nil {
			return err
		}
	}
	return err
}

// drainLinks visits the entries that are links. A symmetric matrix states each
// link twice, which is not a repeat; in any other, the two directions add up.
func (m *sparseEntries) drainLinks(visit func(u, v int32, value float64) error) error {
	return m.drain(func(e scratch.Entry) error {
		value := float64(e.Value)
		if e.Value == tooSmall && len(m.tiny) > 0 {
			value, m.tiny = m.tiny[0], m.tiny[1:]
		}
		if m.imbalance == 0 && e.Row > e.Col {
			return nil
		}
		return visit(e.Row, e.Col, value)
	})
}
