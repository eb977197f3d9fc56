package shard

import (
	"context"
	"fmt"
	"slices"

	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/progress"
)

// A matrix is stored in pieces of about this many floats, so that it can be
// written and read from top to bottom without being held.
const pieceFloats = 1 << 20

func pieceRows(cols int) int { return max(1, pieceFloats/cols) }

func pieceKey(key string, piece int) string { return fmt.Sprintf("%s.%d", key, piece) }

// rowWriter stores a matrix a row at a time.
type rowWriter struct {
	ctx     context.Context
	store   Store
	key     string
	written int // pieces
	piece   array[float32]
}

func newRowWriter(ctx context.Context, store Store, key string) *rowWriter {
	return &rowWriter{ctx: ctx, store: store, key: key}
}

func (w *rowWriter) add(row []float32) error {
	if w.piece.values = append(w.piece.values, row...); len(w.piece.values) < pieceRows(len(row))*len(row) {
		return nil
	}
	return w.flush()
}

// flush must follow the last row.
func (w *rowWriter) flush() error {
	if len(w.piece.values) == 0 {
		return nil
	}
	err := put(w.ctx, w.store, pieceKey(w.key, w.written), &w.piece)
	w.written, w.piece.values = w.written+1, w.piece.values[:0]
	return err
}

// scatter reads a matrix once, and stores under each key some of its rows, which
// are in ascending order.
func scatter(ctx context.Context, store Store, m matrix.Rows, key func(i int) string, rows [][]int32, progress progress.Func) error {
	writers, left := make([]*rowWriter, len(rows)), slices.Clone(rows)
	for i := range writers {
		writers[i] = newRowWriter(ctx, store, key(i))
	}
	total, _ := m.Shape()
	err := matrix.Scan(m, func(first int, block *matrix.Dense) error {
		progress.Report("storing features", first, total)
		return parallel.Try(ctx, transfers, len(writers), 1, func(_, i, _ int) error {
			rest := left[i]
			for ; len(rest) > 0 && int(rest[0]) < first+block.Rows; rest = rest[1:] {
				if err := writers[i].add(block.Row(int(rest[0]) - first)); err != nil {
					return err
				}
			}
			left[i] = rest
			return nil
		})
	})
	if err != nil {
		return err
	}
	return parallel.Try(ctx, transfers, len(writers), 1, func(_, i, _ int) error { return writers[i].flush() })
}

// rowReader is a stored matrix as matrix.Rows for one goroutine. It holds a
// piece until its last row has been read.
type rowReader struct {
	ctx        context.Context
	store      Store
	key        string
	rows, cols int
	first      int // the row that piece starts at
	piece      array[float32]
}

func newRowReader(ctx context.Context, store Store, key string, rows, cols int) *rowReader {
	return &rowReader{ctx: ctx, store: store, key: key, rows: rows, cols: cols}
}

func (r *rowReader) Shape() (rows, cols int) { return r.rows, r.cols }

func (r *rowReader) ReadRows(dst []float32, lo, hi int) error {
	step := pieceRows(r.cols)
	for lo < hi {
		first := lo - lo%step
		end := min(first+step, r.rows)
		if r.piece.values == nil || r.first != first {
			if err := get(r.ctx, r.store, pieceKey(r.key, first/step), &r.piece); err != nil {
				return err
			}
			if r.first = first; len(r.piece.values) != (end-first)*r.cols {
				return fmt.Errorf("%s in the store has the wrong size", pieceKey(r.key, first/step))
			}
		}
		until := min(hi, end)
		dst = dst[copy(dst, r.piece.values[(lo-first)*r.cols:(until-first)*r.cols]):]
		if lo = until; lo == end {
			r.piece.values = nil
		}
	}
	return nil
}
