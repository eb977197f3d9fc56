package formats

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/kith/kith/formats/internal/npy"
	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/scratch"
)

// readFeatureMatrix sets the builder's Vectors, or else gives a sparse matrix
// that has to wait until the nodes are known.
func (r *reader) readFeatureMatrix(path string) (*sparseEntries, error) {
	switch extension(path) {
	case "mtx":
		s, err := r.scan(path)
		if err != nil {
			return nil, err
		}
		defer s.Close()
		return r.parseMatrixMarket(s, true)
	case "npz":
		return r.readFeatureArchive(path)
	}
	m, err := r.openMatrix(path)
	if err != nil {
		return nil, err
	}
	return nil, r.setVectors(path, m)
}

func (r *reader) setVectors(name string, m *npy.Matrix) error {
	if r.b.Vectors = m; r.LinksOnly {
		return nil
	}
	gaps, row, err := m.FillGaps(r.ctx)
	if gaps > 0 {
		r.notef("%s: values that are NaN or infinite, replaced by their column's mean: %d, the first in row %s.", name, gaps, strconv.Itoa(row))
	}
	return err
}

// matchRows gives the rows of a matrix of features to the listed nodes.
func (r *reader) matchRows(files sources, nodes *nodeTable, sparse *sparseEntries) error {
	if sparse == nil {
		rows, _ := r.b.Vectors.Shape()
		return r.listRows(files, nodes, rows)
	}
	if err := r.listRows(files, nodes, sparse.rows); err != nil {
		return err
	}
	return r.addSparseFeatures(files.vectors, sparse, nil)
}

// addSparseFeatures names the columns f0, f1 and so on if names is nil.
func (r *reader) addSparseFeatures(name string, m *sparseEntries, names []string) error {
	if r.LinksOnly {
		return nil
	}
	listed := r.b.Listed()
	if m.rows != len(listed) {
		return fmt.Errorf("%s has features in %d rows for %d nodes", name, m.rows, len(listed))
	}
	if err := checkClaim(m.cols, m.entries.Len(), "features"); err != nil {
		return text.Plain(name, err)
	}
	columns := make([]int32, m.cols)
	for c := range columns {
		if len(names) == m.cols {
			columns[c] = r.b.Features.Column(names[c])
		} else {
			columns[c] = r.b.Features.Column("f" + strconv.Itoa(c))
		}
	}
	row, id := int32(-1), ""
	return m.drain(func(e scratch.Entry) error {
		if e.Row != row {
			row, id = e.Row, r.b.ID(listed[e.Row])
		}
		r.b.Features.AddAt(id, columns[e.Col], e.Value)
		return nil
	})
}

// listRows makes sure that row i of a matrix belongs to the i-th listed
// node: row i of the node table, or else the node whose id is i.
func (r *reader) listRows(files sources, nodes *nodeTable, rows int) error {
	switch {
	case nodes != nil && len(nodes.added) != rows:
		return fmt.Errorf("%s has %d rows and %s has %d; row i of one must belong to row i of the other", files.vectors, rows, nodes.Name, len(nodes.added))
	case nodes != nil && !slices.Equal(r.b.Listed(), nodes.added):
		return fmt.Errorf("%s repeats a node, or orders them unlike %s, so the rows of %s cannot be matched to it", nodes.Name, files.graph, files.vectors)
	case len(r.b.Listed()) > 0 && len(r.b.Listed()) != rows:
		return fmt.Errorf("%s has %d rows for the %d nodes of %s", files.vectors, rows, len(r.b.Listed()), files.graph)
	case len(r.b.Listed()) > 0:
		return nil
	}
	if err := checkClaim(rows, r.b.Nodes(), "rows"); err != nil && r.b.Vectors == nil {
		return text.Plain(files.vectors, err)
	}
	if !r.b.Reserve(rows) {
		return errFull
	}
	for v := range int32(r.b.Nodes()) {
		if row, err := strconv.Atoi(r.b.ID(v)); err != nil || row < 0 || row >= rows || strconv.Itoa(row) != r.b.ID(v) {
			return fmt.Errorf("%s: which row belongs to node %s? Give --nodes a table of ids in the order of the rows, or number the nodes from 0 to %d",
				files.vectors, english.Quote(r.b.ID(v)), rows-1)
		}
	}
	for row := range rows {
		r.b.AddNode(strconv.Itoa(row))
	}
	return nil
}
