package formats

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kith/kith/formats/internal/codec"
)

// sources are the files that make up a dataset; any but graph may be empty.
type sources struct {
	graph, format            string
	companions               []string // other files that the graph's format reads
	more, skipped            []string // exports to merge with graph, and the folder's files that are none
	nodes, features, vectors string
	members                  [4]string // labels, train, val, test
}

func (s sources) all() []string {
	var paths []string
	for _, path := range slices.Concat([]string{s.graph}, s.companions, s.more, []string{s.nodes, s.features, s.vectors}, s.members[:]) {
		if path != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// split cuts a file's name into its stem and extension, in lower case and
// without any extension for compression.
func split(path string) (stem, extension string) {
	name := strings.ToLower(filepath.Base(path))
	for _, packed := range []string{".gz", ".zst", ".zstd"} {
		name = strings.TrimSuffix(name, packed)
	}
	extension = filepath.Ext(name)
	return strings.TrimSuffix(name, extension), strings.TrimPrefix(extension, ".")
}

func extension(path string) string {
	_, extension := split(path)
	return extension
}

// tableExtensions are those of files that hold rows of cells.
var tableExtensions = []string{"csv", "tsv", "txt", "tab", "dat", "edges", "edgelist", "el", "ncol", "jsonl", "ndjson", "xlsx", "xlsm", "parquet", "pq"}

// TableExtensions lists the extensions that [Write] takes for any table.
func TableExtensions() []string {
	extensions := []string{".csv", ".tsv", ".json"}
	for _, extension := range slices.Sorted(maps.Keys(codec.ByExtension)) {
		if codec.ByExtension[extension].Write != nil {
			extensions = append(extensions, "."+extension)
		}
	}
	return extensions
}

// GraphExtensions lists those that it takes for a table with Data.
func GraphExtensions() []string { return append(TableExtensions(), ".graphml", ".gexf") }

// MatrixExtensions lists those that [WriteMatrix] takes.
func MatrixExtensions() []string { return append([]string{".npy"}, TableExtensions()...) }

// Extension is the extension that chooses path's format, in lower case. It
// looks past .gz and .zst, which ask for compression.
func Extension(path string) string { return "." + extension(path) }

// tableFormat is the extension of a file, or "parquet" for a folder of its parts.
func tableFormat(path string) string {
	if isPartFolder(path) {
		return "parquet"
	}
	return extension(path)
}
