package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that the code reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that the code reads as assembly
	"github.com/mmcloughlin/avo/reg"
)

// eachFloat emits a loop over the argument "n" floats, a multiple of the lanes.
func (v vectors) eachFloat(body func(at reg.Register)) {
	at := GP64()
	XORQ(at, at)
	while(at, load("n"), func() {
		body(at)
		ADDQ(U8(v.lanes), at)
	})
	finish()
}

func float(slice, at reg.Register) Mem { return Mem{Base: slice, Index: at, Scale: 4} }

func random(v vectors) {
	v.text("random", 1, "func(dst *byte, n int, counter, key uint32)")
	next := v.allocator()
	counter, key, x, shifted := broadcast("counter", next()), broadcast("key", next()), next(), next()
	first, second, step := v.splat(0x7feb352d, next()), v.splat(0x846ca68b, next()), v.splat(uint32(v.lanes), next())
	VPADDD(laneNumbers, counter, counter)
	fold := func(bits U8, from reg.Register) {
		VPSRLD(bits, from, shifted)
		VXORPS(shifted, from, x)
	}
	dst := load("dst")
	v.eachFloat(func(at reg.Register) {
		fold(16, counter)
		VPMULLD(first, x, x)
		VXORPS(key, x, x)
		fold(15, x)
		VPMULLD(second, x, x)
		fold(16, x)
		VMOVUPS(x, float(dst, at))
		VPADDD(step, counter, counter)
	})
}

func drop(v vectors) {
	v.text("drop", 1, "func(x *float32, random *byte, n int, threshold, floor, scale float32)")
	next := v.allocator()
	threshold, floor, scale := broadcast("threshold", next()), broadcast("floor", next()), broadcast("scale", next())
	value, draw := next(), next()
	x, random := load("x"), load("random")
	v.eachFloat(func(at reg.Register) {
		VMAXPS(float(x, at), floor, value)
		VMULPS(scale, value, value)
		VPMOVZXBD(Mem{Base: random, Index: at, Scale: 1}, draw)
		VCVTDQ2PS(draw, draw)
		v.keepIf(draw, notLess, threshold, value)
		VMOVUPS(value, float(x, at))
	})
}

// sift reads whole vectors of its sources and writes whole vectors, up to one
// past the end of each. Lanes past n are never counted as kept.
func sift(v vectors) {
	v.text("sift", 1, "func(dstIndex *int32, dstValue *float32, index *int32, value *float32, random *byte, n int, threshold, scale float32) int")
	next := v.allocator()
	threshold, scale := broadcast("threshold", next()), broadcast("scale", next())
	left, step := broadcast32("n", next()), v.splat(uint32(v.lanes), next())
	VPSUBD(laneNumbers, left, left)
	VPSUBD(v.splat(1, next()), left, left) // negative in the lanes past n
	draw, cols, values := next(), next(), next()
	dstIndex, dstValue, index, value, random := load("dstIndex"), load("dstValue"), load("index"), load("value"), load("random")
	at, kept, bits, table := GP64(), GP64(), GP64(), GP64()
	XORQ(at, at)
	XORQ(kept, kept)
	LEAQ(setLanes, table)
	while(at, load("n"), func() {
		VPMOVZXBD(Mem{Base: random, Index: at, Scale: 1}, draw)
		VCVTDQ2PS(draw, draw)
		VSUBPS(threshold, draw, draw)
		VORPS(left, draw, draw) // negative in the lanes that go
		VMOVUPS(float(index, at), cols)
		VMULPS(float(value, at), scale, values)
		if v.avx512 {
			VPMOVD2M(draw, reg.K2)
			KNOTW(reg.K2, reg.K2)
			KMOVW(reg.K2, bits.As32())
			VCOMPRESSPS(cols, reg.K2, cols)
			VCOMPRESSPS(values, reg.K2, values)
		} else {
			VMOVMSKPS(draw, bits.As32())
			XORQ(U32(0xff), bits)
			VPMOVZXBD(Mem{Base: table, Index: bits, Scale: 8}, draw)
			VPERMPS(cols, draw, cols)
			VPERMPS(values, draw, values)
		}
		VMOVUPS(cols, float(dstIndex, kept))
		VMOVUPS(values, float(dstValue, kept))
		POPCNTQ(bits, bits)
		ADDQ(bits, kept)
		VPSUBD(step, left, left)
		ADDQ(U8(v.lanes), at)
	})
	Store(kept, ReturnIndex(0))
	finish()
}

