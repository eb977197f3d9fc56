// Package parquet lets package formats read and write Apache Parquet. Import it
// for that side effect.
package parquet

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unsafe"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/kith/kith/formats/internal/codec"
	"github.com/kith/kith/formats/internal/table"
	"github.com/kith/kith/formats/internal/text"
	"github.com/kith/kith/internal/base/scratch"
)

func init() {
	codec.ByExtension["parquet"] = codec.Codec{Open: open, Named: true, Write: write}
	codec.ByExtension["pq"] = codec.Codec{Open: open, Named: true}
}

// book has one sheet.
type book struct {
	*parquet.File
	ctx   context.Context
	space *scratch.Space
}

func open(ctx context.Context, file codec.File) (codec.Book, error) {
	f, err := parquet.OpenFile(file, file.Size(), parquet.SkipBloomFilters(true), parquet.SkipPageIndex(true))
	if err != nil {
		return nil, fmt.Errorf("it is not Parquet, or has been cut short: %w", err)
	}
	unpacked := 0.0
	for _, group := range f.Metadata().RowGroups {
		unpacked += max(float64(group.TotalByteSize), float64(group.NumRows))
	}
	if unpacked > text.FreeSize+text.MaxRatio*float64(file.Size()) {
		return nil, text.ErrBomb
	}
	return book{f, ctx, file.Space}, nil
}

func (book) Sheets() []string { return []string{""} }

func (book) Close() error { return nil }

func (b book) Open(string) (table.Rows, error) {
	s := &sheet{ctx: b.ctx, groups: b.RowGroups()}
	if !b.space.Keeps(b.pageBytes()) {
		s.staging = b.space.NewFile()
	}
	for _, path := range b.Schema().Columns() {
		leaf, _ := b.Schema().Lookup(path...)
		s.types = append(s.types, leaf.Node.Type().LogicalType())
		name := strings.Join(path, ".")
		if name = strings.TrimSuffix(strings.TrimSuffix(name, ".list.element"), ".list.item"); name == "__index_level_0__" {
			name = "index"
		}
		s.cells = append(s.cells, name)
	}
	return s, nil
}

// pageBytes estimates the pages and dictionaries that are in memory while all
// the columns are decoded side by side.
func (b book) pageBytes() (most int64) {
	const perColumn = 2 << 20 // writers keep each to about 1 MiB
	for _, group := range b.Metadata().RowGroups {
		var bytes int64
		for _, column := range group.Columns {
			bytes += 2 * min(column.MetaData.TotalUncompressedSize, perColumn)
		}
		most = max(most, bytes)
	}
	return most
}

// sheet reads the columns of each group of rows side by side.
type sheet struct {
	ctx    context.Context
	groups []parquet.RowGroup // still to read
	types  []*format.LogicalType
	// staging, if set, takes a group's columns one at a time before they are read.
	staging *scratch.File

	decoders []*decoder
	columns  []*bufio.Reader
	left     int64 // rows of the group
	line     int

	cells []string
	bytes []byte // of cells
}

func (s *sheet) Line() int { return s.line }

func (s *sheet) Close() error {
	if s.endGroup(); s.staging != nil {
		return s.staging.Close()
	}
	return nil
}

func (s *sheet) endGroup() {
	for _, d := range s.decoders {
		d.Close()
	}
	s.decoders, s.columns = nil, nil
}

// ReadRow gives the names of the columns, then the rows.
func (s *sheet) ReadRow() ([]string, error) {
	if s.line++; s.line == 1 {
		return s.cells, nil
	}
	for s.left <= 0 {
		if err := s.nextGroup(); err != nil {
			return nil, err
		}
	}
	s.left--
	s.bytes = s.bytes[:0]
	for c, column := range s.columns {
		length, err := binary.ReadUvarint(column)
		start := len(s.bytes)
		if s.bytes = slices.Grow(s.bytes, int(length))[:start+int(length)]; err == nil {
			_, err = io.ReadFull(column, s.bytes[start:])
		}
		if errors.Is(err, io.EOF) {
			return nil, errors.New("the file is damaged: its columns differ in length")
		} else if err != nil {
			return nil, err
		}
		s.cells[c] = unsafe.String(unsafe.SliceData(s.bytes[start:]), length)
	}
	return s.cells, nil
}

func (s *sheet) nextGroup() error {
	if s.endGroup(); len(s.groups) == 0 {
		return io.EOF
	}
	chunks := s.groups[0].ColumnChunks()
	s.left, s.groups = s.groups[0].NumRows(), s.groups[1:]
	var staged int64
	for c, chunk := range chunks {
		const allBuffers, mostBuffer = 2 << 20, 16 << 10
		d := newDecoder(s.ctx, chunk, s.types[c])
		var column io.Reader = d
		if s.staging == nil {
			s.decoders = append(s.decoders, d)
		} else {
			size, err := io.Copy(io.NewOffsetWriter(s.staging, staged), d)
			if d.Close(); err != nil {
				return err
			}
			column, staged = io.NewSectionReader(s.staging, staged, size), staged+size
		}
		s.columns = append(s.columns, bufio.NewReaderSize(column, min(allBuffers/len(chunks), mostBuffer)))
	}
	return nil
}
