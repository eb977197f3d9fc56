package kernel

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func benchmarkFlops(b *testing.B, name string, flops int, body func()) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			body()
		}
		b.ReportMetric(float64(flops)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
	})
}

func BenchmarkDense(b *testing.B) {
	eachPath(b, func(b *testing.B, rng *rand.Rand) {
		for _, shape := range [][3]int{{96, 128, 128}, {34000, 128, 128}, {96, 100, 47}} {
			rows, depth, cols := shape[0], shape[1], shape[2]
			x, w := View(normals(rng, rows*depth), rows, depth), View(normals(rng, depth*cols), depth, cols)
			y := View(normals(rng, rows*cols), rows, cols)
			benchmarkFlops(b, fmt.Sprint("AB", shape), 2*rows*depth*cols, func() { Mul(y, x, w, Set()) })
			benchmarkFlops(b, fmt.Sprint("AtB", shape), 2*rows*depth*cols, func() { MulAtB(w, x, y, Set()) })
		}
	})
}

func BenchmarkSpMM(b *testing.B) {
	eachPath(b, func(b *testing.B, rng *rand.Rand) {
		const rows = 34000
		s := randomSparse(rng, rows+10, rows, 10).Slice(0, rows)
		for _, cols := range []int{4, 48, 128} {
			x, y := View(normals(rng, rows*cols), rows, cols), View(make([]float32, rows*cols), rows, cols)
			benchmarkFlops(b, fmt.Sprint(cols), 2*10*rows*cols, func() { SpMM(y, s, x, Set()) })
		}
	})
}
