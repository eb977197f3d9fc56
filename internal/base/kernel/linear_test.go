package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLinearIsNearTheProduct(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		var work Levels
		for rows := range 15 {
			in, out := LinearStep*(1+rng.IntN(3)), LinearStep*(1+rng.IntN(2))
			x, weights, bias, sample := guarded(rng, rows, in), guarded(rng, out, in), normals(rng, out), guarded(rng, 20, in)
			for _, m := range []Mat{x, sample} { // as in real networks, an input is far off the others
				for i := range m.Rows {
					m.Row(i)[3] += 100
				}
			}
			for j := range out {
				Scale(weights.Row(j), 1/float32(math.Sqrt(float64(in))), weights.Row(j))
			}
			dst := guarded(rng, rows, out)
			NewLinear(weights, bias, sample).Apply(dst, x, &work)
			checkMat(t, "Linear", dst, 0.07, func(i, j int) float64 {
				sum := float64(bias[j])
				for k := range in {
					sum += x.at(i, k) * weights.at(j, k)
				}
				return sum
			})
		}
	})
}

// Inputs that are parallel to the weights make the largest sums that there are.
func TestLinearNeverOverflows(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		const size = 2 * LinearStep
		weights, want, got := View(make([]float32, size*size), size, size), guarded(rng, size, size), guarded(rng, size, size)
		for j := range size {
			for k := range j + 1 {
				weights.Row(j)[k] = []float32{1, -1, float32(1 - 2*rng.IntN(2))}[j%3]
			}
		}
		l := NewLinear(weights, make([]float32, size), Repeat(make([]float32, size), 1))
		x := weights.clone()
		for i := range size {
			for k, gain := range l.gain {
				x.Row(i)[k] /= gain * gain
			}
		}
		l.Apply(got, x, &Levels{})
		path := active
		active.linear = linearPortable
		l.Apply(want, x, &Levels{})
		active = path
		checkMat(t, "Linear", got, 1e-6, want.at)
	})
}

func TestLongestHalf(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		for range 20 {
			x := normals(rng, LinearStep*(1+rng.IntN(4)))
			halves := make([]float64, len(x)/LinearStep*2)
			for k, value := range x {
				halves[k/LinearStep*2+k/2%2] += float64(value * value)
			}
			if got := active.longestHalf(x); !near(float64(got), slices.Max(halves), 1e-5) {
				t.Fatalf("got %g, want the largest of %g", got, halves)
			}
		}
	})
}

func TestGELU(t *testing.T) {
	eachPath(t, func(t *testing.T, _ *rand.Rand) {
		x := []float32{-1000, 1000}
		for value := float32(-6); value < 6; value += 0.013 {
			x = append(x, value)
		}
		got := slices.Clone(x)
		GELU(got)
		for i, value := range x {
			if want := float64(value) * (1 + math.Erf(float64(value)/math.Sqrt2)) / 2; !(math.Abs(float64(got[i])-want) < 3e-4) {
				t.Fatalf("GELU(%g) = %g, want %g", value, got[i], want)
			}
		}
	})
}

func TestLayerNorm(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	const cols = 37
	x, other, norm := guarded(rng, 5, cols), guarded(rng, 5, cols), LayerNorm{normals(rng, cols), normals(rng, cols), 0.01}
	before := x.clone()
	norm.AddApply(x, other)
	checkMat(t, "LayerNorm", x, 1e-5, func(i, j int) float64 {
		var mean, square float64
		for k := range cols {
			sum := before.at(i, k) + other.at(i, k)
			mean, square = mean+sum/cols, square+sum*sum/cols
		}
		return (before.at(i, j)+other.at(i, j)-mean)/math.Sqrt(square-mean*mean+0.01)*float64(norm.Scale[j]) + float64(norm.Shift[j])
	})
}

func BenchmarkLinear(b *testing.B) {
	eachPath(b, func(b *testing.B, rng *rand.Rand) {
		for _, shape := range [][3]int{{48, 384, 1536}, {48, 1536, 384}} {
			rows, in, out := shape[0], shape[1], shape[2]
			x, y, work := View(normals(rng, rows*in), rows, in), View(make([]float32, rows*out), rows, out), &Levels{}
			l := NewLinear(View(normals(rng, out*in), out, in), normals(rng, out), x)
			benchmarkFlops(b, fmt.Sprint(shape), 2*rows*in*out, func() { l.Apply(y, x, work) })
		}
	})
}
