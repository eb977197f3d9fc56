// Package codec is where the formats of tables that have packages of their own,
// such as Parquet, make themselves known.
package codec

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"

	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/reading/table"
)

// Codec reads a format, and perhaps writes it.
type Codec struct {
	// One of these is set.
	OpenBook  func(ctx context.Context, file File) (Book, error)
	OpenFrame func(ctx context.Context, file File) (Frame, error)
	// Write takes values that are strings, int64, float64, bool or, if missing, nil.
	Write func(w io.Writer, fields []Field, rows iter.Seq[[]any]) error
}

// File is what a codec reads, and what it may use to do so.
type File struct {
	*io.SectionReader
	Space *scratch.Space
	// Afford fails unless the codec may hold so many bytes in memory.
	Afford func(bytes int64) error
	// Decimal is the mark that numbers get as text: '.' or ','.
	Decimal byte
	// Notef tells the user of something that was left out or assumed.
	Notef func(format string, args ...any)
}

// AppendFloat spells a number of so many bits in full, and NaN as a missing cell.
func (f *File) AppendFloat(b []byte, x float64, bits int) []byte {
	if math.IsNaN(x) {
		return b
	}
	start := len(b)
	b = strconv.AppendFloat(b, x, 'f', -1, bits)
	if point := bytes.IndexByte(b[start:], '.'); point >= 0 {
		b[start+point] = f.Decimal
	}
	return b
}

// Book is a file of one or more sheets, each with a table somewhere in it.
type Book interface {
	Sheets() []string
	Open(sheet string) (table.Rows, error)
}

// Frame is a file of one table, whose columns have names and types.
type Frame interface {
	Columns() []Column
	// Read gives a cell for each of the columns, and no header. Those that the
	// frame lacks are empty.
	Read(columns []Column) table.Rows
}

// Column is a column of a Frame.
type Column struct {
	Name    string // empty only for an index
	Index   bool   // whether it labels the rows, as pandas' index does
	Counted bool   // whether it is an index that only counts them
	Numeric bool   // whether its cells, or their items, are numbers
	Whole   bool   // and integers
	Length  int    // of its cells, if they are lists of numbers that agree in it

	// Packed asks Read for a list as little-endian float32s, not as text.
	Packed bool
	// Field is what the codec knows the column by.
	Field string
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
