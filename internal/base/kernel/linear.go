package kernel

import (
	"math"

	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/i8"

	"github.com/kith/kith/internal/base/list"
)

// A Linear's weights lie in panels of 16 outputs. A panel is a run of blocks,
// each for 64 inputs: a line of starting sums, and then 16 lines with 4 weights
// for each output.
const (
	// LinearStep is what a Linear's numbers of inputs and outputs are multiples of.
	LinearStep = 64

	panelOutputs = 16
	lineBytes    = 4 * panelOutputs
	blockBytes   = lineBytes * (1 + LinearStep/4)
	tileRows     = 6
)

// AVX2 is nearly twice as fast if it adds up a block in 16 bits: the inputs
// 0, 1, 4, 5… of the block in one sum, and the others in a second. By Cauchy and
// Schwarz neither overflows while such a half of the inputs, and of the weights,
// is no longer than √32767 = 181. Rounding adds at most √32/2.
const halfLength = 178

// Linear is a dense layer that multiplies in 8 bits. Each row of its input is
// scaled by itself, so a row of the output depends on no other.
type Linear struct {
	In, Out int

	gain, shift []float32 // even out the inputs before they are rounded
	scale, bias []float32 // of each output
	packed      []int8
	offset      []int32 // of each output: takes off what inputs that are 128 too high add
}

// NewLinear prepares x·weightsᵀ + bias. From a sample of x it finds the inputs
// that run large, and moves half of their size into the weights (SmoothQuant:
// Xiao et al., 2023). On all-MiniLM-L6-v2 that cuts the error to under a half.
func NewLinear(weights Mat, bias []float32, sample Mat) *Linear {
	in, out := weights.Cols, weights.Rows
	sample.need(max(sample.Rows, 1), in)
	if in == 0 || in%LinearStep != 0 || out%LinearStep != 0 || len(bias) != out {
		panic("kernel: wrong shape of a linear layer")
	}
	l := &Linear{
		In: in, Out: out, gain: make([]float32, in), shift: make([]float32, in),
		scale: make([]float32, out), bias: make([]float32, out), offset: make([]int32, out),
		packed: make([]int8, out/panelOutputs*in/LinearStep*blockBytes),
	}
	mean, size := balance(weights, sample)
	for k := range size {
		l.gain[k], l.shift[k] = 1/size[k], -mean[k]/size[k]
	}
	row, levels := make([]float32, in), make([]int8, in)
	for j := range out {
		l.bias[j] = bias[j] + Dot(weights.Row(j), mean)
		f32.Mul(row, weights.Row(j), size)
		l.scale[j] = max(levelSize(row), largestPair(row)/127)
		i8.Quantize(levels, row, l.scale[j], 0)
		l.pack(j, levels)
	}
	return l
}

// balance gives each input's mean, and the size to divide it by.
func balance(weights, sample Mat) (mean, size []float32) {
	mean, size = make([]float32, sample.Cols), make([]float32, sample.Cols)
	squares, apart := make([]float32, sample.Cols), make([]float32, sample.Cols)
	for j := range weights.Rows {
		f32.MulAdd(squares, weights.Row(j), weights.Row(j))
	}
	for i := range sample.Rows {
		AddScaled(mean, 1/float32(sample.Rows), sample.Row(i))
	}
	for i := range sample.Rows { // the fourth powers, which heed rare peaks
		f32.Sub(apart, sample.Row(i), mean)
		f32.Mul(apart, apart, apart)
		f32.MulAdd(size, apart, apart)
	}
	f32.Sqrt(size, size)
	f32.Sqrt(size, size)
	// An input that is quiet in the sample may not be so elsewhere.
	usual, least := f32.Mean(size)+tiny, f32.Mean(squares)/1e4+tiny
	for k := range size {
		size[k] = float32(math.Sqrt(float64(size[k]+usual) / math.Sqrt(float64(squares[k]+least))))
	}
	return mean, size
}

const tiny = 1e-20

