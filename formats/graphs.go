package formats

import (
	"slices"
)

func isReadable(extension string) bool { return slices.Contains(readableExtensions(), extension) }

func readableExtensions() []string { return append([]string{"npy"}, tableExtensions...) }

func (r *reader) readGraph(files sources) error {
	t, err := r.openTable(files.graph, files.format, r.mainTable(linkTable))
	if err != nil {
		return err
	}
	return r.finish(t, r.readLinks(t))
}
