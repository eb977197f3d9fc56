package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive // so that the code reads as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // so that the code reads as assembly
	"github.com/mmcloughlin/avo/reg"
)

// vectors is a register width and an encoding. Its methods hide how AVX2 and
// AVX-512 differ, so that each kernel is written once.
type vectors struct {
	lanes  int
	avx512 bool
}

func (v vectors) bytes() int { return 4 * v.lanes }

// text starts a function whose name spells the encoding and the floats that
// it covers at a time.
func (v vectors) text(name string, count int, signature string) {
	encoding := "AVX2"
	if v.avx512 {
		encoding = "AVX512"
	}
	TEXT(fmt.Sprintf("%s%sx%d", name, encoding, count*v.lanes), NOSPLIT, signature)
	Pragma("noescape")
}

func finish() {
	VZEROUPPER()
	RET()
}

// reg is vector register i. They are assigned by hand, because avo's allocator
// would give AVX2 code the registers that only AVX-512 has.
func (v vectors) reg(i int) reg.Register {
	spec := map[int]reg.Spec{4: reg.S128, 8: reg.S256, 16: reg.S512}[v.lanes]
	return reg.Vector.Lookup(reg.Index(i), spec)
}

// allocator hands out registers from 0 up.
func (v vectors) allocator() func() reg.Register {
	next := -1
	return func() reg.Register {
		next++
		return v.reg(next)
	}
}

func xmm(r reg.Register) reg.Register { return reg.Vector.Lookup(r.ID().Index(), reg.S128) }

// arg is an argument's place on the stack.
func arg(name string) Mem {
	b, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return b.Addr
}

func load(name string) reg.Register { return Load(Param(name), GP64()) }

var tailMasks, laneNumbers, setLanes Mem

func declareTables() {
	tailMasks = GLOBL("tailMasks", RODATA|NOPTR)
	for i := range 16 {
		DATA(4*i, U32(math.MaxUint32*uint32(1-i/8)))
	}
	laneNumbers = GLOBL("laneNumbers", RODATA|NOPTR)
	for i := range 16 {
		DATA(4*i, U32(i))
	}
	setLanes = GLOBL("setLanes", RODATA|NOPTR) // for each 8 bits, the places of those that are set
	for bits := range 256 {
		var places uint64
		for lane := 7; lane >= 0; lane-- {
			if bits>>lane&1 == 1 {
				places = places<<8 | uint64(lane)
			}
		}
		DATA(8*bits, U64(places))
	}
}

// splat fills r with the given bits.
func (v vectors) splat(bits uint32, r reg.Register) reg.Register {
	scalar := GP32()
	MOVL(U32(bits), scalar)
	VMOVD(scalar, xmm(r))
	VPBROADCASTD(xmm(r), r)
	return r
}

func (v vectors) constant(x float32, r reg.Register) reg.Register {
	return v.splat(math.Float32bits(x), r)
}

func broadcast(name string, r reg.Register) reg.Register {
	VBROADCASTSS(arg(name), r)
	return r
}

// mask is where the lanes in use of a row's last vector are marked.
func (v vectors) mask() reg.Register {
	if v.avx512 {
		return reg.K1
	}
	return v.reg(15)
}

// setMask marks as many lanes as the argument "tail" says.
func (v vectors) setMask() {
	tail, bits := load("tail"), GP64()
	if v.avx512 {
		MOVQ(I32(-1), bits)
		BZHIQ(tail, bits, bits)
		KMOVW(bits.As32(), v.mask())
		return
	}
	LEAQ(tailMasks, bits)
	NEGQ(tail)
	VMOVUPS(Mem{Base: bits, Index: tail, Scale: 4, Disp: 32}, v.mask())
}

// load reads a vector; a row's last one is masked and filled with zeros.
func (v vectors) load(from Mem, to reg.Register, last bool) {
	switch {
	case !last:
		VMOVUPS(from, to)
	case v.avx512:
		VMOVUPS_Z(from, v.mask(), to)
	default:
		VMASKMOVPS(from, v.mask(), to)
	}
}

// trim zeroes the lanes of a row's last vector that are past its end.
func (v vectors) trim(x reg.Register) {
	if v.avx512 {
		VMOVAPS_Z(x, v.mask(), x)
	} else {
		VANDPS(v.mask(), x, x)
	}
}

var labels int

func newLabel(name string) string {
	labels++
	return fmt.Sprint(name, labels)
}

// store writes a vector; a row's last one is masked.
func (v vectors) store(from reg.Register, to Mem, last bool) {
	switch {
	case !last:
		VMOVUPS(from, to)
	case v.avx512:
		VMOVUPS(from, v.mask(), to)
	default: // AMD runs AVX2's masked store in microcode, so full vectors avoid it
		CMPQ(arg("tail"), U8(v.lanes))
		either(JNE, func() { VMOVUPS(from, to) }, func() { VMASKMOVPS(from, v.mask(), to) })
	}
}

// either emits a branch: taken runs if jump is taken, and otherwise if not.
func either(jump func(Op), otherwise, taken func()) {
	other, join := newLabel("else"), newLabel("join")
	jump(LabelRef(other))
	otherwise()
	JMP(LabelRef(join))
	Label(other)
	taken()
	Label(join)
}

// while emits a loop that runs body for as long as at is below end.
func while(at reg.Register, end Op, body func()) {
	loop, done := newLabel("loop"), newLabel("done")
	CMPQ(at, end)
	JGE(LabelRef(done))
	Label(loop)
	body()
	CMPQ(at, end)
	JLT(LabelRef(loop))
	Label(done)
}

// repeat emits a loop that runs body count times, which must be at least once.
func repeat(count Op, body func()) {
	loop := newLabel("repeat")
	Label(loop)
	body()
	DECQ(count)
	JNZ(LabelRef(loop))
}

// Predicates of VCMPPS.
const greater, notLess = 0x1e, 0x15

// keepIf zeroes the lanes of x where "a predicate b" is false. It may
// overwrite a.
func (v vectors) keepIf(a reg.Register, predicate uint8, b, x reg.Register) {
	if v.avx512 {
		VCMPPS(U8(predicate), b, a, reg.K2)
		VMOVAPS_Z(x, reg.K2, x)
		return
	}
	VCMPPS(U8(predicate), b, a, a)
	VANDPS(a, x, x)
}

// reduce leaves op over all of x's lanes in each of them.
func (v vectors) reduce(op func(...Op), x, spare reg.Register) {
	switch v.lanes {
	case 16:
		for _, order := range []U8{0x4e, 0xb1} {
			VSHUFF32X4(order, x, x, spare)
			op(spare, x, x)
		}
	case 8:
		VPERM2F128(U8(1), x, x, spare)
		op(spare, x, x)
	}
	for _, order := range []U8{0x4e, 0xb1} {
		VPERMILPS(order, x, spare)
		op(spare, x, x)
	}
}

func zero(r reg.Register) { VXORPS(r, r, r) }
