package formats

import (
	"strconv"
	"strings"

	"github.com/kith/kith/formats/internal/table"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
)

// hasRowNames reports whether a table's first column repeats its header.
func hasRowNames(t *table.Table) bool {
	if t.Header == nil || t.Width < 3 || len(t.Sample) < 2 || len(t.Sample) >= t.Width {
		return false
	}
	for i, row := range t.Sample {
		if row[0] == "" || table.Key(row[0]) != t.Keys[i+1] && "x"+table.Key(row[0]) != t.Keys[i+1] { // R puts an X before numbers
			return false
		}
	}
	return true
}

// isAdjacencyMatrix reports a table with a row and a column for each node.
// Without row names, that takes numbers with zeros on the diagonal, or symmetry.
func isAdjacencyMatrix(t *table.Table) bool {
	n := len(t.Sample)
	if hasRowNames(t) {
		return true
	}
	if t.Width < 3 || n > t.Width || n < min(t.Width, 4) || n < t.Width && t.Width < 300 {
		return false
	}
	hollow, symmetric := true, t.Width > 4
	for i, row := range t.Sample {
		x, err := strconv.ParseFloat(row[i], 64)
		hollow = hollow && err == nil && x == 0
		for j := range i {
			symmetric = symmetric && row[j] == t.Sample[j][i]
		}
	}
	return (hollow || symmetric) && t.Numeric(0) && t.Numeric(t.Width-1)
}

func (r *reader) readAdjacencyMatrix(t *table.Table) error {
	first := 0
	if hasRowNames(t) {
		first = 1
	}
	m := r.newEntries(0, t.Width-first)
	numbers := t.Numbers(t.Used()[first:]...)
	var ids []string
	err := t.Each(func(row []string) error {
		switch {
		case m.rows == m.cols:
			return t.Errorf("the matrix has more rows than its %d columns", m.cols)
		case first == 1:
			ids = append(ids, strings.Clone(row[0]))
		case t.Header != nil:
			ids = append(ids, t.Title(m.rows))
		default:
			ids = append(ids, strconv.Itoa(m.rows))
		}
		for c, cell := range row[first:] {
			if cell == "0" || cell == "-" || missing.Is(cell) {
				continue
			}
			x, err := numbers.Parse(cell)
			if err != nil {
				return t.Errorf("%s in a matrix of links %w", english.Quote(cell), err)
			}
			m.add(int32(m.rows), int32(c), x)
		}
		m.rows++
		return nil
	})
	if err != nil {
		return err
	}
	if m.rows != m.cols {
		return t.Errorf("the matrix ends after %d of %d rows", m.rows, m.cols)
	}
	t.Notef("read as a matrix, with a row and a column for each node; a missing cell is no link.")
	return r.addAdjacency(t.Name, m, func(v int) string { return ids[v] })
}
