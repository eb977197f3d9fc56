package formats

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/internal/base/english"
)

// A header may claim freeClaim nodes, and claimPerEntry more for each entry that
// the file really has. The others would be nodes without links, costing memory
// that the file's size does not justify.
const (
	freeClaim     = 1 << 20
	claimPerEntry = 16
)

func checkClaim(claimed, entries int, what string) error {
	if claimed > dataset.MaxNodes {
		return errors.New(english.Sprintf("it claims %d %s, and the limit is %d", claimed, what, dataset.MaxNodes))
	}
	if claimed > freeClaim+claimPerEntry*min(entries, dataset.MaxNodes) {
		return errors.New(english.Sprintf("it claims %d %s but has only %d entries; the limit is %d, plus %d for each entry",
			claimed, what, entries, freeClaim, claimPerEntry))
	}
	return nil
}

// countFrom names nodes by consecutive numbers.
func countFrom(base int) func(int) string {
	return func(v int) string { return strconv.Itoa(v + base) }
}

// addNumbered adds n nodes, which must all differ, so that the builder numbers them 0 to n-1.
func (r *reader) addNumbered(name string, n int, id func(int) string) error {
	if !r.b.Reserve(n) {
		return nil // the rest is still read, to be counted
	}
	for v := range n {
		if int(r.b.AddNode(id(v))) != v {
			return fmt.Errorf("%s: two nodes have the id %s", name, english.Quote(id(v)))
		}
		if v%(1<<16) == 0 && r.ctx.Err() != nil {
			return r.ctx.Err()
		}
	}
	return nil
}

// addAdjacency adds a square matrix's nodes and links.
func (r *reader) addAdjacency(name string, m *sparseEntries, id func(int) string) error {
	if r.TwoMode {
		return r.addIncidence(name, m, id)
	}
	if m.rows != m.cols {
		return fmt.Errorf("%s: the matrix has %d rows and %d columns, and one of links must be square; --two-mode makes rows and columns two kinds of node", name, m.rows, m.cols)
	}
	r.b.SetMutual(m.imbalance == 0 || m.mirrored)
	return r.addMatrix(name, m, m.rows, id, r.b.Connect)
}

// addIncidence links the node of each row with those of its columns.
func (r *reader) addIncidence(name string, m *sparseEntries, id func(int) string) error {
	m.imbalance = 1 // no entry stands for another
	both := func(v int) string {
		if v < m.rows {
			return "row:" + id(v)
		}
		return "column:" + id(v-m.rows)
	}
	return r.addMatrix(name, m, m.rows+m.cols, both, func(u, v int32, weight float32) { r.b.Connect(u, int32(m.rows)+v, weight) })
}

func (r *reader) addMatrix(name string, m *sparseEntries, nodes int, id func(int) string, connect func(u, v int32, weight float32)) error {
	if err := checkClaim(nodes, m.entries.Len(), "nodes"); err != nil {
		return text.Plain(name, err)
	}
	if err := r.addNumbered(name, nodes, id); err != nil {
		return err
	}
	w := r.newWeigher(name)
	defer w.finish()
	if err := w.weighAll(m, id, connect); err != nil {
		return text.Plain(name, err)
	}
	return nil
}

// weighAll passes on the links in a matrix. One of ones has no weights.
func (w *weigher) weighAll(m *sparseEntries, id func(int) string, connect func(u, v int32, weight float32)) error {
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
