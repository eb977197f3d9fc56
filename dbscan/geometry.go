package dbscan

import (
	"math"
	"slices"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/matrix"
)

// slack bounds the rounding error of a squared distance in float32, as a share
// of the terms that went into it.
func slack(width int) float64 { return float64(3*width+32) * 0x1p-24 }

// tiny covers what float32 loses to underflow.
const tiny = 1e-36

// box is the region between two corners.
type box struct{ min, max []float32 }

// gap is the squared distance between two boxes, apart from rounding.
func (b box) gap(other box) (sum float32) {
	highs, otherLows, otherHighs := b.max[:len(b.min)], other.min[:len(b.min)], other.max[:len(b.min)]
	for d, low := range b.min {
		apart := positive(low-otherHighs[d]) + positive(otherLows[d]-highs[d])
		sum += apart * apart
	}
	return sum
}

// positive is max(x, 0), without a branch or the built-in's care for NaN.
func positive(x float32) float32 {
	bits := math.Float32bits(x)
	return math.Float32frombits(bits &^ uint32(int32(bits)>>31))
}

// ball is the region within a radius of a centre.
type ball struct {
	centre []float32
	radius float64
}

// squaredDistance is the measure that decides every close call.
func squaredDistance(a, b []float32) (sum float64) {
	b = b[:len(a)]
	for d, x := range a {
		apart := float64(x) - float64(b[d])
		sum += float64(apart * apart) // the conversion forbids fusing, so every CPU agrees
	}
	return sum
}

// offsets is up to maxLeafSize points as seen from a centre. The kernels' sparse
// products do the gathering and squaring many times faster than a loop.
type offsets struct {
	kernel.Mat           // a row for each point, with room for two more values
	lengths    []float32 // squared
}

var (
	ones               = slices.Repeat([]float32{1}, maxLeafSize)
	counting, diagonal = list.Indices[int64](maxLeafSize + 1), list.Indices[int32](maxLeafSize)
)

func (o *offsets) measure(m *matrix.Dense, rows []int32, centre []float32) {
	n := len(rows)
	o.Mat = kernel.Mat{Data: list.Resize(o.Data, n*(m.Cols+2)), Rows: n, Cols: m.Cols, Stride: m.Cols + 2}
	o.lengths = list.Resize(o.lengths, n)
	each := kernel.Sparse{Start: counting[:n], End: counting[1 : n+1], Index: rows, Value: ones}
	kernel.SpMM(o.Mat, each, kernel.Of(m), kernel.Blend{Alpha: 1, Beta: -1, Base: kernel.Repeat(centre, n)})
	each.Index, each.Value = diagonal, o.lengths
	kernel.Dots(each, o.Mat, o.Mat)
}

// asRows completes each row to (b, scale·|b|², 1) and returns them.
func (o *offsets) asRows(scale float32) kernel.Mat {
	for i, length := range o.lengths {
		o.Data[i*o.Stride+o.Cols], o.Data[i*o.Stride+o.Cols+1] = scale*length, 1
	}
	return kernel.View(o.Data, o.Rows, o.Stride)
}

// asColumns sets the columns of dst to (-2a, 1, |a|²), whose product with a row
// is |a-b|².
func (o *offsets) asColumns(dst kernel.Mat) {
	kernel.Transpose(dst.Slice(0, o.Cols), o.Mat)
	for d := range o.Cols {
		kernel.Scale(dst.Row(d), -2, dst.Row(d))
	}
	copy(dst.Row(o.Cols), ones)
	copy(dst.Row(o.Cols+1), o.lengths)
}
