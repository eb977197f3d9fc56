package reading

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/reading/table"
)

// vectorMark stands in a table for a row's vector, which is not read as text.
// With it no row is blank, so the table's rows are the vectors' rows.
const vectorMark = "[…]"

// takeVectors moves the lists of numbers that have one length out of the
// frame's columns. Lists of integers are vectors only among features, since
// elsewhere they are mostly ids.
func (f *frame) takeVectors(kind TableKind) *table.Vectors {
	packed, vectors := *f, &table.Vectors{}
	packed.columns = nil
	for i, c := range f.columns {
		isVector := c.Length > 1 && (kind.is(FeatureTable) || kind.is(NodeRows) && !c.Whole)
		if isVector && !dataset.Names(f.Keep, c.Name) {
			f.columns[i].Field, vectors.Columns = vectorMark, append(vectors.Columns, i)
			if c.Packed = true; !f.Ignores(c.Name) {
				packed.columns, vectors.Names = append(packed.columns, c), append(vectors.Names, c.Name)
			}
		}
	}
	if vectors.Columns == nil {
		return nil
	}
	vectors.Each = packed.eachVector
	return vectors
}

// eachVector visits the rows that have a vector: their lists, one after the other.
func (f *frame) eachVector(ctx context.Context, visit func(row int, vector []float32)) error {
	f.Reader = &Reader{Options: f.Options, Ctx: ctx, Space: f.Space} // the job that opened it is over
	rows := &frameRows{frame: f, line: 1}
	defer rows.Close()
	var vector []float32
	for row := 0; ; row++ {
		cells, err := survive(rows.ReadRow)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", f.path, err)
		}
		vector = vector[:0]
		for i, c := range f.columns {
			if cell := []byte(cells[i]); len(cell) == 0 {
				vector = append(vector, slices.Repeat([]float32{float32(math.NaN())}, c.Length)...)
			} else if len(cell) != 4*c.Length {
				return fmt.Errorf("%s:%d: %s has %d numbers where the rows before have %d; --ignore leaves it out", f.path, rows.Line(), english.Quote(c.Name), len(cell)/4, c.Length)
			} else {
				for item := range slices.Chunk(cell, 4) {
					vector = append(vector, math.Float32frombits(binary.LittleEndian.Uint32(item)))
				}
			}
		}
		visit(row, vector)
	}
}
