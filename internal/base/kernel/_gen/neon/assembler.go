package main

import (
	"fmt"
	"math"
	"strings"
)

// vector is the number of a vector register. General registers are their names.
type vector int

func (v vector) String() string { return fmt.Sprintf("V%d.S4", int(v)) }
func (v vector) bytes() string  { return fmt.Sprintf("V%d.B16", int(v)) }

// scratch is free between any two helpers. R18, R27 and R28 belong to the
// platform, the assembler and the runtime.
const scratch = "R26"

var (
	offsets map[string]int // of the current routine's arguments
	labels  int
)

func emit(format string, args ...any) { fmt.Fprintf(&code, "\t"+format+"\n", args...) }

// routine declares and writes a function. Each parameter is "name type".
func routine(name, parameters string, body func()) { declare(name, parameters, "", body) }

// floatRoutine is routine for a function that returns the first lane of result.
func floatRoutine(name, parameters string, result vector, body func()) {
	declare(name, parameters, " float32", func() {
		body()
		emit("FMOVS F%d, ret+%d(FP)", int(result), offsets["ret"])
	})
}

func declare(name, parameters, result string, body func()) {
	fmt.Fprintf(&stubs, "\n//go:noescape\nfunc %s(%s)%s\n", name, parameters, result)
	offsets, labels = map[string]int{}, 0
	end := 0
	for parameter := range strings.SplitSeq(parameters, ", ") {
		argument, kind, _ := strings.Cut(parameter, " ")
		size := 8
		if kind == "float32" || kind == "uint32" {
			size = 4
		}
		offsets[argument] = (end + size - 1) / size * size
		end = offsets[argument] + size
	}
	if result != "" {
		offsets["ret"] = (end + 7) / 8 * 8
		end = offsets["ret"] + 4
	}
	fmt.Fprintf(&code, "\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", name, end)
	body()
	emit("RET")
}

// arguments loads the named integers and pointers into R0, R1 and so on, and
// returns each one's register by name.
func arguments(names string) map[string]string {
	registers := map[string]string{}
	for i, name := range strings.Fields(names) {
		registers[name] = fmt.Sprint("R", i)
		emit("MOVD %s+%d(FP), R%d", name, offsets[name], i)
	}
	return registers
}

// spread fills v with a 32-bit argument.
func spread(name string, v vector) vector {
	emit("MOVWU %s+%d(FP), %s", name, offsets[name], scratch)
	emit("VDUP %s, %v", scratch, v)
	return v
}

func integer(x uint32, v vector) vector {
	emit("MOVD $%#x, %s", x, scratch)
	emit("VDUP %s, %v", scratch, v)
	return v
}

func constant(x float32, v vector) vector { return integer(math.Float32bits(x), v) }

// laneNumbers sets v to 0, 1, 2, 3.
func laneNumbers(v vector) vector {
	emit("VMOVQ $0x100000000, $0x300000002, V%d", int(v))
	return v
}

// tailMask sets the first lanes of v, as many as the register tail says. It
// overwrites V0.
func tailMask(tail string, v vector) vector {
	emit("VDUP %s, %v", tail, v)
	greaterInteger(v, laneNumbers(0), v)
	return v
}

func newLabel() string {
	labels++
	return fmt.Sprint("l", labels)
}

func place(label string) { fmt.Fprintf(&code, "%s:\n", label) }

// countDown runs body while the counter has at least step left, and takes it.
func countDown(counter string, step int, body func()) {
	top, end := newLabel(), newLabel()
	emit("SUBS $%d, %s", step, counter)
	emit("BLT %s", end)
	place(top)
	body()
	emit("SUBS $%d, %s", step, counter)
	emit("BGE %s", top)
	place(end)
	emit("ADD $%d, %s", step, counter)
}

// unlessZero runs body if the register is not 0.
func unlessZero(register string, body func()) {
	end := newLabel()
	emit("CBZ %s, %s", register, end)
	body()
	place(end)
}

// opcode is an instruction on four lanes that Go's assembler does not know.
// Calls name the destination last, but the operands in the manual's order.
type opcode struct {
	name string
	word uint32
}

func (op opcode) binary(a, b, dst vector) {
	emit("WORD $%#08x // %s %v, %v, %v", op.word|uint32(b)<<16|uint32(a)<<5|uint32(dst), op.name, dst, a, b)
}

