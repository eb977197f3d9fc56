package parquet

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/kith/kith/internal/reading/npy"
)

// decoder reads a column as text: each cell follows its length, as a varint.
// The items of a list are joined in one cell, or packed.
type decoder struct {
	parquet.ColumnChunkValueReader
	*frame
	logical any
	packed  bool

	values  [64]parquet.Value
	cell    []byte
	started bool
	ready   bytes.Buffer
	err     error
}

func (f *frame) newDecoder(chunk parquet.ColumnChunk, logical any, packed bool) *decoder {
	return &decoder{ColumnChunkValueReader: parquet.NewColumnChunkValueReader(chunk), frame: f, logical: logical, packed: packed}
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
		first := v.RepetitionLevel() == 0
		if first {
			d.nextCell()
		}
		switch {
		case d.packed && (!first || !v.IsNull()):
			d.cell = binary.LittleEndian.AppendUint32(d.cell, math.Float32bits(float32(number(v, d.logical))))
		case v.IsNull():
		case len(d.cell) > 0:
			d.cell = d.appendValue(append(d.cell, "; "...), v)
		default:
			d.cell = d.appendValue(d.cell, v)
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

// isNumber reports whether values of a type are quantities, and whether integers.
func isNumber(kind parquet.Kind, logical any) (numeric, whole bool) {
	switch logical.(type) {
	case *format.Float16Type:
		return true, false
	case nil, *format.IntType:
		whole = kind == parquet.Int32 || kind == parquet.Int64
		return whole || kind == parquet.Float || kind == parquet.Double, whole
	}
	return false, false
}

// number is a value for which isNumber holds; NaN if it is missing.
func number(v parquet.Value, logical any) float64 {
	switch _, half := logical.(*format.Float16Type); {
	case v.IsNull():
		return math.NaN()
	case half:
		return npy.Float16(binary.LittleEndian.Uint16(v.ByteArray()))
	case v.Kind() == parquet.Float:
		return float64(v.Float())
	case v.Kind() == parquet.Double:
		return v.Double()
	case v.Kind() == parquet.Int32:
		return float64(v.Int32())
	}
	return float64(v.Int64())
}

const (
	day            = 24 * time.Hour
	timeLayout     = "15:04:05.999999999"
	dateTimeLayout = time.DateOnly + " " + timeLayout
	julianUnixDay  = 2_440_588 // the Julian number of 1970-01-01
)

// appendValue writes a value as a CSV file would have it.
func (d *decoder) appendValue(b []byte, v parquet.Value) []byte {
	switch t := d.logical.(type) {
	case *format.DateType:
		return unixDay(int64(v.Int32())).AppendFormat(b, time.DateOnly)
	case *format.TimestampType:
		return instant(v.Int64(), t.Unit).AppendFormat(b, dateTimeLayout)
	case *format.TimeType:
		return instant(int64(number(v, nil)), t.Unit).AppendFormat(b, timeLayout)
	case *format.DecimalType:
		return d.appendDecimal(b, v, int(t.Scale))
	case *format.Float16Type:
		return d.file.AppendFloat(b, number(v, t), 32)
	case *format.UUIDType:
		id := v.ByteArray()
		return fmt.Appendf(b, "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
	case *format.IntType:
		if !t.IsSigned && v.Kind() == parquet.Int32 {
			return strconv.AppendUint(b, uint64(v.Uint32()), 10)
		} else if !t.IsSigned {
			return strconv.AppendUint(b, v.Uint64(), 10)
		}
	}
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(b, v.Boolean())
	case parquet.Int32:
		return strconv.AppendInt(b, int64(v.Int32()), 10)
	case parquet.Int64:
		return strconv.AppendInt(b, v.Int64(), 10)
	case parquet.Int96: // a timestamp, as Spark and Impala write it
		words := v.Int96()
		nanoseconds := time.Duration(words[1])<<32 | time.Duration(words[0])
		return unixDay(int64(words[2])-julianUnixDay).Add(nanoseconds).AppendFormat(b, dateTimeLayout)
	case parquet.Float:
		return d.file.AppendFloat(b, float64(v.Float()), 32)
	case parquet.Double:
		return d.file.AppendFloat(b, v.Double(), 64)
	case parquet.ByteArray:
		if raw := v.ByteArray(); utf8.Valid(raw) && (d.logical != nil || bytes.IndexByte(raw, 0) < 0) {
			return append(b, raw...)
		}
	}
	return hex.AppendEncode(b, v.Bytes())
}

func unixDay(days int64) time.Time { return time.Unix(days*int64(day/time.Second), 0).UTC() }

func instant(count int64, unit format.TimeUnit) time.Time {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.UnixMilli(count).UTC()
	case *format.MicroSeconds:
		return time.UnixMicro(count).UTC()
	}
	return time.Unix(0, count).UTC()
}

// appendDecimal leaves out zeros that only fill the scale, so that the id 7 stays 7.
func (d *decoder) appendDecimal(b []byte, v parquet.Value, scale int) []byte {
	const mostScale = 76 // that of Arrow's widest decimal
	var unscaled big.Int
	switch v.Kind() {
	case parquet.Int32:
		unscaled.SetInt64(int64(v.Int32()))
	case parquet.Int64:
		unscaled.SetInt64(v.Int64())
	default: // big-endian two's complement
		raw := v.ByteArray()
		if unscaled.SetBytes(raw); len(raw) > 0 && raw[0] >= 0x80 {
			unscaled.Sub(&unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
		}
	}
	if scale < 0 || scale > mostScale {
		return fmt.Appendf(b, "%de%d", &unscaled, -scale)
	}
	if unscaled.Sign() < 0 {
		b = append(b, '-')
	}
	digits := fmt.Sprintf("%0*d", scale+1, unscaled.Abs(&unscaled))
	b = append(b, digits[:len(digits)-scale]...)
	if fraction := strings.TrimRight(digits[len(digits)-scale:], "0"); fraction != "" {
		b = append(append(b, d.file.Decimal), fraction...)
	}
	return b
}
