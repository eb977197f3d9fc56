package links

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/text"
)

// A header may claim freeClaim nodes, and claimPerEntry more for each entry that
// the file really has. The others would be nodes without links, costing memory
// that the file's size does not justify.
const (
	freeClaim     = 1 << 20
	claimPerEntry = 16
)

// CheckClaim fails if a header claims more of something than its entries justify.
func CheckClaim(claimed, entries int, what string) error {
	if claimed > dataset.MaxNodes {
		return errors.New(english.Sprintf("it claims %d %s, and the limit is %d", claimed, what, dataset.MaxNodes))
	}
	if claimed > freeClaim+claimPerEntry*min(entries, dataset.MaxNodes) {
		return errors.New(english.Sprintf("it claims %d %s but has only %d entries; the limit is %d, plus %d for each entry",
			claimed, what, entries, freeClaim, claimPerEntry))
	}
	return nil
}

// CountFrom names nodes by consecutive numbers.
func CountFrom(base int) func(int) string {
	return func(v int) string { return strconv.Itoa(v + base) }
}

// AddNumbered adds n nodes, which must all differ, so that the builder numbers them 0 to n-1.
func AddNumbered(r *reading.Reader, name string, n int, id func(int) string) error {
	if !r.Builder.Reserve(n) {
		return nil // the rest is still read, to be counted
	}
	for v := range n {
		if int(r.Builder.AddNode(id(v))) != v {
			return fmt.Errorf("%s: two nodes have the id %s", name, english.Quote(id(v)))
		}
		if v%(1<<16) == 0 && r.Ctx.Err() != nil {
			return r.Ctx.Err()
		}
	}
	return nil
}

// AddAdjacency adds a square matrix's nodes and links.
func AddAdjacency(r *reading.Reader, name string, m *Matrix, id func(int) string) error {
	if r.Found.Meet(reading.TwoEnded); r.TwoMode {
		return addIncidence(r, name, m, id)
	}
	if m.Rows != m.Cols {
		return fmt.Errorf("%s: the matrix has %d rows and %d columns, and one of links must be square; --two-mode makes rows and columns two kinds of node", name, m.Rows, m.Cols)
	}
	r.Builder.SetMutual(m.Imbalance == 0 || m.Mirrored)
	return addMatrix(r, name, m, m.Rows, id, r.Builder.Connect)
}

// addIncidence links the node of each row with those of its columns.
func addIncidence(r *reading.Reader, name string, m *Matrix, id func(int) string) error {
	m.Imbalance = 1 // no entry stands for another
	both := func(v int) string {
		if v < m.Rows {
			return "row:" + id(v)
		}
		return "column:" + id(v-m.Rows)
	}
	return addMatrix(r, name, m, m.Rows+m.Cols, both, func(u, v int32, weight float32) { r.Builder.Connect(u, int32(m.Rows)+v, weight) })
}

func addMatrix(r *reading.Reader, name string, m *Matrix, nodes int, id func(int) string, connect func(u, v int32, weight float32)) error {
	if err := CheckClaim(nodes, m.Entries.Len(), "nodes"); err != nil {
		return text.Plain(name, err)
	}
	if err := AddNumbered(r, name, nodes, id); err != nil {
		return err
	}
	w := NewWeigher(r, name)
	defer w.Finish()
	if err := w.WeighAll(m, id, connect); err != nil {
		return text.Plain(name, err)
	}
	return nil
}

// WeighAll passes on the links in a matrix. One of ones has no weights.
func (w *Weigher) WeighAll(m *Matrix, id func(int) string, connect func(u, v int32, weight float32)) error {
	return m.drainLinks(func(u, v int32, value float64) (err error) {
		weight, keep := float32(0), true
		if w.TwoMode || m.weighted && u != v {
			if weight, keep, err = w.check(value); err != nil {
				return fmt.Errorf("between %s and %s, %w", english.Quote(id(int(u))), english.Quote(id(int(v))), err)
			}
		}
		if keep {
			connect(u, v, weight)
		}
		return nil
	})
}
