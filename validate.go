package kith

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/matrix"
)

// validate checks that a model from a file fits together. Checksums catch
// accidents; this catches a file whose writer had a fault or meant harm.
func (m *Model) validate() error {
	c, data := &m.contents, m.contents.Data
	nodes := data.Nodes()
	for _, part := range []struct {
		name  string
		valid bool
	}{
		{"ids", data.IDs.Valid()},
		{"links", data.Graph.Nodes() == nodes && data.Graph.Valid()},
		{"arcs", data.Arcs == nil || data.Arcs.Nodes() == nodes && data.Arcs.Valid()},
		{"links' text and times", data.LinkDetails.Valid(nodes)},
		{"columns", !slices.ContainsFunc(data.Columns, func(c dataset.Column) bool { return !validColumn(&c, nodes) })},
		{"papers", data.Papers.Valid(nodes)},
		{"phrases", m.phrases == nil || m.phrases.Valid(data)},
		{"features", data.Sparse == nil || data.SparseNames.Valid() && data.Sparse.Valid(nodes, data.SparseNames.Len())},
		{"vectors", data.Dense == nil || hasRows(data.Dense, nodes)},
		{"labels", data.Labels == nil || validCover(data.Labels, nodes)},
		{"communities", validCover(c.Communities, nodes) && len(c.Confidence) == nodes},
		{"seeds", validCover(m.teachers, nodes) && slices.Equal(m.teachers.Names, list.First(c.Communities.Names, len(m.teachers.Names))) &&
			(m.found || len(m.teachers.Names) == len(c.Communities.Names))},
		{"levels", m.validTree()},
		{"memberships", c.Memberships == nil || validCover(c.Memberships, nodes) && len(c.Memberships.Names) == len(c.Communities.Names)},
		{"vectors of text", m.meaning == nil || m.meaning.table.Valid(data)},
		{"embeddings", hasRows(c.Embeddings, nodes)},
	} {
		if !part.valid {
			return fmt.Errorf("its %s do not fit its %d nodes", part.name, nodes)
		}
	}
	return errors.Join(m.encoder.Validate(), m.recipe.Validate(len(m.teachers.Names)), c.Index.Validate(nodes))
}

func validColumn(c *dataset.Column, nodes int) bool {
	return c.Cells.Len() == nodes && c.Cells.Valid() && (len(c.Numbers) == nodes || c.Numbers == nil && c.Role != dataset.Number && c.Role != dataset.Time)
}

func validCover(c *cover.Cover, nodes int) bool {
	return (c.Strengths == nil || len(c.Strengths) == len(c.Communities)) && mapped.ValidRows(c.Offsets, c.Communities, nodes, len(c.Names))
}

func hasRows(m matrix.Rows, nodes int) bool {
	rows, cols := m.Shape()
	return rows == nodes && cols > 0
}
