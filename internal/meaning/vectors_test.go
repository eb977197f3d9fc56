package meaning

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/matrix"
)

func TestVectorsKeepDirections(t *testing.T) {
	const rows, cols = 20, 384
	rng, given := rand.New(rand.NewPCG(1, 2)), matrix.NewDense(rows, cols)
	v := &Vectors{cols, make([]byte, rows*(cols+scaleBytes))}
	for i := range rows {
		for j := range cols * min(i, 1) { // row 0 has no text
			given.Row(i)[j] = float32(i) * float32(1+rng.NormFloat64())
		}
		v.set(i, given.Row(i))
		kernel.ToLength(given.Row(i), 1, given.Row(i))
	}
	read, _ := matrix.Load(v)
	cosines := make([]float32, rows)
	v.Cosines(cosines, given.Row(3), 0)
	for i := range rows {
		if got := kernel.Dot(read.Row(i), given.Row(i)); math.Abs(float64(got)-float64(min(i, 1))) > 1e-4 {
			t.Errorf("row %d comes back at a cosine of %g", i, got)
		}
		if want := kernel.Dot(given.Row(i), given.Row(3)); math.Abs(float64(cosines[i]-want)) > 2e-3 {
			t.Errorf("row %d has the cosine %g, want %g", i, cosines[i], want)
		}
	}
	if damaged := (&Vectors{cols, slices.Repeat([]byte{0xff}, len(v.Bytes))}); !v.valid(rows) || v.valid(rows+1) || damaged.valid(rows) {
		t.Error("valid does not tell whole rows from damaged ones")
	}
}

func TestWideNetworksAreNotRounded(t *testing.T) {
	const in, out = kernel.LinearStep, 2 * kernel.LinearStep
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(rows, cols int) kernel.Mat {
		m := kernel.Of(matrix.NewDense(rows, cols))
		for i := range m.Data {
			m.Data[i] = rng.Float32() - 0.5
		}
		return m
	}
	weights, bias, x, got := random(out, in), random(1, out).Data, random(7, in), random(7, out)
	for width, tolerance := range map[int]float64{384: 0.05, 768: 1e-5} {
		d := newDense(&config{Width: width, Inner: 4 * width}, weights, bias, x)
		d.apply(got, x, &kernel.Levels{})
		for at, value := range got.Data {
			if want := bias[at%out] + kernel.Dot(x.Row(at/out), weights.Row(at%out)); math.Abs(float64(value-want)) > tolerance {
				t.Fatalf("at width %d got %g, want %g", width, value, want)
			}
		}
	}
}
