package arrays

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/formats/internal/tables"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/npy"
	"github.com/kith/kith/internal/reading/text"
)

// ReadFeatureMatrix sets the builder's Vectors, or else gives a sparse matrix
// that has to wait until the nodes are known.
func ReadFeatureMatrix(r *reading.Reader, path string) (*links.Matrix, error) {
	switch reading.Suffix(path) {
	case "mtx":
		s, err := r.Scan(path)
		if err != nil {
			return nil, err
		}
		defer s.Close()
		return parseMatrixMarket(r, s, true)
	case "npz":
		return readFeatureArchive(r, path)
	}
	m, err := r.OpenMatrix(path)
	if err != nil {
		return nil, err
	}
	return nil, setVectors(r, path, m)
}

func setVectors(r *reading.Reader, name string, m *npy.Matrix) error {
	if r.Builder.Vectors = m; r.LinksOnly {
		return nil
	}
	gaps, row, err := m.FillGaps(r.Ctx)
	if gaps > 0 {
		r.Notef("%s: values that are NaN or infinite, replaced by their column's mean: %d, the first in row %s.", name, gaps, strconv.Itoa(row))
	}
	return err
}

// MatchRows gives the rows of a matrix of features to the listed nodes.
func MatchRows(r *reading.Reader, files reading.Sources, nodes *tables.NodeTable, sparse *links.Matrix) error {
	if sparse == nil {
		rows, _ := r.Builder.Vectors.Shape()
		return listRows(r, files, nodes, rows)
	}
	if err := listRows(r, files, nodes, sparse.Rows); err != nil {
		return err
	}
	return addSparseFeatures(r, files.Vectors, sparse, nil)
}

// addSparseFeatures names the columns f0, f1 and so on if names is nil.
func addSparseFeatures(r *reading.Reader, name string, m *links.Matrix, names []string) error {
	if r.LinksOnly {
		return nil
	}
	listed := r.Builder.Listed()
	if m.Rows != len(listed) {
		return fmt.Errorf("%s has features in %d rows for %d nodes", name, m.Rows, len(listed))
	}
	if err := links.CheckClaim(m.Cols, m.Entries.Len(), "features"); err != nil {
		return text.Plain(name, err)
	}
	columns := make([]int32, m.Cols)
	for c := range columns {
		if len(names) == m.Cols {
			columns[c] = r.Builder.Features.Column(names[c])
		} else {
			columns[c] = r.Builder.Features.Column("f" + strconv.Itoa(c))
		}
	}
	row, id := int32(-1), ""
	return m.Drain(func(e scratch.Entry) error {
		if e.Row != row {
			row, id = e.Row, r.Builder.ID(listed[e.Row])
		}
		r.Builder.Features.AddAt(id, columns[e.Col], e.Value)
		return nil
	})
}

// listRows makes sure that row i of a matrix belongs to the i-th listed
// node: row i of the node table, or else the node whose id is i.
func listRows(r *reading.Reader, files reading.Sources, nodes *tables.NodeTable, rows int) error {
	switch {
	case nodes != nil && len(nodes.Added) != rows:
		return fmt.Errorf("%s has %d rows and %s has %d; row i of one must belong to row i of the other", files.Vectors, rows, nodes.Name, len(nodes.Added))
	case nodes != nil && !slices.Equal(r.Builder.Listed(), nodes.Added):
		return fmt.Errorf("%s repeats a node, or orders them unlike %s, so the rows of %s cannot be matched to it", nodes.Name, files.Graph, files.Vectors)
	case len(r.Builder.Listed()) > 0 && len(r.Builder.Listed()) != rows:
		return fmt.Errorf("%s has %d rows for the %d nodes of %s", files.Vectors, rows, len(r.Builder.Listed()), files.Graph)
	case len(r.Builder.Listed()) > 0:
		return nil
	}
	if err := links.CheckClaim(rows, r.Builder.Nodes(), "rows"); err != nil && r.Builder.Vectors == nil {
		return text.Plain(files.Vectors, err)
	}
	if !r.Builder.Reserve(rows) {
		return reading.ErrFull
	}
	for v := range int32(r.Builder.Nodes()) {
		if row, err := strconv.Atoi(r.Builder.ID(v)); err != nil || row < 0 || row >= rows || strconv.Itoa(row) != r.Builder.ID(v) {
			return fmt.Errorf("%s: which row belongs to node %s? Give --nodes a table of ids in the order of the rows, or number the nodes from 0 to %d",
				files.Vectors, english.Quote(r.Builder.ID(v)), rows-1)
		}
	}
	for row := range rows {
		r.Builder.AddNode(strconv.Itoa(row))
	}
	return nil
}
