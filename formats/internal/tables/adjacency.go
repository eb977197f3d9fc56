package tables

import (
	"strconv"
	"strings"

	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/table"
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

// IsAdjacencyMatrix reports a table with a row and a column for each node.
// Without row names, that takes numbers with zeros on the diagonal, or symmetry.
func IsAdjacencyMatrix(t *table.Table) bool {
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

// ReadAdjacencyMatrix reads a table that IsAdjacencyMatrix accepts.
func ReadAdjacencyMatrix(r *reading.Reader, t *table.Table) error {
	first := 0
	if hasRowNames(t) {
		first = 1
	}
	m := links.NewMatrix(r, 0, t.Width-first)
	numbers := t.Numbers(t.Used()[first:]...)
	var ids []string
	err := t.Each(func(row []string) error {
		switch {
		case m.Rows == m.Cols:
			return t.Errorf("the matrix has more rows than its %d columns", m.Cols)
		case first == 1:
			ids = append(ids, strings.Clone(row[0]))
		case t.Header != nil:
			ids = append(ids, t.Title(m.Rows))
		default:
			ids = append(ids, strconv.Itoa(m.Rows))
		}
		for c, cell := range row[first:] {
			if cell == "0" || cell == "-" || missing.Is(cell) {
				continue
			}
			x, err := numbers.Parse(cell)
			if err != nil {
				return t.Errorf("%s in a matrix of links %w", english.Quote(cell), err)
			}
			m.Add(int32(m.Rows), int32(c), x)
		}
		m.Rows++
		return nil
	})
	if err != nil {
		return err
	}
	if m.Rows != m.Cols {
		return t.Errorf("the matrix ends after %d of %d rows", m.Rows, m.Cols)
	}
	t.Notef("read as a matrix, with a row and a column for each node; a missing cell is no link.")
	return links.AddAdjacency(r, t.Name, m, func(v int) string { return ids[v] })
}
