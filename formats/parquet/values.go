package parquet

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// decoder reads a column as text: each cell follows its length, as a varint.
// The items of a list are joined in one cell.
type decoder struct {
	parquet.ColumnChunkValueReader
	ctx     context.Context
	logical *format.LogicalType

	values  [64]parquet.Value
	cell    []byte
	started bool
	ready   bytes.Buffer
	err     error
}

func newDecoder(ctx context.Context, chunk parquet.ColumnChunk, logical *format.LogicalType) *decoder {
	return &decoder{ColumnChunkValueReader: parquet.NewColumnChunkValueReader(chunk), ctx: ctx, logical: logical}
}

func (d *decoder) Read(p []byte) (int, error) {
	if err := d.ctx.Err(); err != nil {
		return 0, err
	}
	for d.ready.Len() < len(p) && d.err == nil {
		d.decode()
	}
	if d.ready.Len() == 0 {
		return 0, d.err
	}
	return d.ready.Read(p)
}

func (d *decoder) decode() {
	var n int
	n, d.err = d.ReadValues(d.values[:])
	for _, v := range d.values[:n] {
		if v.RepetitionLevel() == 0 {
			d.nextCell()
		} else if len(d.cell) > 0 && !v.IsNull() {
			d.cell = append(d.cell, "; "...)
		}
		if !v.IsNull() {
			d.cell = appendValue(d.cell, v, d.logical)
		}
	}
	if errors.Is(d.err, io.EOF) {
		d.nextCell()
	}
}

func (d *decoder) nextCell() {
	if d.started {
		d.ready.Write(append(binary.AppendUvarint(d.ready.AvailableBuffer(), uint64(len(d.cell))), d.cell...))
	}
	d.cell, d.started = d.cell[:0], true
}

// appendValue writes a value as a CSV file would have it.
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
