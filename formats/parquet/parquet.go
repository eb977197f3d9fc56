// Package parquet lets package formats read and write Apache Parquet. Import it
// for that side effect.
package parquet

import (
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/kith/kith/formats"
	"github.com/kith/kith/formats/internal/text"
)

func init() {
	codec := formats.Codec{Open: open, Named: true, Write: write}
	formats.Register("parquet", codec)
	codec.Write = nil
	formats.Register("pq", codec)
}

// file is a book of one sheet.
type file struct{ *parquet.File }

func open(r io.ReaderAt, size int64, afford func(int64) error) (formats.Book, error) {
	f, err := parquet.OpenFile(r, size, parquet.SkipBloomFilters(true), parquet.SkipPageIndex(true))
	if err != nil {
		return nil, fmt.Errorf("it is not Parquet, or has been cut short: %w", err)
	}
	unpacked := 0.0
	for _, group := range f.Metadata().RowGroups {
		unpacked += max(float64(group.TotalByteSize), float64(group.NumRows))
	}
	if unpacked > text.FreeSize+text.MaxRatio*float64(size) {
		return nil, text.ErrBomb
	}
	return file{f}, afford(pageBytes(f))
}

// pageBytes estimates the pages and dictionaries that are in memory at one time.
func pageBytes(f *parquet.File) (most int64) {
	const perColumn = 2 << 20 // writers keep each to about 1 MiB
	for _, group := range f.Metadata().RowGroups {
		var bytes int64
		for _, column := range group.Columns {
			bytes += 2 * min(column.MetaData.TotalUncompressedSize, perColumn)
		}
		most = max(most, bytes)
	}
	return most
}

func (file) Sheets() []string { return []string{""} }

func (file) Close() error { return nil }

func (f file) Open(string) (formats.Sheet, error) {
	s := &sheet{groups: f.RowGroups(), batch: make([]parquet.Row, 0, 256)}
	for _, path := range f.Schema().Columns() {
		leaf, _ := f.Schema().Lookup(path...)
		s.types = append(s.types, leaf.Node.Type().LogicalType())
		name := strings.Join(path, ".")
		if name = strings.TrimSuffix(strings.TrimSuffix(name, ".list.element"), ".list.item"); name == "__index_level_0__" {
			name = "index"
		}
		s.cells = append(s.cells, name)
	}
	return s, nil
}

type sheet struct {
	groups []parquet.RowGroup // still to read
	rows   parquet.Rows
	batch  []parquet.Row
	used   int // of batch
	line   int

	types []*format.LogicalType
	cells []string
	bytes []byte // of cells
}

func (s *sheet) Line() int { return s.line }

func (s *sheet) Close() error {
	if s.rows == nil {
		return nil
	}
	return s.rows.Close()
}

// ReadRow gives the names of the columns, then the rows. The items of a list are joined.
func (s *sheet) ReadRow() ([]string, error) {
	if s.line++; s.line == 1 {
		return s.cells, nil
	}
	for s.used == len(s.batch) {
		if err := s.readBatch(); err != nil {
			return nil, err
		}
	}
	s.used++
	clear(s.cells)
	s.bytes = s.bytes[:0]
	start := 0
	for _, v := range s.batch[s.used-1] {
		if v.IsNull() {
			continue
		}
		if s.cells[v.Column()] == "" {
			start = len(s.bytes)
		} else {
			s.bytes = append(s.bytes, "; "...)
		}
		s.bytes = appendValue(s.bytes, v, s.types[v.Column()])
		cell := s.bytes[start:]
		s.cells[v.Column()] = unsafe.String(unsafe.SliceData(cell), len(cell))
	}
	return s.cells, nil
}

func (s *sheet) readBatch() error {
	if s.rows == nil {
		if len(s.groups) == 0 {
			return io.EOF
		}
		s.rows, s.groups = s.groups[0].Rows(), s.groups[1:]
	}
	n, err := s.rows.ReadRows(s.batch[:cap(s.batch)])
	if s.batch, s.used = s.batch[:n], 0; err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if n == 0 { // only now, since the last batch points into the reader's pages
		err, s.rows = s.rows.Close(), nil
		return err
	}
	return nil
}