func (op opcode) unary(a, dst vector) {
	emit("WORD $%#08x // %s %v, %v", op.word|uint32(a)<<5|uint32(dst), op.name, dst, a)
}

var (
	add             = opcode{"fadd", 0x4e20d400}.binary
	subtract        = opcode{"fsub", 0x4ea0d400}.binary
	multiply        = opcode{"fmul", 0x6e20dc00}.binary
	divide          = opcode{"fdiv", 0x6e20fc00}.binary
	maximum         = opcode{"fmax", 0x4e20f400}.binary
	addPairs        = opcode{"faddp", 0x6e20d400}.binary
	maximumOfPairs  = opcode{"fmaxp", 0x6e20f400}.binary
	greater         = opcode{"fcmgt", 0x6ea0e400}.binary
	atLeast         = opcode{"fcmge", 0x6e20e400}.binary
	sizeAtLeast     = opcode{"facge", 0x6e20ec00}.binary
	squareRoot      = opcode{"fsqrt", 0x6ea1f800}.unary
	round           = opcode{"fcvtns", 0x4e21a800}.unary
	toFloat         = opcode{"scvtf", 0x4e21d800}.unary
	multiplyInteger = opcode{"mul", 0x4ea09c00}.binary
	greaterInteger  = opcode{"cmgt", 0x4ea03400}.binary
)

func addProduct(a, b, dst vector)      { emit("VFMLA %v, %v, %v", a, b, dst) }
func subtractProduct(a, b, dst vector) { emit("VFMLS %v, %v, %v", a, b, dst) }
func and(a, b, dst vector)             { emit("VAND %s, %s, %s", a.bytes(), b.bytes(), dst.bytes()) }
func xor(a, b, dst vector)             { emit("VEOR %s, %s, %s", a.bytes(), b.bytes(), dst.bytes()) }
func move(src, dst vector)             { emit("VMOV %s, %s", src.bytes(), dst.bytes()) }
func zero(v vector)                    { emit("VMOVI $0, %s", v.bytes()) }

// reduce leaves the combination of v's lanes in all of them.
func reduce(pairs func(a, b, dst vector), v vector) {
	pairs(v, v, v)
	pairs(v, v, v)
}

// access is a direction: a load or a store.
type access bool

const load, store access = false, true

func (a access) emit(instruction, memory, register string) {
	if a == store {
		memory, register = register, memory
	}
	emit("%s %s, %s", instruction, memory, register)
}

// whole moves the vector that is a number of vectors past an address.
func (a access) whole(address string, vectors int, v vector) {
	a.emit("FMOVQ", fmt.Sprintf("%d(%s)", 16*vectors, address), fmt.Sprint("F", int(v)))
}

// next moves a vector and steps the address past it.
func (a access) next(address string, v vector) {
	a.emit("FMOVQ.P", "16("+address+")", fmt.Sprint("F", int(v)))
}

// partial is whole for the first 1 to 4 lanes, as the register tail says; a load
// zeroes the others. NEON has no masks, but these branches always go one way.
func (a access) partial(address string, vectors int, tail string, v vector) {
	memory, register := fmt.Sprintf("%d(%s)", 16*vectors, address), fmt.Sprint("F", int(v))
	all, one, end := newLabel(), newLabel(), newLabel()
	emit("TBNZ $2, %s, %s", tail, all)
	emit("TBZ $1, %s, %s", tail, one)
	a.emit("FMOVD", memory, register)
	emit("TBZ $0, %s, %s", tail, end)
	emit("ADD $%d, %s, %s", 16*vectors+8, address, scratch)
	a.emit(map[access]string{load: "VLD1", store: "VST1"}[a], "("+scratch+")", fmt.Sprintf("V%d.S[2]", int(v)))
	emit("B %s", end)
	place(one)
	a.emit("FMOVS", memory, register)
	emit("B %s", end)
	place(all)
	a.whole(address, vectors, v)
	place(end)
}

// ofRow moves vector i of a row of count vectors, the last of them partial.
func (a access) ofRow(address string, i, count int, tail string, v vector) {
	if i == count-1 {
		a.partial(address, i, tail, v)
	} else {
		a.whole(address, i, v)
	}
}
