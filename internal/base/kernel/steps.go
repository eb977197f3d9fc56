package kernel

import (
	"math"

	"github.com/tphakala/simd/f32"
)

// Softmax turns each row of logits into probabilities. A logit more than 40
// below its row's largest counts as 40 below, which keeps denormals away.
func Softmax(x Mat) {
	x.need(x.Rows, x.Cols)
	if x.Rows > 0 && x.Cols > 0 {
		active.softmax(x)
	}
}

// Random fills dst with bytes that depend only on key and their place, and are
// the same on every CPU. All 64 bits of key should be well mixed.
func Random(dst []byte, key uint64) { active.random(dst, uint32(key), uint32(key>>32)) }

// Dropout zeroes the values whose random byte is below it, so its rate is its
// value over 256, and scales up the others to keep the mean.
type Dropout uint8

// NewDropout is the Dropout nearest to a rate from 0 to 1.
func NewDropout(rate float64) Dropout { return Dropout(min(math.Round(rate*256), 255)) }

// Scale is the factor on the values that are kept.
func (d Dropout) Scale() float32 { return 256 / (256 - float32(d)) }

// Apply drops values of x, by the random byte beside each.
func (d Dropout) Apply(x []float32, random []byte) {
	active.drop(x, random[:len(x):len(random)], uint8(d), -math.MaxFloat32, d.Scale())
}

// Sparse copies the entries of a sparse row that survive to dstIndex and
// dstValue, times scale as well, and returns their number. The destinations
// need room for all the entries, and the rest of them may be overwritten. It is
// fastest if the destinations and random are Slack longer, and the row's slices
// have as much spare capacity.
func (d Dropout) Sparse(dstIndex []int32, dstValue []float32, index []int32, value []float32, random []byte, scale float32) int {
	sift := active.sift
	if min(len(dstIndex), len(dstValue), cap(index), cap(value), len(random)) < len(index)+Slack {
		sift = siftPortable
	}
	return sift(dstIndex, dstValue, index, value, random, uint8(d), scale*d.Scale())
}

// Slack is the number of values in the widest vector.
const Slack = 16

// ReLU zeroes the negative values of x and then drops as Apply does.
func (d Dropout) ReLU(x []float32, random []byte) {
	active.drop(x, random[:len(x):len(random)], uint8(d), 0, d.Scale())
}

// ReLUGradient replaces x, an output of ReLU, by the gradient of its input,
// given the gradient of the output. No mask is kept: x is its own.
func (d Dropout) ReLUGradient(x, gradient []float32) {
	active.gate(x, gradient[:len(x):len(gradient)], d.Scale())
}

// Adam's usual β₁ and β₂, which the assembly has built in.
const (
	MeanDecay   = 0.9
	SquareDecay = 0.999
)

// AdamStep is one step of Adam (Kingma and Ba, 2015) with ε = 1e-8, and with
// weight decay added to the gradient.
type AdamStep struct {
	rate, epsilon, decay float32 // the first two hold the bias corrections
}

// NewAdamStep prepares step number step, counted from 1.
func NewAdamStep(step int64, rate, decay float64) AdamStep {
	correction := math.Sqrt(1 - math.Pow(SquareDecay, float64(step)))
	return AdamStep{
		rate:    float32(rate * correction / (1 - math.Pow(MeanDecay, float64(step)))),
		epsilon: float32(1e-8 * correction),
		decay:   float32(decay),
	}
}

// Apply updates the weights and the running mean and mean square of their
// gradient. Values that decay toward denormals are cut off.
func (s AdamStep) Apply(weights, mean, square, gradient []float32) {
	n := len(weights)
	active.adam(weights, mean[:n:len(mean)], square[:n:len(square)], gradient[:n:len(gradient)], s)
}

// Agree is a node's consistency loss. It returns the squared distance of the
// probabilities p from their running mean, belief, once that is sharpened by
// squaring; a belief of zeros counts as uniform. It moves belief a fifth of the
// way to p, and replaces p by own·p plus pull times half the distance's gradient
// in the logits.
func Agree(p, belief []float32, own, pull float32) (distance float32) {
	return active.agree(p, belief[:len(p):len(belief)], own, pull)
}

// AddScaled adds a·x to dst.
func AddScaled(dst []float32, a float32, x []float32) { f32.AddScaled(dst, a, x[:len(dst):len(x)]) }

// Scale sets dst to a·x.
func Scale(dst []float32, a float32, x []float32) { f32.Scale(dst, x[:len(dst):len(x)], a) }

// Max is the largest of some values, of which none is NaN.
func Max(x []float32) float32 { return f32.Max(x) }

// Dot is the dot product of two vectors of one length.
func Dot(a, b []float32) float32 { return f32.DotProduct(a, b[:len(a):len(b)]) }

// ToLength sets dst to x, scaled to the given length. A vector too short or too
// long for float32 to measure has no direction, and gives zeros.
func ToLength(dst []float32, length float64, x []float32) {
	if squares := Dot(x, x); squares > 1e-30 && squares <= math.MaxFloat32 {
		Scale(dst, float32(length/math.Sqrt(float64(squares))), x)
	} else {
		clear(dst)
	}
}

// Exp replaces each value of x by its exponential.
func Exp(x []float32) { f32.ExpInPlace(x) }

// Unit is the factor that brings a positive mean to 1, as far as float32 can.
func Unit(mean float64) float32 { return float32(min(1/mean, 1e38)) }