// broadcast32 fills r with the low half of an int argument.
func broadcast32(name string, r reg.Register) reg.Register {
	VMOVQ(load(name), xmm(r))
	VPBROADCASTD(xmm(r), r)
	return r
}

func gate(v vectors) {
	v.text("gate", 1, "func(x, gradient *float32, n int, scale float32)")
	next := v.allocator()
	scale, none, output, value := broadcast("scale", next()), next(), next(), next()
	zero(none)
	x, gradient := load("x"), load("gradient")
	v.eachFloat(func(at reg.Register) {
		VMOVUPS(float(x, at), output)
		VMULPS(float(gradient, at), scale, value)
		v.keepIf(output, greater, none, value)
		VMOVUPS(value, float(x, at))
	})
}

// adam's constants are those of kernel's portable twin.
func adam(v vectors) {
	v.text("adam", 1, "func(weights, mean, square, gradient *float32, n int, rate, epsilon, decay float32)")
	next := v.allocator()
	rate, epsilon, decay := broadcast("rate", next()), broadcast("epsilon", next()), broadcast("decay", next())
	meanShare, squareShare := v.constant(0.1, next()), v.constant(0.001, next())
	tiny, leastSquare, magnitude := v.constant(1e-15, next()), v.constant(1e-30, next()), v.splat(math.MaxInt32, next())
	w, m, s, g, t := next(), next(), next(), next(), next()
	flush := func(x reg.Register) {
		VANDPS(magnitude, x, t)
		v.keepIf(t, notLess, tiny, x)
	}
	weights, mean, square, gradient := load("weights"), load("mean"), load("square"), load("gradient")
	v.eachFloat(func(at reg.Register) {
		VMOVUPS(float(weights, at), w)
		VMOVUPS(float(mean, at), m)
		VMOVUPS(float(square, at), s)
		VMOVUPS(float(gradient, at), g)
		VFMADD231PS(decay, w, g)
		VSUBPS(m, g, t)
		VFMADD231PS(meanShare, t, m)
		flush(m)
		VFMSUB213PS(s, g, g)
		VFMADD231PS(squareShare, g, s)
		VMAXPS(s, leastSquare, s)
		VMOVUPS(m, float(mean, at))
		VMOVUPS(s, float(square, at))
		VSQRTPS(s, s)
		VADDPS(epsilon, s, s)
		VDIVPS(s, m, m)
		VFNMADD231PS(rate, m, w)
		flush(w)
		VMOVUPS(w, float(weights, at))
	})
}

// exp2Terms approximates 2^f for |f| <= 1/2 by its Taylor series, highest
// power first, to a relative error of 2e-7.
func exp2Terms() []float32 {
	terms := make([]float32, 7)
	term := 1.0
	for power := range terms {
		terms[len(terms)-1-power] = float32(term)
		term *= math.Ln2 / float64(power+1)
	}
	return terms
}

