package formats

import (
	"fmt"
	"io"
)

// Codec adds a format of tables. Packages such as formats/parquet register one.
type Codec struct {
	// Open reads a file of the given size. It first asks afford for the bytes
	// of memory that reading will take, and passes on its error.
	Open func(r io.ReaderAt, size int64, afford func(bytes int64) error) (Book, error)
	// Named says that the first row of a sheet is always its header.
	Named bool
	Write func(w io.Writer, t Table) error
}

// Book is a file of one or more sheets of cells.
type Book interface {
	Sheets() []string
	Open(sheet string) (Sheet, error)
	io.Closer
}

// Sheet gives cells as text, row by row. Numbers have a decimal point.
type Sheet interface {
	// ReadRow gives io.EOF at the end. A row need only stay valid until the next call.
	ReadRow() ([]string, error)
	// Line is the number of the last row, from 1.
	Line() int
	io.Closer
}

var codecs = map[string]Codec{}

// Register makes a codec serve an extension, such as "xlsx". Call it from init.
func Register(extension string, codec Codec) { codecs[extension] = codec }

// codecFor gives the codec of a format that needs one.
func codecFor(extension string) (codec Codec, needed bool, err error) {
	pkg, heavy := map[string]string{"xlsx": "xlsx", "xlsm": "xlsx", "parquet": "parquet", "pq": "parquet"}[extension]
	codec, registered := codecs[extension]
	if heavy && !registered {
		err = fmt.Errorf("this program has no %s support; it must import kith's formats/%s", extension, pkg)
	}
	return codec, heavy || registered, err
}