// levelSize is the least step by which x can be rounded to 8 bits.
func levelSize(x []float32) float32 {
	return max(f32.MaxAbs(x)/127, float32(math.Sqrt(float64(active.longestHalf(x))))/halfLength, tiny)
}

// largestPair bounds two weights side by side, whose products with inputs of up
// to 255 AVX2 adds in 16 bits.
func largestPair(x []float32) (largest float32) {
	const magnitude = math.MaxInt32
	for ; len(x) > 1; x = x[2:] {
		a, b := math.Float32frombits(math.Float32bits(x[0])&magnitude), math.Float32frombits(math.Float32bits(x[1])&magnitude)
		if a+b > largest {
			largest = a + b
		}
	}
	return largest
}

// panel is the weights from those of output j's panel on.
func (l *Linear) panel(j int) []int8 {
	return l.packed[j/panelOutputs*(l.In/LinearStep)*blockBytes:]
}

func (l *Linear) pack(j int, levels []int8) {
	for block := l.panel(j)[4*(j%panelOutputs):]; len(levels) > 0; block = block[min(blockBytes, len(block)):] {
		var first, second int32
		for line := 1; line <= LinearStep/4; line, levels = line+1, levels[4:] {
			four := [4]int8(levels)
			*(*[4]int8)(block[line*lineBytes:]) = four
			first, second = first-128*(int32(four[0])+int32(four[1])), second-128*(int32(four[2])+int32(four[3]))
		}
		*(*[4]int8)(block) = [4]int8{int8(first), int8(first >> 8), int8(second), int8(second >> 8)}
		l.offset[j] += first + second
	}
}

// Levels is the scratch space in which one thread rounds the input of a Linear.
type Levels struct {
	values []int8 // in whole tiles of rows
	scale  []float32
	row    []float32
}

// Apply sets dst to the layer's output for x.
func (l *Linear) Apply(dst, x Mat, work *Levels) {
	x.need(dst.Rows, l.In)
	dst.need(x.Rows, l.Out)
	if x.Rows == 0 {
		return
	}
	work.values = list.Resize(work.values, (x.Rows+tileRows-1)/tileRows*tileRows*l.In)
	work.scale, work.row = list.Resize(work.scale, x.Rows), list.Resize(work.row, l.In)
	for i := range x.Rows {
		f32.FMA(work.row, x.Row(i), l.gain, l.shift)
		work.scale[i] = levelSize(work.row)
		i8.Quantize(work.values[i*l.In:], work.row, work.scale[i], 0)
	}
	active.linear(l, dst, work)
}

func linearPortable(l *Linear, dst Mat, x *Levels) {
	for j := 0; j < l.Out; j += panelOutputs {
		for i := range dst.Rows {
			var sums [panelOutputs]int32
			panel := l.panel(j)
			for k, row := 0, x.values[i*l.In:]; k < l.In; k, panel = k+4, panel[lineBytes:] {
				if k%LinearStep == 0 {
					panel = panel[lineBytes:]
				}
				a, b, c, d, line := int32(row[k]), int32(row[k+1]), int32(row[k+2]), int32(row[k+3]), (*[lineBytes]int8)(panel)
				for o := range sums {
					sums[o] += a*int32(line[4*o]) + b*int32(line[4*o+1]) + c*int32(line[4*o+2]) + d*int32(line[4*o+3])
				}
			}
			for o, sum := range sums {
				dst.Row(i)[j+o] = float32(sum)*x.scale[i]*l.scale[j+o] + l.bias[j+o]
			}
		}
	}
}

// longestHalfPortable is the greatest squared length of a half of a block.
func longestHalfPortable(x []float32) (longest float32) {
	for ; len(x) > 0; x = x[LinearStep:] {
		var first, second float32
		for k, block := 0, (*[LinearStep]float32)(x); k < LinearStep; k += 4 {
			first += block[k]*block[k] + block[k+1]*block[k+1]
			second += block[k+2]*block[k+2] + block[k+3]*block[k+3]
		}
		longest = max(longest, first, second)
	}
	return longest
}
