package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that the code reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that the code reads as assembly
	"github.com/mmcloughlin/avo/reg"
)

// Strides and steps are in bytes throughout.

const (
	tileRows       = 6
	spmmVectors    = 8
	scatterVectors = 4
	blendArgs      = "dst *float32, dstStride int, base *float32, baseStride int, alpha, beta float32, rows, tail int"
)

// gemmVectors is the width of the widest tile that fits the registers.
func (v vectors) gemmVectors() int {
	if v.avx512 {
		return 4
	}
	return 2
}

func registers(next func() reg.Register, count int) []reg.Register {
	row := make([]reg.Register, count)
	for i := range row {
		row[i] = next()
	}
	return row
}

// startRow sets sums to beta times the row at base, and moves base on.
func (v vectors) startRow(sums []reg.Register, base, beta reg.Register) {
	for i, sum := range sums {
		v.load(Mem{Base: base, Disp: i * v.bytes()}, sum, i == len(sums)-1)
		VMULPS(beta, sum, sum)
	}
	ADDQ(arg("baseStride"), base)
}

// endRow writes alpha times sums to the row at dst, and moves dst on.
func (v vectors) endRow(sums []reg.Register, dst, alpha reg.Register) {
	for i, sum := range sums {
		VMULPS(alpha, sum, sum)
		v.store(sum, Mem{Base: dst, Disp: i * v.bytes()}, i == len(sums)-1)
	}
	ADDQ(arg("dstStride"), dst)
}

// gemm emits the dense product for a panel of count vectors, six rows at a
// time. A has a stride for each direction, so it may be transposed. A short
// last tile repeats its last row of A and stores only the rows that exist.
func gemm(v vectors, count int) {
	v.text("gemm", count, "func("+blendArgs+", a *float32, aRowStride, aStep int, b *float32, bStride, depth int)")
	v.setMask()
	next := v.allocator()
	var sums [tileRows][]reg.Register
	for r := range sums {
		sums[r] = registers(next, count)
	}
	bs, scalar := registers(next, count), next()
	aStep, bStride := load("aStep"), load("bStride")
	eachRow := func(body func(r int)) {
		done := newLabel("rows")
		for r := range tileRows {
			if r > 0 {
				CMPQ(arg("rows"), U8(r))
				JLE(LabelRef(done))
			}
			body(r)
		}
		Label(done)
	}

	Label("tile")
	var offsets [tileRows]reg.Register
	for r := range offsets {
		offsets[r] = GP64()
		if r == 0 {
			XORQ(offsets[0], offsets[0])
		} else {
			MOVQ(offsets[r-1], offsets[r])
			ADDQ(arg("aRowStride"), offsets[r])
			CMPQ(arg("rows"), U8(r))
			CMOVQLE(offsets[r-1], offsets[r])
		}
		for _, sum := range sums[r] {
			zero(sum)
		}
	}
	base := load("base")
	TESTQ(base, base)
	JZ(LabelRef("multiply"))
	broadcast("beta", scalar)
	eachRow(func(r int) { v.startRow(sums[r], base, scalar) })
	MOVQ(base, arg("base"))

	Label("multiply")
	a, b := load("a"), load("b")
	// Prefetch A for the tiles to come: the next rows if they lie along k, and
	// otherwise the next cache line at each k.
	later, laterStep := GP64(), GP64()
	CMPQ(aStep, U8(4))
	either(JNE, func() {
		IMUL3Q(U8(tileRows), load("aRowStride"), later)
		MOVQ(U32(4*tileRows), laterStep)
	}, func() {
		MOVQ(U32(96), later)
		MOVQ(aStep, laterStep)
	})
	ADDQ(a, later)
	repeat(load("depth"), func() {
		PREFETCHT0(Mem{Base: later})
		ADDQ(laterStep, later)
		for i := range bs {
			v.load(Mem{Base: b, Disp: i * v.bytes()}, bs[i], i == count-1)
		}
		for r := range tileRows {
			VBROADCASTSS(Mem{Base: a, Index: offsets[r], Scale: 1}, scalar)
			for i, sum := range sums[r] {
				VFMADD231PS(bs[i], scalar, sum)
			}
		}
		ADDQ(aStep, a)
		ADDQ(bStride, b)
	})

	dst := load("dst")
	broadcast("alpha", scalar)
	eachRow(func(r int) { v.endRow(sums[r], dst, scalar) })
	MOVQ(dst, arg("dst"))
	ADDQ(arg("aRowStride"), offsets[tileRows-1])
	ADDQ(offsets[tileRows-1], arg("a"))
	SUBQ(U8(tileRows), arg("rows"))
	JGT(LabelRef("tile"))
	finish()
}

// peak emits 12 independent multiply-adds a round and nothing else, for the
// benchmarks to measure the other kernels against.
func peak(v vectors) {
	v.text("peak", 1, "func(rounds int)")
	next := v.allocator()
	sums, factor := registers(next, 12), v.constant(1, next())
	for _, sum := range sums {
		zero(sum)
	}
	repeat(load("rounds"), func() {
		for _, sum := range sums {
			VFMADD231PS(factor, factor, sum)
		}
	})
	finish()
}

