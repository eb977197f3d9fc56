package formats

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/npy"
	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/matrix"
)

// ReadPoints reads a NumPy array of numbers with a row for each point. An array
// of one dimension is one column. Values that are not finite are an error.
func ReadPoints(ctx context.Context, path string) (*matrix.Dense, error) {
	m, err := openMatrix(path)
	if err != nil {
		return nil, err
	}
	defer m.Close()
	gaps, row, err := m.FillGaps(ctx)
	if err != nil {
		return nil, err
	}
	if gaps > 0 {
		return nil, fmt.Errorf("%s: row %d has a value that is NaN or infinite (%d in all); drop or fill them", text.Name(path), row, gaps)
	}
	return matrix.Load(m)
}

func openMatrix(path string) (*npy.Matrix, error) {
	f, err := openRandom(path)
	if err != nil {
		return nil, err
	}
	m, err := npy.OpenMatrix(text.Name(path), f, f.size)
	if err != nil {
		f.Close()
	}
	return m, err
}

func (r *reader) readVectors(path string) error {
	m, err := openMatrix(path)
	if err != nil {
		return err
	}
	r.b.Vectors = m
	gaps, row, err := m.FillGaps(r.ctx)
	if gaps > 0 {
		r.notef("%s: values that are NaN or infinite, replaced by their column's mean: %d, the first in row %s.", path, gaps, strconv.Itoa(row))
	}
	return err
}

// matchVectors makes sure that row i of a matrix belongs to the i-th listed
// node: row i of the node table, or else the node whose id is i.
func (r *reader) matchVectors(files sources, nodes *nodeTable) error {
	rows, _ := r.b.Vectors.Shape()
	switch {
	case nodes != nil && len(nodes.added) != rows:
		return fmt.Errorf("%s has %d rows and %s has %d; row i of one must belong to row i of the other", files.vectors, rows, nodes.Name, len(nodes.added))
	case nodes != nil && !slices.Equal(r.b.Listed(), nodes.added):
		return fmt.Errorf("%s repeats a node, or orders them unlike %s, so the rows of %s cannot be matched to it", nodes.Name, files.graph, files.vectors)
	case len(r.b.Listed()) > 0:
		return nil
	}
	for v := range int32(r.b.Nodes()) {
		if row, err := strconv.Atoi(r.b.ID(v)); err != nil || row < 0 || row >= rows || strconv.Itoa(row) != r.b.ID(v) {
			return fmt.Errorf("%s: which row belongs to node %s? Give --nodes a table of ids in the order of the rows, or number the nodes from 0 to %d",
				files.vectors, dataset.Quote(r.b.ID(v)), rows-1)
		}
	}
	for row := range rows {
		r.b.AddNode(strconv.Itoa(row))
	}
	return nil
}
