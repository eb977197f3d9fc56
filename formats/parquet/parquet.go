// Package parquet lets package formats read and write Apache Parquet. Import it
// for that side effect.
package parquet

import (
	"bufio"
	"cmp"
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
	"github.com/kith/kith/internal/scratch"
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
	s := &sheet{ctx: b.ctx, groups: b.RowGroups(), text: scratch.NewList[byte](b.space, 1)}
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

// sheet turns a group of rows into text a column at a time, and then reads the
// columns side by side. Decoding them side by side would hold megabytes for each.
type sheet struct {
	ctx    context.Context
	groups []parquet.RowGroup // still to read
	types  []*format.LogicalType

	text    scratch.List[byte] // the group's columns; each cell follows its length
	columns []*bufio.Reader
	left    int64 // rows of the group
	line    int

	cells []string
	bytes []byte // of cells
}

func (s *sheet) Line() int { return s.line }

func (s *sheet) Close() error {
	s.text.Free()
	return nil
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
	if len(s.groups) == 0 {
		return io.EOF
	}
	s.text.Free()
	chunks, starts := s.groups[0].ColumnChunks(), []int64{0}
	s.left, s.groups = s.groups[0].NumRows(), s.groups[1:]
	for c, chunk := range chunks {
		if err := s.addColumn(chunk, s.types[c]); err != nil {
			return err
		}
		starts = append(starts, int64(s.text.Len()))
	}
	all, err := s.text.Slice()
	source := scratch.Reader(all)
	s.columns = s.columns[:0]
	for c := range chunks {
		const allBuffers = 2 << 20
		size := starts[c+1] - starts[c]
		s.columns = append(s.columns, bufio.NewReaderSize(io.NewSectionReader(source, starts[c], size), min(int(size), allBuffers/len(chunks))))
	}
	return err
}

// addColumn joins the items of a list in one cell.
func (s *sheet) addColumn(chunk parquet.ColumnChunk, logical *format.LogicalType) error {
	reader := parquet.NewColumnChunkValueReader(chunk)
	defer reader.Close()
	var (
		values      [256]parquet.Value
		cell, cells []byte
		started     bool
	)
	endCell := func() {
		if started {
			cells = append(binary.AppendUvarint(cells, uint64(len(cell))), cell...)
		}
		cell, started = cell[:0], true
	}
	for {
		n, err := reader.ReadValues(values[:])
		for _, v := range values[:n] {
			if v.RepetitionLevel() == 0 {
				endCell()
			} else if len(cell) > 0 && !v.IsNull() {
				cell = append(cell, "; "...)
			}
			if !v.IsNull() {
				cell = appendValue(cell, v, logical)
			}
		}
		if errors.Is(err, io.EOF) {
			endCell()
			s.text.Append(cells...)
			return nil
		}
		if err = cmp.Or(err, s.ctx.Err()); err != nil {
			return err
		}
		s.text.Append(cells...)
		cells = cells[:0]
	}
}
