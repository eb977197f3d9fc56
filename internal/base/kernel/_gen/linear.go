package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that the code reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that the code reads as assembly
	"github.com/mmcloughlin/avo/reg"
)

// The layout of the weights is described at kernel's Linear.
const (
	blockInputs = 64
	blockLines  = blockInputs / 4
	lineBytes   = 64
	blockBytes  = lineBytes * (1 + blockLines)

	linearArgs = "func(dst *float32, dstStride, rows int, x *int8, inputs int, rowScale *float32, " +
		"weights *int8, panelBytes int, offset *int32, scale, bias *float32)"
)

// linearTile is six rows of levels, and the sums of each.
type linearTile struct {
	vectors
	sums          [tileRows][]reg.Register
	level         reg.Register
	upper, lower  reg.Register // rows 0 and 3
	inputs, panel reg.Register
}

func newLinearTile(v vectors, count int, next func() reg.Register) *linearTile {
	v.text("linear", count, linearArgs)
	t := &linearTile{vectors: v, level: next(), upper: GP64(), lower: GP64(), inputs: load("inputs"), panel: GP64()}
	for r := range t.sums {
		t.sums[r] = registers(next, count)
	}
	return t
}

func (t *linearTile) eachSum(body func(r, i int, sum reg.Register)) {
	for r := range t.sums {
		for i, sum := range t.sums[r] {
			body(r, i, sum)
		}
	}
}

// broadcast fills level with the four levels of row r for a line.
func (t *linearTile) broadcast(r, line int) {
	at := Mem{Base: []reg.Register{t.upper, t.lower}[r/3], Disp: 4 * line}
	if r%3 > 0 {
		at = at.Idx(t.inputs, uint8(r%3))
	}
	VPBROADCASTD(at, t.level)
}

// run emits the loops over the tiles and their blocks. total gives a sum in 32
// bits once the blocks are done.
func (t *linearTile) run(start, block func(), total func(r, i int, sum reg.Register) Op, spare reg.Register) {
	Label("tile")
	MOVQ(arg("x"), t.upper)
	IMUL3Q(U8(3), t.inputs, t.lower)
	ADDQ(t.upper, t.lower)
	MOVQ(arg("weights"), t.panel)
	start()
	blocks := load("inputs")
	SHRQ(U8(6), blocks)
	repeat(blocks, func() {
		block()
		ADDQ(U8(blockInputs), t.upper)
		ADDQ(U8(blockInputs), t.lower)
		ADDQ(U32(blockBytes), t.panel)
	})
	LEAQ(Mem{Base: t.lower}.Idx(t.inputs, 2), t.upper)
	MOVQ(t.upper, arg("x"))

	dst, rowScale, scale, bias := load("dst"), load("rowScale"), load("scale"), load("bias")
	for r := range t.sums {
		VBROADCASTSS(Mem{Base: rowScale, Disp: 4 * r}, t.level)
		for i, sum := range t.sums[r] {
			VCVTDQ2PS(total(r, i, sum), sum)
			VMULPS(t.level, sum, sum)
			VMOVUPS(Mem{Base: bias, Disp: i * t.bytes()}, spare)
			VFMADD231PS(Mem{Base: scale, Disp: i * t.bytes()}, sum, spare)
			VMOVUPS(spare, Mem{Base: dst, Disp: i * t.bytes()})
		}
		ADDQ(arg("dstStride"), dst)
		DECQ(arg("rows"))
		JZ(LabelRef("end"))
	}
	MOVQ(dst, arg("dst"))
	ADDQ(U8(4*tileRows), arg("rowScale"))
	JMP(LabelRef("tile"))
	Label("end")
	finish()
}

