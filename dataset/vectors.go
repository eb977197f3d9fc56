package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/matrix"
)

// buildDense gives each node the last vector that it was given, or zeros.
func (f *Features) buildDense(d *Dataset, nodeOf func(run int32) int32) error {
	values, err := f.vectors.Slice()
	if err != nil || f.width == 0 {
		return err
	}
	given := shuffled{values, f.width, slices.Repeat([]int32{-1}, d.Nodes())}
	for row, run := range f.vectorRuns {
		given.rowOf[nodeOf(run)] = int32(row)
	}
	// A few vectors can leave a large matrix of zeros.
	if d.Dense = given; f.space.Keeps(4 * int64(d.Nodes()) * int64(f.width)) {
		d.Dense, err = matrix.Load(given)
	}
	return err
}

// shuffled reads vectors that lie in the order in which they came.
type shuffled struct {
	values []float32
	cols   int
	rowOf  []int32 // each node's row in values, or -1
}

func (s shuffled) Shape() (rows, cols int) { return len(s.rowOf), s.cols }

func (s shuffled) ReadRows(dst []float32, lo, hi int) error {
	for rows := s.rowOf[lo:hi]; len(rows) > 0; {
		first, n := int(rows[0]), 1
		for first >= 0 && n < len(rows) && int(rows[n]) == first+n {
			n++
		}
		if first < 0 {
			clear(dst[:s.cols])
		} else if err := mapped.Copy(dst, s.values[first*s.cols:][:n*s.cols]); err != nil {
			return err
		}
		rows, dst = rows[n:], dst[n*s.cols:]
	}
	return nil
}

func (b *Builder) attachVectors(d *Dataset) error {
	if b.Vectors == nil {
		return nil
	}
	rows, _ := b.Vectors.Shape()
	switch {
	case d.Dense != nil:
		return errors.New("vectors were given both as a matrix and node by node")
	case rows != len(b.listed):
		return fmt.Errorf("%s has %d rows for %d listed nodes; row i must belong to the i-th node",
			cmp.Or(b.Features.source, "the matrix of vectors"), rows, len(b.listed))
	case rows < d.Nodes():
		b.notes.addf("Nodes without a vector, given zeros: %d.", d.Nodes()-rows)
		d.Dense = padded{b.Vectors, d.Nodes()}
	default:
		d.Dense = b.Vectors
	}
	return nil
}

// padded is a matrix followed by rows of zeros.
type padded struct {
	given matrix.Rows
	rows  int
}

func (p padded) Shape() (rows, cols int) {
	_, cols = p.given.Shape()
	return p.rows, cols
}

func (p padded) ReadRows(dst []float32, lo, hi int) error {
	given, cols := p.given.Shape()
	clear(dst[:(hi-lo)*cols])
	return p.given.ReadRows(dst, min(lo, given), min(hi, given))
}

func (p padded) Close() error { return matrix.Close(p.given) }
