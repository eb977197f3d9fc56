//go:build (amd64 || arm64) && !purego

package kernel

import (
	"sync"
	"unsafe"
)

// The assembly takes strides in bytes, and covers a row's last vector with a
// mask of tail lanes.
type (
	gemmFunc func(dst *float32, dstStride int, base *float32, baseStride int, alpha, beta float32, rows, tail int,
		a *float32, aRowStride, aStep int, b *float32, bStride, depth int)
	spmmFunc func(dst *float32, dstStride int, base *float32, baseStride int, alpha, beta float32, rows, tail int,
		start, end *int64, index *int32, x *float32, xStride int, value *float32, ahead *int32)
	scatterFunc func(a *float32, aStride, rows, tail int, start, end *int64, index *int32, x *float32, xStride int, value *float32)
	linearFunc  func(dst *float32, dstStride, rows int, x *int8, inputs int, rowScale *float32,
		weights *int8, panelBytes int, offset *int32, scale, bias *float32)
)

// width is a register size, with the kernels that work a row at a time in it.
type width struct {
	lanes   int
	gemm    gemmFunc
	spmm    spmmFunc
	dots    func(dst, a *float32, aStride, rows, full, tail int, start, end *int64, index *int32, x *float32, xStride int)
	softmax func(x *float32, stride, rows, full, tail int)
}

// isa is the assembly for one instruction set.
type isa struct {
	lanes     int
	widths    []width       // narrowest first
	gemms     []gemmFunc    // for panels of 2, 3, … vectors
	spmms     []spmmFunc    // for panels of 2, 3, … vectors
	scatters  []scatterFunc // for panels of 1, 2, … vectors; may be nil, as may the next two
	siftAsm   func(dstIndex *int32, dstValue *float32, index *int32, value *float32, random *byte, n int, threshold, scale float32) int
	agreeAsm  func(p, belief *float32, full, tail int, own, pull float32) float32
	randomAsm func(dst *byte, n int, counter, key uint32)
	dropAsm   func(x *float32, random *byte, n int, threshold, floor, scale float32)
	gateAsm   func(x, gradient *float32, n int, scale float32)
	adamAsm   func(weights, mean, square, gradient *float32, n int, rate, epsilon, decay float32)
	geluAsm   func(x *float32, n int, terms *[7]float32, reach float32)
}

func (k *isa) path(name string) path {
	p := path{name, k.gemm, k.spmm, scatterPortable, k.dots, k.softmax, agreePortable, k.random, k.drop, siftPortable, k.gate, k.adam,
		linearPortable, longestHalfPortable, k.gelu}
	if k.scatters != nil {
		p.scatter = k.scatter
	}
	if k.siftAsm != nil {
		p.sift = k.sift
	}
	if k.agreeAsm != nil {
		p.agree = k.agree
	}
	return p
}

// column is the address of m's column j, or nil if m is empty.
func (m *Mat) column(j int) *float32 {
	if len(m.Data) == 0 {
		return nil
	}
	return &m.Data[j]
}

// split divides cols into full vectors and a last one of 1 to lanes values.
func split(cols, lanes int) (full, tail int) { return (cols - 1) / lanes, (cols-1)%lanes + 1 }

// widthFor is the narrowest register that holds cols values, or the widest.
func (k *isa) widthFor(cols int) *width {
	i := 0
	for i < len(k.widths)-1 && k.widths[i].lanes < cols {
		i++
	}
	return &k.widths[i]
}

func (k *isa) gemm(dst Mat, a []float32, aRowStride, aStep int, b Mat, blend Blend) {
	const worthRows = 48
	panel := k.lanes * (len(k.gemms) + 1)
	var packed *linePanel
	if panel == lineFloats && b.Stride%64 == 0 && dst.Rows >= worthRows {
		packed = linePanels.Get().(*linePanel)
		defer linePanels.Put(packed)
	}
	for j := 0; j < dst.Cols; j += panel {
		cols := min(panel, dst.Cols-j)
		full, tail := split(cols, k.lanes)
		product := k.widthFor(cols).gemm
		if full > 0 {
			product = k.gemms[full-1]
		}
		right, stride := &b.Data[j], b.Stride
		if packed != nil && cols == lineFloats {
			for r := range b.Rows {
				packed[r] = [lineFloats]float32(b.Data[r*stride+j:])
			}
			right, stride = &packed[0][0], lineFloats
		}
		product(&dst.Data[j], 4*dst.Stride, blend.Base.column(j), 4*blend.Base.Stride, blend.Alpha, blend.Beta,
			dst.Rows, tail, &a[0], 4*aRowStride, 4*aStep, right, 4*stride, b.Rows)
	}
}

const lineFloats = 16 // in a cache line

// A linePanel is a copy of one cache line of each row of a matrix. Where rows lie a
// multiple of 256 bytes apart, those lines evict each other from the fastest
// cache. Copying them makes an epoch with 128 hidden units 7% quicker on AVX2.
type linePanel [gemmDepth][lineFloats]float32

var linePanels = sync.Pool{New: func() any { return new(linePanel) }}

