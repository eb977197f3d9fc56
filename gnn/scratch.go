package gnn

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/matrix"
)

// Scratch is temporary storage that grows as it is written, such as a file.
type Scratch interface {
	io.ReaderAt
	io.WriterAt
}

// scratchRows is a matrix in scratch storage. It implements matrix.Rows.
type scratchRows struct {
	scratch    Scratch
	at         int64 // in floats
	rows, cols int
}

func (s scratchRows) Shape() (rows, cols int) { return s.rows, s.cols }

func (s scratchRows) offset(row int) int64 { return 4 * (s.at + int64(row)*int64(s.cols)) }

func (s scratchRows) ReadRows(dst []float32, lo, hi int) error {
	want := mapped.As[byte](dst[:(hi-lo)*s.cols])
	if n, err := s.scratch.ReadAt(want, s.offset(lo)); n < len(want) {
		return fmt.Errorf("reading scratch storage: %w", err)
	}
	return nil
}

func (s scratchRows) writeRows(src []float32, lo int) error {
	if _, err := s.scratch.WriteAt(mapped.As[byte](src), s.offset(lo)); err != nil {
		return fmt.Errorf("writing scratch storage: %w", err)
	}
	return nil
}

// stagingFloats is how much of the features stage reads at a time.
const stagingFloats = 2 << 20

// stage copies the dense features to scratch storage in part order, so that a
// batch is a few long reads.
func (d *Data) stage(ctx context.Context, dense matrix.Rows, part []int32, opts Options) error {
	nodes, cols := dense.Shape()
	staged := scratchRows{opts.Scratch, 0, nodes, cols}
	size := min(nodes, max(1, stagingFloats/cols))
	read, grouped, rows := make([]float32, size*cols), make([]float32, 0, size*cols), make([]int, 0, size)
	next := slices.Clone(d.starts)
	for lo := 0; lo < nodes; lo += size {
		hi := min(lo+size, nodes)
		if err := cmp.Or(ctx.Err(), dense.ReadRows(read[:(hi-lo)*cols], lo, hi)); err != nil {
			return err
		}
		rows = rows[:0]
		for v := lo; v < hi; v++ {
			rows = append(rows, v)
		}
		slices.SortFunc(rows, func(u, v int) int { return cmp.Or(cmp.Compare(part[u], part[v]), cmp.Compare(u, v)) })
		for i, v := range rows {
			grouped = append(grouped, read[(v-lo)*cols:][:cols]...)
			if p := part[v]; i+1 == len(rows) || part[rows[i+1]] != p {
				if err := staged.writeRows(grouped, next[p]); err != nil {
					return err
				}
				next[p] += len(grouped) / cols
				grouped = grouped[:0]
			}
		}
		opts.Progress.Report("staging features", hi, nodes)
	}
	d.staged = staged
	return nil
}
