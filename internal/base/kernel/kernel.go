// Package kernel holds the arithmetic that training and encoding spend their
// time in: dense and sparse matrix products in float32, dense layers in 8 bits,
// and a few fused element-wise steps.
//
// Each has a portable form and, where the CPU allows, an assembly twin; the
// build tag purego leaves the assembly out. Every function runs on the calling
// thread, and callers split the rows. On one CPU a row of a product has the
// same bits however the rows are split. A wrong shape panics.
package kernel

//go:generate go run -C _gen . -out ../kernel_amd64.s -stubs ../stubs_amd64.go -pkg kernel
//go:generate go run -C _gen ./neon

import "github.com/kith/kith/matrix"

// path is one implementation of the primitives. They are given checked shapes
// with at least one row and column.
type path struct {
	name string
	// gemm sets dst to blend(A·b), where A[i][k] is a[i*aRowStride+k*aStep].
	// It is given at most gemmRows rows, and b at most gemmDepth.
	gemm    func(dst Mat, a []float32, aRowStride, aStep int, b Mat, blend Blend)
	spmm    func(dst Mat, s Sparse, x Mat, blend Blend)
	scatter func(dst Mat, s Sparse, x Mat)
	dots    func(s Sparse, a, x Mat)
	softmax func(x Mat)
	agree   func(p, belief []float32, own, pull float32) float32
	random  func(dst []byte, counter, key uint32)
	drop    func(x []float32, random []byte, threshold uint8, floor, scale float32)
	sift    func(dstIndex []int32, dstValue []float32, index []int32, value []float32, random []byte, threshold uint8, scale float32) int
	gate    func(x, gradient []float32, scale float32)
	adam    func(weights, mean, square, gradient []float32, step AdamStep)

	linear      func(l *Linear, dst Mat, x *Levels) // may overwrite x
	longestHalf func(x []float32) float32
	gelu        func(x []float32)
}

var (
	// paths are those that this CPU can run, slowest first.
	paths  = []path{portable}
	active = portable
)

// register makes p the active path. Each architecture's init calls it, with a
// copy of portable in which it has replaced the primitives that it has.
func register(p path) {
	paths = append(paths, p)
	active = p
}

// Path names the instructions in use, such as "avx2" or "portable".
func Path() string { return active.name }

// Mat is a view of a row-major matrix: row i starts at Data[i*Stride].
type Mat struct {
	Data               []float32
	Rows, Cols, Stride int
}

// View sees data as rows of cols values with no gaps.
func View(data []float32, rows, cols int) Mat { return Mat{data, rows, cols, cols} }

// Of is a view of m.
func Of(m *matrix.Dense) Mat { return View(m.Data, m.Rows, m.Cols) }

// Repeat sees row as a matrix that has it in each of its rows.
func Repeat(row []float32, rows int) Mat { return Mat{row, rows, len(row), 0} }

// Row is a view of row i.
func (m Mat) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Slice is a view of rows lo to hi-1.
func (m Mat) Slice(lo, hi int) Mat {
	return Mat{m.Data[min(lo*m.Stride, len(m.Data)):], hi - lo, m.Cols, m.Stride}
}

// Columns is a view of columns lo to hi-1.
func (m Mat) Columns(lo, hi int) Mat {
	return Mat{m.Data[min(lo, len(m.Data)):], m.Rows, hi - lo, m.Stride}
}

// need panics unless m has the given shape and its data covers it.
func (m *Mat) need(rows, cols int) {
	if m.Rows != rows || m.Cols != cols || m.Stride < 0 || rows > 0 && cols > 0 && (rows-1)*m.Stride+cols > len(m.Data) {
		panic("kernel: wrong matrix shape")
	}
}

// Sparse is a sparse matrix whose row i is the entries Start[i] to End[i]-1.
// Rows lie in ascending order and may have gaps between them. The assembly does
// not check the entries: each Index must be a row of the dense operand.
type Sparse struct {
	Start, End []int64
	Index      []int32
	Value      []float32
}

// SparseOf is a view of m.
func SparseOf(m *matrix.Sparse) Sparse {
	return Sparse{m.Offsets[:m.Rows()], m.Offsets[1:], m.Indices, m.Values}
}

// Slice is a view of rows lo to hi-1.
func (s Sparse) Slice(lo, hi int) Sparse {
	return Sparse{s.Start[lo:hi], s.End[lo:hi], s.Index, s.Value}
}

func (s *Sparse) need(rows int) {
	if len(s.Start) != rows || len(s.End) != rows || rows > 0 && s.End[rows-1] > int64(min(len(s.Index), len(s.Value))) {
		panic("kernel: wrong sparse matrix shape")
	}
}

// Blend says how a product is stored: as Alpha·(Beta·Base + product). The sum
// starts from Beta·Base and takes its terms in order, so a product that is made
// in pieces with Onto has the bits of one made at once. Base may be the
// destination itself, a Repeat of a bias, or empty for zeros.
type Blend struct {
	Alpha, Beta float32
	Base        Mat
}

// Set stores the product as it is.
func Set() Blend { return Blend{Alpha: 1} }

// Onto stores the product plus base.
func Onto(base Mat) Blend { return Blend{Alpha: 1, Beta: 1, Base: base} }

func (b *Blend) need(rows, cols int) {
	if b.Base.Data != nil {
		b.Base.need(rows, cols)
	}
}
