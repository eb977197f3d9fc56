// Package codec is where the formats of tables that have packages of their own,
// such as Parquet, make themselves known.
package codec

import (
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/kith/kith/formats/internal/table"
	"github.com/kith/kith/internal/base/scratch"
)

// Codec reads a format, and perhaps writes it.
type Codec struct {
	Open func(ctx context.Context, file File) (Book, error)
	// Named says that the first row of a sheet is always its header.
	Named bool
	// Write takes values that are strings, int64, float64, bool or, if missing, nil.
	Write func(w io.Writer, fields []Field, rows iter.Seq[[]any]) error
}

// File is what a codec reads, and what it may use to do so.
type File struct {
	*io.SectionReader
	Space *scratch.Space
	// Afford fails unless the codec may hold so many bytes in memory.
	Afford func(bytes int64) error
}

// Book is a file of one or more sheets. Their cells are text, in which numbers
// have a decimal point.
type Book interface {
	Sheets() []string
	Open(sheet string) (table.Rows, error)
	io.Closer
}

// Field is a column to write.
type Field struct {
	Name string
	Zero any // of the type of its values
}

// ByExtension has each codec under extensions such as "xlsx". Add to it only from init.
var ByExtension = map[string]Codec{}

// For gives the codec of a format that needs one.
func For(extension string) (codec Codec, needed bool, err error) {
	pkg, needed := map[string]string{"xlsx": "xlsx", "xlsm": "xlsx", "parquet": "parquet", "pq": "parquet"}[extension]
	codec, registered := ByExtension[extension]
	if needed && !registered {
		err = fmt.Errorf("this program has no %s support; it must import kith's formats/%s", extension, pkg)
	}
	return codec, needed, err
}
