// Package sample embeds the graph that `kith demo` shows: application packages
// from Debian's package index. data/README.md describes and credits it.
package sample

import (
	"embed"
	"io/fs"
	"os"
)

//go:generate sh -c "apt-cache dumpavail | go run ./gen data"

//go:embed data
var files embed.FS

// Save writes the sample into dir as a data folder. It overwrites nothing.
func Save(dir string) error {
	data, err := fs.Sub(files, "data")
	if err != nil {
		return err
	}
	return os.CopyFS(dir, data)
}
