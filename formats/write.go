package formats

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/atomicfile"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/codec"
	"github.com/kith/kith/internal/reading/npy"
	"github.com/kith/kith/matrix"
)

// Write replaces the file at path, in one step, with the table in the format
// that its extension names.
func Write(ctx context.Context, path string, t Table) error {
	write, err := tableWriter(path, t)
	if err != nil {
		return err
	}
	return writeFile(ctx, path, func(w io.Writer) error { return write(w, t) })
}

func tableWriter(path string, t Table) (func(io.Writer, Table) error, error) {
	format, allowed := reading.Suffix(path), reading.TableExtensions()
	if t.Data != nil {
		allowed = reading.GraphExtensions()
	}
	if !slices.Contains(allowed, "."+format) {
		return nil, fmt.Errorf("cannot write %s: its name must end in one of %s", path, strings.Join(allowed, " "))
	}
	switch format {
	case "csv":
		return WriteCSV, nil
	case "tsv":
		return func(w io.Writer, t Table) error { return writeDelimited(w, t, '\t') }, nil
	case "json":
		return writeJSON, nil
	case "graphml":
		return writeGraphML, nil
	case "gexf":
		return writeGEXF, nil
	}
	return func(w io.Writer, t Table) error { return writeWith(codec.ByExtension[format], w, t) }, nil
}

func writeWith(c codec.Codec, w io.Writer, t Table) error {
	fields, values := make([]codec.Field, len(t.Fields)), make([]any, len(t.Fields))
	for i, f := range t.Fields {
		fields[i] = codec.Field{Name: f.Name, Zero: Value{kind: f.kind}.any()}
	}
	return c.Write(w, fields, func(yield func([]any) bool) {
		for row := range t.Rows {
			for i, v := range row {
				values[i] = v.any()
			}
			if !yield(values) {
				return
			}
		}
	})
}

func writeFile(ctx context.Context, path string, write func(io.Writer) error) error {
	return atomicfile.Write(ctx, path, func(w io.Writer) (err error) {
		var packer io.WriteCloser
		switch strings.ToLower(filepath.Ext(path)) {
		case ".gz":
			packer = gzip.NewWriter(w)
		case ".zst", ".zstd":
			if packer, err = zstd.NewWriter(w, zstd.WithEncoderConcurrency(1)); err != nil {
				return err
			}
		default:
			return write(w)
		}
		return errors.Join(write(packer), packer.Close())
	})
}

// WriteMatrix is Write for a matrix with a row for each node: as a NumPy array,
// or as a table with the nodes in front, named as in [CoverTable].
func WriteMatrix(ctx context.Context, path string, m matrix.Rows, ids *dataset.Strings) error {
	if reading.Suffix(path) == "npy" {
		return writeFile(ctx, path, func(w io.Writer) error {
			rows, cols := m.Shape()
			if err := npy.WriteHeader(w, rows, cols); err != nil {
				return err
			}
			return matrix.Scan(m, func(_ int, block *matrix.Dense) error { return npy.WriteValues(w, block.Data) })
		})
	}
	write, err := tableWriter(path, Table{})
	if err != nil {
		return err
	}
	return writeFile(ctx, path, func(w io.Writer) error { return writeMatrixTable(w, m, ids, write) })
}

// WriteMatrixCSV is WriteMatrix to a stream.
func WriteMatrixCSV(w io.Writer, m matrix.Rows, ids *dataset.Strings) error {
	return writeMatrixTable(w, m, ids, WriteCSV)
}

func writeMatrixTable(w io.Writer, m matrix.Rows, ids *dataset.Strings, write func(io.Writer, Table) error) error {
	_, cols := m.Shape()
	t := Table{Fields: []Field{TextField("node")}}
	for c := range cols {
		t.Fields = append(t.Fields, FloatField(fmt.Sprint("x", c)))
	}
	var readErr error
	t.Rows = func(yield func([]Value) bool) {
		row := make([]Value, 1+cols)
		readErr = matrix.Scan(m, func(v int, block *matrix.Dense) error {
			for vector := range slices.Chunk(block.Data, max(cols, 1)) {
				row[0] = nodeName(ids, v)
				for c, x := range vector {
					row[1+c] = Float(x)
				}
				if v++; !yield(row) {
					return io.ErrShortWrite
				}
			}
			return nil
		})
	}
	err := write(w, t)
	return cmp.Or(err, readErr)
}

// writeRows writes what line appends for each row of t.
func writeRows(w *bufio.Writer, t Table, line func(b []byte, row []Value) []byte) error {
	var b []byte
	for row := range t.Rows {
		b = line(b[:0], row)
		if _, err := w.Write(b); err != nil {
			return err
		}
	}
	return nil
}