// softmax keeps a row's last vector in a register between its passes, as a
// masked store cannot be forwarded to a load.
func softmax(v vectors) {
	v.text("softmax", 1, "func(x *float32, stride, rows, full, tail int)")
	v.setMask()
	next := v.allocator()
	log2e, floor := v.constant(math.Log2E, next()), v.constant(-40, next())
	var terms []reg.Register
	for _, term := range exp2Terms() {
		terms = append(terms, v.constant(term, next()))
	}
	top, sum, value, whole, power := next(), next(), next(), next(), next()
	one := terms[len(terms)-1]
	x := load("x")
	row := Mem{Base: x}
	repeat(load("rows"), func() {
		VBROADCASTSS(row, top)
		v.eachVector(func(at reg.Register, last bool) {
			v.load(row.Idx(at, 1), value, last)
			if last && v.avx512 {
				VBLENDMPS(value, top, v.mask(), value)
			} else if last {
				VBLENDVPS(v.mask(), value, top, value)
			}
			VMAXPS(value, top, top)
		})
		v.reduce(VMAXPS, top, value)
		zero(sum)
		v.eachVector(func(at reg.Register, last bool) {
			v.load(row.Idx(at, 1), value, last)
			VSUBPS(top, value, value)
			VMAXPS(value, floor, value)
			VMULPS(log2e, value, value)
			VCVTPS2DQ(value, whole)
			VCVTDQ2PS(whole, power)
			VSUBPS(power, value, value)
			VMOVAPS(terms[0], power)
			for _, term := range terms[1:] {
				VFMADD213PS(term, value, power)
			}
			VPSLLD(U8(23), whole, whole)
			VPADDD(one, whole, whole)
			VMULPS(whole, power, power)
			if last {
				v.trim(power)
			} else {
				VMOVUPS(power, row.Idx(at, 1))
			}
			VADDPS(power, sum, sum)
		})
		v.reduce(VADDPS, sum, value)
		VDIVPS(sum, one, sum)
		v.eachVector(func(at reg.Register, last bool) {
			if last {
				VMULPS(power, sum, value)
			} else {
				VMULPS(row.Idx(at, 1), sum, value)
			}
			v.store(value, row.Idx(at, 1), last)
		})
		ADDQ(arg("stride"), x)
	})
	finish()
}

// agree follows kernel's portable twin, names and all.
func agree(v vectors) {
	v.text("agree", 1, "func(p, belief *float32, full, tail int, own, pull float32) float32")
	v.setMask()
	next := v.allocator()
	least, fifth, scale := v.constant(1e-12, next()), v.constant(0.2, next()), v.constant(1, next())
	own, pull := broadcast("own", next()), broadcast("pull", next())
	sums, x, b, t := registers(next, 4), next(), next(), next()
	total, pp, pt, tt := sums[0], sums[1], sums[2], sums[3]
	p, belief := Mem{Base: load("p")}, Mem{Base: load("belief")}
	read := func(at reg.Register, last bool) {
		v.load(p.Idx(at, 1), x, last)
		v.load(belief.Idx(at, 1), b, last)
		VMOVAPS(least, t)
		VFMADD231PS(b, b, t)
	}
	for _, sum := range sums {
		zero(sum)
	}
	v.eachVector(func(at reg.Register, last bool) {
		if read(at, last); last {
			v.trim(t)
		}
		VADDPS(t, total, total)
		VFMADD231PS(x, x, pp)
		VFMADD231PS(x, t, pt)
		VFMADD231PS(t, t, tt)
	})
	for _, sum := range sums {
		v.reduce(VADDPS, sum, x)
	}
	VDIVPS(total, scale, scale)
	along := pp
	VFNMADD231PS(pt, scale, along)
	v.eachVector(func(at reg.Register, last bool) {
		read(at, last)
		VFNMADD213PS(x, scale, t)
		VSUBPS(along, t, t)
		VFMADD213PS(own, pull, t)
		VMULPS(x, t, t)
		v.store(t, p.Idx(at, 1), last)
		VSUBPS(b, x, x)
		VFMADD231PS(fifth, x, b)
		v.store(b, belief.Idx(at, 1), last)
	})
	VFMSUB213PS(pt, scale, tt)
	VFMADD213PS(along, scale, tt)
	result, err := ReturnIndex(0).Resolve()
	if err != nil {
		panic(err)
	}
	VMOVSS(xmm(tt), result.Addr)
	finish()
}