const (
	prefetchAhead = 16        // entries
	prefetchAbove = 256 << 10 // floats: a smaller operand is in the core's own cache
)

func (k *isa) spmm(dst Mat, s Sparse, x Mat, blend Blend) {
	var ahead *int32
	if x.Rows*x.Stride > prefetchAbove && s.End[dst.Rows-1]+prefetchAhead < int64(len(s.Index)) {
		ahead = &s.Index[prefetchAhead]
	}
	panel := k.lanes * (len(k.spmms) + 1)
	for j := 0; j < dst.Cols; j += panel {
		cols := min(panel, dst.Cols-j)
		full, tail := split(cols, k.lanes)
		product := k.widthFor(cols).spmm
		if full > 0 {
			product = k.spmms[full-1]
		}
		product(&dst.Data[j], 4*dst.Stride, blend.Base.column(j), 4*blend.Base.Stride, blend.Alpha, blend.Beta,
			dst.Rows, tail, &s.Start[0], &s.End[0], unsafe.SliceData(s.Index), x.column(j), 4*x.Stride, unsafe.SliceData(s.Value), ahead)
	}
}

func (k *isa) scatter(dst Mat, s Sparse, x Mat) {
	panel := k.lanes * len(k.scatters)
	for j := 0; j < x.Cols; j += panel {
		full, tail := split(min(panel, x.Cols-j), k.lanes)
		k.scatters[full](&x.Data[j], 4*x.Stride, x.Rows, tail,
			&s.Start[0], &s.End[0], unsafe.SliceData(s.Index), dst.column(j), 4*dst.Stride, unsafe.SliceData(s.Value))
	}
}

func (k *isa) dots(s Sparse, a, x Mat) {
	w := k.widthFor(a.Cols)
	full, tail := split(a.Cols, w.lanes)
	w.dots(unsafe.SliceData(s.Value), &a.Data[0], 4*a.Stride, a.Rows, 4*full*w.lanes, tail,
		&s.Start[0], &s.End[0], unsafe.SliceData(s.Index), x.column(0), 4*x.Stride)
}

func (k *isa) softmax(x Mat) {
	w := k.widthFor(x.Cols)
	full, tail := split(x.Cols, w.lanes)
	w.softmax(&x.Data[0], 4*x.Stride, x.Rows, 4*full*w.lanes, tail)
}

func (k *isa) agree(p, belief []float32, own, pull float32) float32 {
	if len(p) <= 8 { // too few to pay for the sums across lanes
		return agreePortable(p, belief, own, pull)
	}
	full, tail := split(len(p), k.lanes)
	return k.agreeAsm(&p[0], &belief[0], 4*full*k.lanes, tail, own, pull)
}

// whole rounds n down to whole vectors; the portable twins finish the rest.
func (k *isa) whole(n int) int { return n &^ (k.lanes - 1) }

func (k *isa) random(dst []byte, counter, key uint32) {
	n := k.whole(len(dst) / 4)
	k.randomAsm(unsafe.SliceData(dst), n, counter, key)
	randomPortable(dst[4*n:], counter+uint32(n), key)
}

func (k *isa) drop(x []float32, random []byte, threshold uint8, floor, scale float32) {
	n := k.whole(len(x))
	k.dropAsm(unsafe.SliceData(x), unsafe.SliceData(random), n, float32(threshold), floor, scale)
	dropPortable(x[n:], random[n:], threshold, floor, scale)
}

func (k *isa) sift(dstIndex []int32, dstValue []float32, index []int32, value []float32, random []byte, threshold uint8, scale float32) int {
	return k.siftAsm(&dstIndex[0], &dstValue[0], unsafe.SliceData(index), unsafe.SliceData(value), &random[0], len(index), float32(threshold), scale)
}

func (k *isa) gate(x, gradient []float32, scale float32) {
	n := k.whole(len(x))
	k.gateAsm(unsafe.SliceData(x), unsafe.SliceData(gradient), n, scale)
	gatePortable(x[n:], gradient[n:], scale)
}

func (k *isa) adam(weights, mean, square, gradient []float32, step AdamStep) {
	n := k.whole(len(weights))
	k.adamAsm(unsafe.SliceData(weights), unsafe.SliceData(mean), unsafe.SliceData(square), unsafe.SliceData(gradient),
		n, step.rate, step.epsilon, step.decay)
	adamPortable(weights[n:], mean[n:], square[n:], gradient[n:], step)
}

func (k *isa) gelu(x []float32) {
	n := k.whole(len(x))
	k.geluAsm(unsafe.SliceData(x), n, &geluTerms, geluReach)
	geluPortable(x[n:])
}

// byPanels applies the layer by a kernel that makes so many outputs at a time.
//
//go:noinline
func (l *Linear) byPanels(product linearFunc, outputs int, dst Mat, x *Levels) {
	for j := 0; j < l.Out; j += outputs {
		product(&dst.Data[j], 4*dst.Stride, dst.Rows, &x.values[0], l.In, &x.scale[0],
			&l.panel(j)[0], l.In/LinearStep*blockBytes, &l.offset[j], &l.scale[j], &l.bias[j])
	}
}