func appendValue(b []byte, v parquet.Value, logical *format.LogicalType) []byte {
	if logical != nil {
		switch t := logical.Value.(type) {
		case *format.DateType:
			return time.Unix(int64(v.Int32())*86400, 0).UTC().AppendFormat(b, time.DateOnly)
		case *format.TimestampType:
			at := time.Unix(0, v.Int64())
			switch t.Unit.Value.(type) {
			case *format.MilliSeconds:
				at = time.UnixMilli(v.Int64())
			case *format.MicroSeconds:
				at = time.UnixMicro(v.Int64())
			}
			return at.UTC().AppendFormat(b, time.DateTime)
		case *format.DecimalType:
			return appendDecimal(b, v, t.Scale)
		case *format.IntType:
			if !t.IsSigned && v.Kind() == parquet.Int32 {
				return strconv.AppendUint(b, uint64(v.Uint32()), 10)
			} else if !t.IsSigned {
				return strconv.AppendUint(b, v.Uint64(), 10)
			}
		}
	}
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(b, v.Boolean())
	case parquet.Int32:
		return strconv.AppendInt(b, int64(v.Int32()), 10)
	case parquet.Int64:
		return strconv.AppendInt(b, v.Int64(), 10)
	case parquet.Float:
		return strconv.AppendFloat(b, float64(v.Float()), 'f', -1, 32)
	case parquet.Double:
		return strconv.AppendFloat(b, v.Double(), 'f', -1, 64)
	case parquet.ByteArray:
		if utf8.Valid(v.ByteArray()) {
			return append(b, v.ByteArray()...)
		}
	}
	return fmt.Appendf(b, "%x", v.Bytes())
}

func appendDecimal(b []byte, v parquet.Value, scale int32) []byte {
	var digits big.Int
	switch v.Kind() {
	case parquet.Int32:
		digits.SetInt64(int64(v.Int32()))
	case parquet.Int64:
		digits.SetInt64(v.Int64())
	default: // big-endian two's complement
		raw := v.ByteArray()
		if digits.SetBytes(raw); len(raw) > 0 && raw[0] >= 0x80 {
			digits.Sub(&digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
		}
	}
	if b = digits.Append(b, 10); scale != 0 {
		b = fmt.Appendf(b, "e%d", -scale)
	}
	return b
}

// ordered is a group whose fields keep their order; parquet.Group sorts them.
type ordered struct {
	parquet.Group
	fields []parquet.Field
}

func (o ordered) Fields() []parquet.Field { return o.fields }

func write(w io.Writer, t formats.Table) error {
	types := map[formats.Kind]parquet.Node{
		formats.TextKind: parquet.String(), formats.IntKind: parquet.Int(64),
		formats.FloatKind: parquet.Leaf(parquet.DoubleType), formats.BoolKind: parquet.Leaf(parquet.BooleanType),
	}
	root := ordered{Group: parquet.Group{}}
	for _, f := range t.Fields {
		root.Group[f.Name] = parquet.Optional(types[f.Kind])
		root.fields = slices.Concat(root.fields, parquet.Group{f.Name: root.Group[f.Name]}.Fields())
	}
	out := parquet.NewWriter(w, parquet.NewSchema("kith", root), parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(1<<20))
	rows := []parquet.Row{make(parquet.Row, len(t.Fields))}
	for values := range t.Rows {
		for c, value := range values {
			if x := value.Any(); x == nil {
				rows[0][c] = parquet.NullValue().Level(0, 0, c)
			} else {
				rows[0][c] = parquet.ValueOf(x).Level(0, 1, c)
			}
		}
		if _, err := out.WriteRows(rows); err != nil {
			return err
		}
	}
	return out.Close()
}
