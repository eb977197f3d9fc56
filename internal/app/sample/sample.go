// Package sample embeds the graph that `kith demo` shows: application packages
// from Debian's package index. data/README.md describes and credits it.
package sample

import (
	"embed"
	"io/fs"
	"os"
	"slices"
	"strings"
)

//go:generate sh -c "apt-cache dumpavail | go run ./gen data"

//go:embed data
var files embed.FS

// Save writes the sample into dir as a data folder. If dir has files
// that would be read with it, it writes nothing and gives fs.ErrExist.
func Save(dir string) error {
	data, err := fs.Sub(files, "data")
	if err != nil {
		return err
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		stem, _, _ := strings.Cut(strings.ToLower(entry.Name()), ".")
		if slices.Contains([]string{"readme", "edges", "nodes", "features", "labels", "train", "val", "test"}, stem) {
			return fs.ErrExist
		}
	}
	return os.CopyFS(dir, data)
}
