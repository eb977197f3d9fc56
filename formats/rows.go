package formats

import (
	"context"
	"slices"
)

// EachRow visits the rows of any table that has a header. The cells are valid
// only during the call. An error from visit stops the reading and is returned.
func EachRow(ctx context.Context, path string, visit func(header, row []string) error) error {
	r := &reader{Options: &Options{Header: true}, ctx: ctx}
	t, err := r.openTable(path, extension(path), r.mainTable(nodeRows))
	if err != nil {
		return err
	}
	return r.finish(t, t.Each(func(row []string) error { return visit(t.Header, row) }))
}

// IsAssignment reports whether path is a table whose header names a column of
// nodes and one of communities, as those that [ReadAssignment] reads do.
func IsAssignment(ctx context.Context, path string) bool {
	if !slices.Contains(tableExtensions, extension(path)) {
		return false
	}
	r := &reader{Options: &Options{}, ctx: ctx}
	t, err := r.openTable(path, extension(path), labelTable)
	if err != nil {
		return false
	}
	defer t.Close()
	_, _, links := findEnds(t.Keys)
	return !links && t.Find(nodeKeys...) >= 0 && t.Find(labelKeys...) >= 0
}
