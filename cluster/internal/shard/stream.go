package shard

import (
	"context"
	"fmt"
	"slices"

	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

// A stream is a matrix that is stored in pieces, so that it need never be held.
// One goroutine either writes or reads it, once, from top to bottom.
type stream struct {
	ctx        context.Context
	store      Store
	key        string
	rows, cols int // for reading
	read       int // rows so far
	pieces     int // so far
	piece      array[float32]
}

const pieceFloats = 1 << 20

func newStream(ctx context.Context, store Store, key string, rows, cols int) *stream {
	return &stream{ctx: ctx, store: store, key: key, rows: rows, cols: cols}
}

func (s *stream) nextKey() string {
	s.pieces++
	return fmt.Sprintf("%s.%d", s.key, s.pieces-1)
}

func (s *stream) add(row []float32) error {
	if s.piece.values = append(s.piece.values, row...); len(s.piece.values) < pieceFloats {
		return nil
	}
	return s.flush()
}

// flush must follow the last row.
func (s *stream) flush() error {
	if len(s.piece.values) == 0 {
		return nil
	}
	err := put(s.ctx, s.store, s.nextKey(), &s.piece)
	s.piece.values = s.piece.values[:0]
	return err
}

func (s *stream) Shape() (rows, cols int) { return s.rows, s.cols }

func (s *stream) ReadRows(dst []float32, lo, hi int) error {
	if lo != s.read {
		return fmt.Errorf("%s is read out of order", s.key)
	}
	for dst = dst[:(hi-lo)*s.cols]; len(dst) > 0; {
		if s.piece.values == nil {
			if err := get(s.ctx, s.store, s.nextKey(), &s.piece); err != nil {
				return err
			}
		}
		read := copy(dst, s.piece.values)
		if dst, s.piece.values = dst[read:], s.piece.values[read:]; len(s.piece.values) == 0 {
			s.piece.values = nil // which frees the piece
		}
	}
	if s.read = hi; hi == s.rows && s.piece.values != nil {
		return fmt.Errorf("%s in the store has the wrong size", s.key)
	}
	return nil
}

// scatter reads a matrix once, and stores under each key some of its rows, which
// are in ascending order. It shows each block to seen, if that is set.
func scatter(ctx context.Context, store Store, m matrix.Rows, key func(i int) string, rows [][]int32, seen func(first int, block *matrix.Dense)) error {
	streams, left := make([]*stream, len(rows)), slices.Clone(rows)
	for i := range streams {
		streams[i] = &stream{ctx: ctx, store: store, key: key(i)}
	}
	total, _ := m.Shape()
	return matrix.Scan(m, func(first int, block *matrix.Dense) error {
		if seen != nil {
			seen(first, block)
		}
		return parallel.Try(ctx, transfers, len(streams), 1, func(_, i, _ int) error {
			rest, end := left[i], first+block.Rows
			for ; len(rest) > 0 && int(rest[0]) < end; rest = rest[1:] {
				if err := streams[i].add(block.Row(int(rest[0]) - first)); err != nil {
					return err
				}
			}
			if left[i] = rest; end < total {
				return nil
			}
			return streams[i].flush()
		})
	})
}

// gathered is the rows of several streams as one matrix, which is read as they are.
type gathered struct {
	streams []*stream
	from    []int32 // the stream of each row
}

func (m gathered) Shape() (rows, cols int) { return len(m.from), m.streams[0].cols }

func (m gathered) ReadRows(dst []float32, lo, hi int) error {
	_, cols := m.Shape()
	for i, from := range m.from[lo:hi] {
		s := m.streams[from]
		if err := s.ReadRows(dst[i*cols:], s.read, s.read+1); err != nil {
			return err
		}
	}
	return nil
}
