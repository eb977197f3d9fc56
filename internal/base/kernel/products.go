package kernel

import "sync"

// Dense products run in blocks whose operands stay in cache: the
// right operand is a small weight matrix or a block of rows.
const (
	gemmRows  = 192
	gemmDepth = 256
)

// Mul sets dst to blend(a·b).
func Mul(dst, a, b Mat, blend Blend) {
	a.need(dst.Rows, b.Rows)
	gemm(dst, a.Data, a.Stride, 1, b, blend)
}

// MulAtB sets dst to blend(aᵀ·b).
func MulAtB(dst, a, b Mat, blend Blend) {
	a.need(b.Rows, dst.Rows)
	gemm(dst, a.Data, 1, a.Stride, b, blend)
}

var panels = sync.Pool{New: func() any { return new([]float32) }}

// MulABt sets dst to blend(a·bᵀ). It transposes b on the way, which costs about
// as much as 50 rows of a: to use one b often, Transpose it once and call Mul.
func MulABt(dst, a, b Mat, blend Blend) {
	const width = 64
	b.need(dst.Cols, a.Cols)
	blend.need(dst.Rows, dst.Cols)
	buffer := panels.Get().(*[]float32)
	defer panels.Put(buffer)
	if len(*buffer) < width*b.Cols {
		*buffer = make([]float32, width*b.Cols)
	}
	for lo := 0; lo < b.Rows; lo += width {
		hi := min(lo+width, b.Rows)
		panel := Mat{*buffer, b.Cols, hi - lo, width}
		Transpose(panel, b.Slice(lo, hi))
		Mul(dst.Columns(lo, hi), a, panel, Blend{blend.Alpha, blend.Beta, blend.Base.Columns(lo, hi)})
	}
}

// Transpose sets dst to srcᵀ.
func Transpose(dst, src Mat) {
	dst.need(src.Cols, src.Rows)
	i := 0
	for ; i+4 <= src.Rows; i += 4 {
		a, b, c, d := src.Row(i), src.Row(i+1), src.Row(i+2), src.Row(i+3)
		for j := range a {
			to := dst.Data[j*dst.Stride+i:][:4]
			to[0], to[1], to[2], to[3] = a[j], b[j], c[j], d[j]
		}
	}
	for ; i < src.Rows; i++ {
		for j, x := range src.Row(i) {
			dst.Data[j*dst.Stride+i] = x
		}
	}
}

func gemm(dst Mat, a []float32, aRowStride, aStep int, b Mat, blend Blend) {
	dst.need(dst.Rows, b.Cols)
	b.need(b.Rows, dst.Cols)
	blend.need(dst.Rows, dst.Cols)
	if dst.Cols == 0 {
		return
	}
	if b.Rows == 0 {
		gemmPortable(dst, a, aRowStride, aStep, b, blend)
		return
	}
	for lo := 0; lo < dst.Rows; lo += gemmRows {
		hi := min(lo+gemmRows, dst.Rows)
		block := dst.Slice(lo, hi)
		piece := Blend{1, blend.Beta, blend.Base.Slice(lo, hi)}
		for k := 0; k < b.Rows; k += gemmDepth {
			end := min(k+gemmDepth, b.Rows)
			if end == b.Rows {
				piece.Alpha = blend.Alpha
			}
			active.gemm(block, a[lo*aRowStride+k*aStep:], aRowStride, aStep, b.Slice(k, end), piece)
			piece = Onto(block)
		}
	}
}

// SpMM sets dst to blend(s·x).
func SpMM(dst Mat, s Sparse, x Mat, blend Blend) {
	s.need(dst.Rows)
	dst.need(dst.Rows, x.Cols)
	x.need(x.Rows, dst.Cols)
	blend.need(dst.Rows, dst.Cols)
	if dst.Rows > 0 && dst.Cols > 0 {
		active.spmm(dst, s, x, blend)
	}
}

// Scatter adds sᵀ·x to dst. It beats SpMM on the transpose only if dst is small
// enough to stay in cache and the transpose would first have to be made.
func Scatter(dst Mat, s Sparse, x Mat) {
	s.need(x.Rows)
	dst.need(dst.Rows, x.Cols)
	x.need(x.Rows, dst.Cols)
	if x.Rows > 0 && x.Cols > 0 {
		active.scatter(dst, s, x)
	}
}

// Dots sets the value of each entry (i, j) of s to the dot product of row i of
// a and row j of x.
func Dots(s Sparse, a, x Mat) {
	s.need(a.Rows)
	a.need(a.Rows, x.Cols)
	x.need(x.Rows, max(a.Cols, 1))
	if a.Rows > 0 {
		active.dots(s, a, x)
	}
}