// linearAVX2 adds up each block in 16 bits. The sums may wrap on the way, but
// they start so that they end on the true ones, which fit.
func linearAVX2() {
	const count = 2
	v := vectors{8, false}
	next := v.allocator()
	t := newLinearTile(v, count, next)
	weights, product := registers(next, count), next()
	totals, space := GP64(), AllocLocal((tileRows*count+1)*v.bytes())
	LEAQ(space.Offset(v.bytes()), totals)
	ANDQ(I8(-32), totals)
	total := func(r, i int, _ reg.Register) Op { return Mem{Base: totals, Disp: (r*count + i) * v.bytes()} }
	loadLine := func(line int) {
		for i, w := range weights {
			VMOVDQU(Mem{Base: t.panel, Disp: line*lineBytes + i*v.bytes()}, w)
		}
	}
	t.run(func() {
		zero(product)
		t.eachSum(func(r, i int, sum reg.Register) { VMOVDQU(product, total(r, i, sum)) })
	}, func() {
		loadLine(0)
		t.eachSum(func(_, i int, sum reg.Register) { VMOVDQA(weights[i], sum) })
		for line := range blockLines {
			loadLine(1 + line)
			for r, sums := range t.sums { // on Zen 3 this order is 5% faster than adding each product at once
				t.broadcast(r, line)
				VPMADDUBSW(weights[0], t.level, product)
				VPMADDUBSW(weights[1], t.level, t.level)
				VPADDW(product, sums[0], sums[0])
				VPADDW(t.level, sums[1], sums[1])
			}
		}
		ones := v.splat(0x00010001, product)
		t.eachSum(func(r, i int, sum reg.Register) {
			VPMADDWD(ones, sum, sum)
			VPADDD(total(r, i, sum), sum, sum)
			VMOVDQU(sum, total(r, i, sum))
		})
	}, total, product)
}

// linearVNNI takes four panels at a time, and adds in 32 bits.
func linearVNNI() {
	const count = 4
	v := vectors{16, true}
	next := v.allocator()
	t := newLinearTile(v, count, next)
	weights, panelBytes, thrice := registers(next, count), load("panelBytes"), GP64()
	IMUL3Q(U8(3), panelBytes, thrice)
	first := Mem{Base: t.panel}
	panels := []Mem{first, first.Idx(panelBytes, 1), first.Idx(panelBytes, 2), first.Idx(thrice, 1)}
	t.run(func() {
		offset := load("offset")
		t.eachSum(func(_, i int, sum reg.Register) { VMOVDQU32(Mem{Base: offset, Disp: i * v.bytes()}, sum) })
	}, func() {
		for line := range blockLines {
			for i, w := range weights {
				VMOVDQU32(panels[i].Offset((1+line)*lineBytes), w)
			}
			t.eachSum(func(r, i int, sum reg.Register) {
				if i == 0 {
					t.broadcast(r, line)
				}
				VPDPBUSD(weights[i], t.level, sum)
			})
		}
	}, func(_, _ int, sum reg.Register) Op { return sum }, weights[0])
}

func longestHalf(v vectors) {
	v.text("longestHalf", 1, "func(x *float32, n int) float32")
	next := v.allocator()
	longest, sum, value := next(), next(), next()
	zero(longest)
	x, blocks := load("x"), load("n")
	SHRQ(U8(6), blocks)
	repeat(blocks, func() {
		zero(sum)
		for i := range blockInputs / v.lanes {
			VMOVUPS(Mem{Base: x, Disp: i * v.bytes()}, value)
			VFMADD231PS(value, value, sum)
		}
		VPERM2F128(U8(1), sum, sum, value)
		VADDPS(value, sum, sum)
		VPERMILPS(U8(0xb1), sum, value)
		VADDPS(value, sum, sum)
		VMAXPS(sum, longest, longest)
		ADDQ(U32(4*blockInputs), x)
	})
	v.reduce(VMAXPS, longest, value)
	Store(xmm(longest), ReturnIndex(0))
	finish()
}

func gelu(v vectors) {
	v.text("gelu", 1, "func(x *float32, n int, terms *[7]float32, reach float32)")
	next := v.allocator()
	terms, from := registers(next, 7), load("terms")
	for i, term := range terms {
		VBROADCASTSS(Mem{Base: from, Disp: 4 * i}, term)
	}
	reach, magnitude, none := broadcast("reach", next()), v.splat(math.MaxInt32, next()), next()
	zero(none)
	value, size, dip, x := next(), next(), next(), load("x")
	v.eachFloat(func(at reg.Register) {
		VMOVUPS(float(x, at), value)
		VANDPS(magnitude, value, size)
		VMINPS(reach, size, size)
		VMOVAPS(terms[0], dip)
		for _, term := range terms[1:] {
			VFMADD213PS(term, size, dip)
		}
		VMAXPS(none, value, value)
		VFMADD231PS(size, dip, value)
		VMOVUPS(value, float(x, at))
	})
}
