package parquet

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strconv"
	"unsafe"

	"github.com/parquet-go/parquet-go"

	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/reading/codec"
	"github.com/kith/kith/internal/reading/table"
)

// rows reads the columns of each group of rows side by side.
type rows struct {
	*frame
	wanted []codec.Column
	groups []parquet.RowGroup // still to read
	// staging, if set, takes a group's columns one at a time before they are read.
	staging *scratch.File

	decoders []*decoder
	columns  []*bufio.Reader // beside wanted; nil for those that are not stored
	left     int64           // rows of the group
	line     int

	cells []string
	bytes []byte // of cells
}

func (f *frame) Read(columns []codec.Column) table.Rows {
	r := &rows{frame: f, wanted: columns, groups: f.stored.RowGroups(), cells: make([]string, len(columns))}
	if !f.file.Space.Keeps(f.pageBytes()) {
		r.staging = f.file.Space.NewFile()
	}
	return r
}

// pageBytes estimates the pages and dictionaries that are in memory while all
// the columns are decoded side by side.
func (f *frame) pageBytes() (most int64) {
	const perColumn = 2 << 20 // writers keep each to about 1 MiB
	for _, group := range f.stored.Metadata().RowGroups {
		var bytes int64
		for _, column := range group.Columns {
			bytes += 2 * min(column.MetaData.TotalUncompressedSize, perColumn)
		}
		most = max(most, bytes)
	}
	return most
}

func (r *rows) Line() int { return r.line }

func (r *rows) Close() error {
	if r.endGroup(); r.staging != nil {
		return r.staging.Close()
	}
	return nil
}

func (r *rows) endGroup() {
	for _, d := range r.decoders {
		d.Close()
	}
	r.decoders, r.columns = nil, nil
}

func (r *rows) ReadRow() ([]string, error) {
	r.line++
	for r.left <= 0 {
		if err := r.nextGroup(); err != nil {
			return nil, err
		}
	}
	r.left--
	r.bytes = r.bytes[:0]
	for c, column := range r.columns {
		start := len(r.bytes)
		if column != nil {
			if err := r.readCell(column); err != nil {
				return nil, err
			}
		} else if r.wanted[c].Counted {
			r.bytes = strconv.AppendInt(r.bytes, r.counter.Start+r.counter.Step*int64(r.line-1), 10)
		}
		r.cells[c] = unsafe.String(unsafe.SliceData(r.bytes[start:]), len(r.bytes)-start)
	}
	return r.cells, nil
}

func (r *rows) readCell(column *bufio.Reader) error {
	length, err := binary.ReadUvarint(column)
	start := len(r.bytes)
	if r.bytes = slices.Grow(r.bytes, int(length))[:start+int(length)]; err == nil {
		_, err = io.ReadFull(column, r.bytes[start:])
	}
	if errors.Is(err, io.EOF) {
		return errors.New("the file is damaged: its columns differ in length")
	}
	return err
}

func (r *rows) nextGroup() error {
	if r.endGroup(); len(r.groups) == 0 {
		return io.EOF
	}
	chunks := r.groups[0].ColumnChunks()
	r.left, r.groups, r.columns = r.groups[0].NumRows(), r.groups[1:], make([]*bufio.Reader, len(r.wanted))
	var staged int64
	for c, wanted := range r.wanted {
		const allBuffers, mostBuffer = 2 << 20, 16 << 10
		leaf, stored := r.leaves[wanted.Field]
		if !stored {
			continue
		}
		d := r.newDecoder(chunks[leaf.position], leaf.logical, wanted.Packed)
		var column io.Reader = d
		if r.staging == nil {
			r.decoders = append(r.decoders, d)
		} else {
			size, err := io.Copy(io.NewOffsetWriter(r.staging, staged), d)
			if d.Close(); err != nil {
				return err
			}
			column, staged = io.NewSectionReader(r.staging, staged, size), staged+size
		}
		r.columns[c] = bufio.NewReaderSize(column, min(allBuffers/len(r.wanted), mostBuffer))
	}
	return nil
}
