package npy

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/reading/text"
	"github.com/kith/kith/matrix"
)

// Matrix is a matrix.Rows that reads an array where it lies.
type Matrix struct {
	name       string
	header     *Header
	source     io.ReaderAt
	rows, cols int
	means      []float32 // stand in for values that are not finite; nil if there are none

	// Origin, if set, is subtracted from each row before it is rounded to float32.
	Origin []float64
}

// blockValues is how many values are converted at a time.
const blockValues = 1 << 16

// OpenMatrix reads the header of an array of one or two dimensions.
func OpenMatrix(name string, source io.ReaderAt, size int64) (*Matrix, error) {
	h, err := readHeader(io.NewSectionReader(source, 0, size), size)
	if err != nil {
		return nil, text.Plain(name, err)
	}
	if h.IsText() || len(h.Shape) < 1 || len(h.Shape) > 2 || h.Len() == 0 {
		return nil, fmt.Errorf("%s: want numbers in rows and columns, not an array of shape %v and kind %c", name, h.Shape, h.Kind)
	}
	return &Matrix{name: name, header: h, source: source, rows: h.Shape[0], cols: h.Len() / h.Shape[0]}, nil
}

// Shape implements matrix.Rows.
func (m *Matrix) Shape() (rows, cols int) { return m.rows, m.cols }

// Rounds reports whether float32 may hold less than the array's own type.
func (m *Matrix) Rounds() bool {
	return m.header.Size == 8 || m.header.Size == 4 && m.header.Kind != 'f'
}

// Close closes the source, if that is a file.
func (m *Matrix) Close() error {
	if file, ok := m.source.(io.Closer); ok {
		return file.Close()
	}
	return nil
}

// ReadRows implements matrix.Rows.
func (m *Matrix) ReadRows(dst []float32, lo, hi int) error {
	dst = dst[:(hi-lo)*m.cols]
	var err error
	switch {
	case m.header.Fortran:
		for c := 0; c < m.cols && err == nil && hi > lo; c++ {
			err = m.convert(dst[c:], m.cols, c*m.rows+lo, hi-lo)
		}
	case m.header.isNative() && m.Origin == nil && hi > lo:
		_, err = m.source.ReadAt(mapped.As[byte](dst), m.header.Start+4*int64(lo*m.cols))
	default:
		err = m.convert(dst, 1, lo*m.cols, len(dst))
	}
	if err != nil {
		return text.Plain(m.name, err)
	}
	if m.means != nil {
		for i, x := range dst {
			if !finite(x) {
				dst[i] = m.means[i%m.cols]
			}
		}
	}
	return nil
}

// convert reads n elements from the first given into every stride-th place of dst.
func (m *Matrix) convert(dst []float32, stride, first, n int) error {
	size := m.header.Size
	stored := make([]byte, min(n, blockValues)*size)
	for done := 0; done < n; done += blockValues {
		block := min(n-done, blockValues)
		if _, err := m.source.ReadAt(stored[:block*size], m.header.Start+int64(first+done)*int64(size)); err != nil {
			return err
		}
		for i := range block {
			x := m.header.Number(stored[i*size:])
			if at := first + done + i; m.Origin != nil && m.header.Fortran {
				x -= m.Origin[at/m.rows]
			} else if m.Origin != nil {
				x -= m.Origin[at%m.cols]
			}
			dst[(done+i)*stride] = float32(x)
		}
	}
	return nil
}

func finite(x float32) bool { return x-x == 0 }

// FillGaps counts the values that are not finite, and has ReadRows give their
// column's mean in their place. It also gives the first row that has one.
func (m *Matrix) FillGaps(ctx context.Context) (gaps, firstRow int, err error) {
	if m.header.Kind != 'f' {
		return 0, 0, nil
	}
	err = m.eachBlock(ctx, func(lo int, values []float32) {
		if at := slices.IndexFunc(values, func(x float32) bool { return !finite(x) }); at >= 0 && gaps == 0 {
			gaps, firstRow = 1, lo+at/m.cols
		}
	})
	if err != nil || gaps == 0 {
		return 0, 0, err
	}
	gaps = m.rows * m.cols
	sums, counts := make([]float64, m.cols), make([]int, m.cols)
	err = m.eachBlock(ctx, func(_ int, values []float32) {
		for i, x := range values {
			if finite(x) {
				sums[i%m.cols] += float64(x)
				counts[i%m.cols]++
				gaps--
			}
		}
	})
	m.means = make([]float32, m.cols)
	for c := range m.means {
		m.means[c] = float32(sums[c] / float64(max(counts[c], 1)))
	}
	return gaps, firstRow, err
}

func (m *Matrix) eachBlock(ctx context.Context, visit func(lo int, values []float32)) error {
	return matrix.Scan(m, func(lo int, block *matrix.Dense) error {
		visit(lo, block.Data)
		return ctx.Err()
	})
}
