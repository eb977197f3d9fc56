package reading

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kith/kith/internal/reading/codec"
)

// Sources are the files that make up a dataset; any but graph may be empty.
type Sources struct {
	Graph, Format            string
	Companions               []string // other files that the graph's format reads
	More, Skipped            []string // exports to merge with graph, and the folder's files that are none
	Nodes, Features, Vectors string
	Members                  [4]string // labels, train, val, test
}

// All lists each file once.
func (s Sources) All() []string {
	var paths []string
	for _, path := range slices.Concat([]string{s.Graph}, s.Companions, s.More, []string{s.Nodes, s.Features, s.Vectors}, s.Members[:]) {
		if path != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// SplitName cuts a file's name into its stem and extension, in lower case and
// without any extension for compression.
func SplitName(path string) (stem, extension string) {
	name := strings.ToLower(filepath.Base(path))
	for _, packed := range []string{".gz", ".zst", ".zstd"} {
		name = strings.TrimSuffix(name, packed)
	}
	extension = filepath.Ext(name)
	return strings.TrimSuffix(name, extension), strings.TrimPrefix(extension, ".")
}

// Suffix is the extension that SplitName gives.
func Suffix(path string) string {
	_, extension := SplitName(path)
	return extension
}

// TableFormats are those of files that hold rows of cells.
var TableFormats = []string{"csv", "tsv", "txt", "tab", "dat", "edges", "edgelist", "el", "ncol", "jsonl", "ndjson", "xlsx", "xlsm", "parquet", "pq"}

// TableExtensions lists the extensions that formats.Write takes for any table.
func TableExtensions() []string {
	extensions := []string{".csv", ".tsv", ".json"}
	for _, extension := range slices.Sorted(maps.Keys(codec.ByExtension)) {
		if codec.ByExtension[extension].Write != nil {
			extensions = append(extensions, "."+extension)
		}
	}
	return extensions
}

// GraphExtensions lists those that formats.Write takes for a table with Data.
func GraphExtensions() []string { return append(TableExtensions(), ".graphml", ".gexf") }

// MatrixExtensions lists those that formats.WriteMatrix takes.
func MatrixExtensions() []string { return append([]string{".npy"}, TableExtensions()...) }

// Extension is the extension that chooses path's format, in lower case. It
// looks past .gz and .zst, which ask for compression.
func Extension(path string) string { return "." + Suffix(path) }

// TableFormat is the extension of a file, or "parquet" for a folder of its parts.
func TableFormat(path string) string {
	if IsPartFolder(path) {
		return "parquet"
	}
	return Suffix(path)
}