const patternArgs = "start, end *int64, index *int32, x *float32, xStride int"

// pattern walks the rows of a sparse matrix whose entries name rows of x.
type pattern struct {
	start, end, index, x, xStride reg.Register
	at, stop                      reg.Register
}

func loadPattern() pattern {
	return pattern{load("start"), load("end"), load("index"), load("x"), load("xStride"), GP64(), GP64()}
}

func (p pattern) eachRow(body func()) {
	repeat(load("rows"), func() {
		MOVQ(Mem{Base: p.start}, p.at)
		MOVQ(Mem{Base: p.end}, p.stop)
		body()
		ADDQ(U8(8), p.start)
		ADDQ(U8(8), p.end)
	})
}

func (p pattern) eachEntry(body func()) {
	while(p.at, p.stop, func() {
		body()
		INCQ(p.at)
	})
}

// row is the address of the row of x that the current entry of index names.
func (p pattern) row(index reg.Register) Mem {
	row := GP64()
	MOVLQSX(Mem{Base: index, Index: p.at, Scale: 4}, row)
	IMULQ(p.xStride, row)
	ADDQ(p.x, row)
	return Mem{Base: row}
}

// spmm emits the sparse product for a panel of count vectors. Unless ahead is
// nil it is a later place in index, and the rows it names are prefetched.
func spmm(v vectors, count int) {
	v.text("spmm", count, "func("+blendArgs+", "+patternArgs+", value *float32, ahead *int32)")
	v.setMask()
	next := v.allocator()
	sums, scalar, last := registers(next, count), next(), next()
	alpha, beta := broadcast("alpha", next()), broadcast("beta", next())
	p, dst, base, value, ahead := loadPattern(), load("dst"), load("base"), load("value"), load("ahead")
	addEntry := func() {
		row := p.row(p.index)
		VBROADCASTSS(Mem{Base: value, Index: p.at, Scale: 4}, scalar)
		for i, sum := range sums[:count-1] {
			VFMADD231PS(row.Offset(i*v.bytes()), scalar, sum)
		}
		v.load(row.Offset((count-1)*v.bytes()), last, true)
		VFMADD231PS(last, scalar, sums[count-1])
	}
	p.eachRow(func() {
		TESTQ(base, base)
		either(JZ, func() { v.startRow(sums, base, beta) }, func() {
			for _, sum := range sums {
				zero(sum)
			}
		})
		TESTQ(ahead, ahead)
		either(JZ, func() {
			p.eachEntry(func() {
				later := p.row(ahead)
				for line := 0; line < count*v.bytes(); line += 64 {
					PREFETCHT0(later.Offset(line))
				}
				addEntry()
			})
		}, func() { p.eachEntry(addEntry) })
		v.endRow(sums, dst, alpha)
	})
	finish()
}

// scatter emits the transposed sparse product for a panel of count vectors: it
// holds a row of a in registers and adds it to each row of x that it names.
func scatter(v vectors, count int) {
	v.text("scatter", count, "func(a *float32, aStride, rows, tail int, "+patternArgs+", value *float32)")
	v.setMask()
	next := v.allocator()
	held, scalar, sum := registers(next, count), next(), next()
	p, a, value := loadPattern(), load("a"), load("value")
	p.eachRow(func() {
		for i, r := range held {
			v.load(Mem{Base: a, Disp: i * v.bytes()}, r, i == count-1)
		}
		p.eachEntry(func() {
			row := p.row(p.index)
			VBROADCASTSS(Mem{Base: value, Index: p.at, Scale: 4}, scalar)
			for i, r := range held {
				v.load(row.Offset(i*v.bytes()), sum, i == count-1)
				VFMADD231PS(r, scalar, sum)
				v.store(sum, row.Offset(i*v.bytes()), i == count-1)
			}
		})
		ADDQ(arg("aStride"), a)
	})
	finish()
}

// eachVector runs body on a row's vectors, with at as their offset. The
// argument "full" is the offset of the last one.
func (v vectors) eachVector(body func(at reg.Register, last bool)) {
	at := GP64()
	XORQ(at, at)
	while(at, arg("full"), func() {
		body(at, false)
		ADDQ(U8(v.bytes()), at)
	})
	body(at, true)
}

func dots(v vectors) {
	v.text("dots", 1, "func(dst, a *float32, aStride, rows, full, tail int, "+patternArgs+")")
	v.setMask()
	sum, left, right := v.reg(0), v.reg(1), v.reg(2)
	p, dst, a := loadPattern(), load("dst"), load("a")
	p.eachRow(func() {
		p.eachEntry(func() {
			row := p.row(p.index)
			zero(sum)
			v.eachVector(func(at reg.Register, last bool) {
				v.load(Mem{Base: a}.Idx(at, 1), left, last)
				v.load(row.Idx(at, 1), right, last)
				VFMADD231PS(left, right, sum)
			})
			v.reduce(VADDPS, sum, left)
			VMOVSS(xmm(sum), Mem{Base: dst, Index: p.at, Scale: 4})
		})
		ADDQ(arg("aStride"), a)
	})
	finish()
}
