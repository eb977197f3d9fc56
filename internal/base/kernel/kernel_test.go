package kernel

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachPath runs a test or benchmark on every path that this CPU has.
func eachPath[T interface{ Run(string, func(T)) bool }](t T, body func(t T, rng *rand.Rand)) {
	defer func(p path) { active = p }(active)
	for _, active = range paths {
		t.Run(Path(), func(t T) { body(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

func normals(rng *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(rng.NormFloat64())
	}
	return x
}

// guarded is a random matrix with NaN between and after its rows, so that a
// stray read spoils the result and a stray write shows.
func guarded(rng *rand.Rand, rows, cols int) Mat {
	stride := cols + rng.IntN(3)
	m := Mat{slices.Repeat([]float32{float32(math.NaN())}, rows*stride+16), rows, cols, stride}
	for i := range rows {
		copy(m.Row(i), normals(rng, cols))
	}
	return m
}

func (m Mat) at(i, j int) float64 { return float64(m.Row(i)[j]) }

func (m Mat) clone() Mat { return Mat{slices.Clone(m.Data), m.Rows, m.Cols, m.Stride} }

func near(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*(1+math.Abs(want))
}

func checkMat(t *testing.T, name string, got Mat, tolerance float64, want func(i, j int) float64) {
	t.Helper()
	rest := got.clone()
	for i := range got.Rows {
		for j := range got.Cols {
			if !near(got.at(i, j), want(i, j), tolerance) {
				t.Fatalf("%s %dx%d: [%d,%d] = %g, want %g", name, got.Rows, got.Cols, i, j, got.at(i, j), want(i, j))
			}
			rest.Row(i)[j] = float32(math.NaN())
		}
	}
	if slices.ContainsFunc(rest.Data, func(x float32) bool { return !math.IsNaN(float64(x)) }) {
		t.Fatalf("%s %dx%d wrote outside its rows", name, got.Rows, got.Cols)
	}
}

// checkProduct tries a product with each kind of Blend.
func checkProduct(t *testing.T, rng *rand.Rand, name string, rows, cols int, run func(Mat, Blend), want func(i, j int) float64) {
	t.Helper()
	for kind := range 4 {
		dst := guarded(rng, rows, cols)
		base := []Mat{{}, dst, guarded(rng, rows, cols), Repeat(normals(rng, cols), rows)}[kind]
		before := base.clone()
		run(dst, Blend{0.5, -3, base})
		checkMat(t, name, dst, 1e-4, func(i, j int) float64 {
			if kind == 0 {
				return 0.5 * want(i, j)
			}
			return 0.5 * (want(i, j) - 3*before.at(i, j))
		})
	}
}

func TestDenseProducts(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		shapes := [][3]int{{0, 3, 3}, {3, 0, 3}, {3, 3, 0}, {gemmRows + 7, gemmDepth + 3, 9}, {5, 2*gemmDepth + 1, 70}, {50, gemmDepth + 3, 62}, {50, 9, 63}, {50, 9, 64}}
		for cols := 1; cols <= 135; cols++ {
			shapes = append(shapes, [3]int{1 + rng.IntN(20), 1 + rng.IntN(20), cols})
		}
		for _, shape := range shapes {
			rows, depth, cols := shape[0], shape[1], shape[2]
			a, b := guarded(rng, rows, depth), guarded(rng, depth, cols)
			at, bt := guarded(rng, depth, rows), guarded(rng, cols, depth)
			Transpose(at, a)
			Transpose(bt, b)
			want := make([]float64, rows*cols)
			for cell := range want {
				for k := range depth {
					want[cell] += a.at(cell/cols, k) * b.at(k, cell%cols)
				}
			}
			cell := func(i, j int) float64 { return want[i*cols+j] }
			checkProduct(t, rng, "Mul", rows, cols, func(dst Mat, blend Blend) { Mul(dst, a, b, blend) }, cell)
			checkProduct(t, rng, "MulAtB", rows, cols, func(dst Mat, blend Blend) { MulAtB(dst, at, b, blend) }, cell)
			checkProduct(t, rng, "MulABt", rows, cols, func(dst Mat, blend Blend) { MulABt(dst, a, bt, blend) }, cell)
		}
	})
}

func randomSparse(rng *rand.Rand, rows, cols, perRow int) Sparse {
	var s Sparse
	for range rows {
		s.Start = append(s.Start, int64(len(s.Index)))
		for range rng.IntN(2*perRow + 1) {
			s.Index = append(s.Index, rng.Int32N(int32(cols)))
		}
		s.End = append(s.End, int64(len(s.Index)))
		s.Index = append(s.Index, make([]int32, rng.IntN(2))...)
	}
	s.Value = normals(rng, len(s.Index))
	return s
}

func TestSparseProducts(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		for cols := 1; cols <= 150; cols++ {
			x := guarded(rng, 9, cols)
			if cols%50 == 3 {
				x = guarded(rng, 300_000/cols, cols) // large enough to be prefetched
			}
			const rows = 7
			s := randomSparse(rng, 3*rows, x.Rows, 3).Slice(1, 1+rows)
			checkProduct(t, rng, "SpMM", rows, cols, func(dst Mat, blend Blend) { SpMM(dst, s, x, blend) }, func(i, j int) (sum float64) {
				for at := s.Start[i]; at < s.End[i]; at++ {
					sum += float64(s.Value[at]) * x.at(int(s.Index[at]), j)
				}
				return sum
			})

			a := guarded(rng, rows, cols)
			if x.Rows < 10 {
				sums := x.clone()
				Scatter(sums, s, a)
				checkMat(t, "Scatter", sums, 1e-4, func(row, j int) float64 {
					sum := x.at(row, j)
					for i := range rows {
						for at := s.Start[i]; at < s.End[i]; at++ {
							if int(s.Index[at]) == row {
								sum += float64(s.Value[at]) * a.at(i, j)
							}
						}
					}
					return sum
				})
			}

			Dots(s, a, x)
			for i := range rows {
				for at := s.Start[i]; at < s.End[i]; at++ {
					var want float64
					for j := range cols {
						want += a.at(i, j) * x.at(int(s.Index[at]), j)
					}
					if !near(float64(s.Value[at]), want, 1e-4) {
						t.Fatalf("Dots of width %d = %g, want %g", cols, s.Value[at], want)
					}
				}
			}
		}
	})
}

func TestSpMMInPiecesHasTheSameBits(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		s, x := randomSparse(rng, 20, 30, 8), guarded(rng, 30, 47)
		whole, pieces := View(make([]float32, 20*47), 20, 47), View(make([]float32, 20*47), 20, 47)
		SpMM(whole, s, x, Set())
		middle := make([]int64, 20)
		for i := range middle {
			middle[i] = (s.Start[i] + s.End[i]) / 2
		}
		SpMM(pieces, Sparse{s.Start, middle, s.Index, s.Value}, x, Set())
		SpMM(pieces, Sparse{middle, s.End, s.Index, s.Value}, x, Onto(pieces))
		if !slices.Equal(whole.Data, pieces.Data) {
			t.Fatal("the bits differ")
		}
	})
}

func TestWrongShapePanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Fatal("a matrix longer than its data was accepted")
		}
	}()
	Mul(View(make([]float32, 4), 2, 2), View(make([]float32, 3), 2, 2), View(make([]float32, 4), 2, 2), Set())
}

func TestSoftmax(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		for cols := 1; cols <= 70; cols++ {
			x := guarded(rng, 4, cols)
			for j := range cols {
				x.Row(1)[j] -= 500
				x.Row(2)[j] *= 100
			}
			logits := x.clone()
			Softmax(x)
			checkMat(t, "Softmax", x, 1e-6, func(i, j int) float64 {
				var sum float64
				for k := range cols {
					sum += math.Exp(logits.at(i, k) - logits.at(i, j))
				}
				return 1 / sum
			})
		}
	})
}

func TestAgree(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		for cols := 1; cols <= 50; cols++ {
			rows := guarded(rng, 2, cols) // probabilities, then belief
			Softmax(rows)
			if cols%5 == 0 {
				clear(rows.Row(1))
			}
			was := rows.clone()
			var squares, want, along float64
			for c := range cols {
				squares += was.at(1, c) * was.at(1, c)
			}
			gap := func(c int) float64 {
				if squares == 0 {
					return was.at(0, c) - 1/float64(cols)
				}
				return was.at(0, c) - was.at(1, c)*was.at(1, c)/squares
			}
			for c := range cols {
				want, along = want+gap(c)*gap(c), along+gap(c)*was.at(0, c)
			}
			if got := Agree(rows.Row(0), rows.Row(1), 2, 3); !near(float64(got), want, 1e-6) {
				t.Fatalf("distance over %d = %g, want %g", cols, got, want)
			}
			checkMat(t, "Agree", rows, 1e-6, func(i, c int) float64 {
				return []float64{was.at(0, c) * (2 + 3*(gap(c)-along)), 0.8*was.at(1, c) + 0.2*was.at(0, c)}[i]
			})
		}
	})
}

func TestRandom(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range []int{0, 1, 63, 64, 131, 1 << 18} {
			key := rng.Uint64()
			got, want := make([]byte, n), make([]byte, n)
			Random(got, key)
			randomPortable(want, uint32(key), uint32(key>>32))
			if !bytes.Equal(got, want) {
				t.Fatalf("%d bytes differ from the portable ones", n)
			}
		}
		// Pairs of bytes at the distances of a row or a word must be independent.
		draws := make([]byte, 1<<18)
		Random(draws, rng.Uint64())
		for _, lag := range []int{1, 4, 64, 128} {
			var counts [256]float64
			for i := range len(draws) - lag {
				counts[draws[i]&0xf0|draws[i+lag]>>4]++
			}
			var chiSquare float64
			for _, count := range counts {
				chiSquare += (count - 1024) * (count - 1024) / 1024
			}
			if chiSquare > 370 {
				t.Errorf("lag %d: χ² = %.0f on 255 degrees of freedom", lag, chiSquare)
			}
		}
	})
}

func TestDropout(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		for n := range 70 {
			d := NewDropout([]float64{0, 0.25, 0.5, 0.9}[n%4])
			x, gradient, random := normals(rng, n), normals(rng, n), make([]byte, n)
			Random(random, rng.Uint64())
			if n > 0 {
				random[0] = byte(d)
			}
			dropped, active := slices.Clone(x), slices.Clone(x)
			d.Apply(dropped, random)
			d.ReLU(active, random)
			back := slices.Clone(active)
			d.ReLUGradient(back, gradient)
			for i := range x {
				var want [3]float32
				if random[i] >= byte(d) {
					want[0] = x[i] * d.Scale()
				}
				if want[0] > 0 {
					want[1], want[2] = want[0], gradient[i]*d.Scale()
				}
				if got := [3]float32{dropped[i], active[i], back[i]}; got != want {
					t.Fatalf("value %d of %d: got %v, want %v", i, n, got, want)
				}
			}
		}
	})
}

func TestSparseDropout(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		for n := range 140 {
			d, room := Dropout(n%3*100), n/2+n%2*Slack
			n /= 2
			index, value, random := make([]int32, room), normals(rng, room), make([]byte, room)
			Random(random, rng.Uint64())
			var wantIndex []int32
			var wantValue []float32
			for i := range n {
				if index[i] = rng.Int32(); i%5 == 0 {
					random[i] = byte(d)
				}
				if random[i] >= byte(d) {
					wantIndex, wantValue = append(wantIndex, index[i]), append(wantValue, value[i]*(2*d.Scale()))
				}
			}
			gotIndex, gotValue := make([]int32, room+1), make([]float32, room+1)
			kept := d.Sparse(gotIndex[:room], gotValue[:room], index[:n], value[:n], random, 2)
			if !slices.Equal(gotIndex[:kept], wantIndex) || !slices.Equal(gotValue[:kept], wantValue) || gotValue[room] != 0 {
				t.Fatalf("of %d entries got %v, want %v", n, gotValue[:kept], wantValue)
			}
		}
	})
}

func TestAdam(t *testing.T) {
	eachPath(t, func(t *testing.T, rng *rand.Rand) {
		const n, rate, decay = 53, 0.01, 0.1
		weights, mean, square := normals(rng, n), make([]float32, n), make([]float32, n)
		var w, m, v [n]float64
		for i := range w {
			w[i] = float64(weights[i])
		}
		for step := 1.0; step <= 30; step++ {
			gradient := normals(rng, n)
			NewAdamStep(int64(step), rate, decay).Apply(weights, mean, square, gradient)
			for i := range w {
				g := float64(gradient[i]) + decay*w[i]
				m[i], v[i] = 0.9*m[i]+0.1*g, 0.999*v[i]+0.001*g*g
				w[i] -= rate * m[i] / (1 - math.Pow(0.9, step)) / (math.Sqrt(v[i]/(1-math.Pow(0.999, step))) + 1e-8)
				if !near(float64(weights[i]), w[i], 1e-5) {
					t.Fatalf("step %g: weight %d = %g, want %g", step, i, weights[i], w[i])
				}
			}
		}
		for step := range int64(5000) {
			NewAdamStep(31+step, rate, decay).Apply(weights, mean, square, make([]float32, n))
		}
		for _, x := range slices.Concat(weights, mean, square) {
			if x != 0 && math.Abs(float64(x)) < 0x1p-126 {
				t.Fatalf("decay left the denormal %g", x)
			}
		}
	})
}

func TestElementwise(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range 40 {
		x, got := normals(rng, n), make([]float32, n)
		Scale(got, 2, x)
		AddScaled(got, 3, x)
		Exp(got)
		for i := range x {
			if want := math.Exp(5 * float64(x[i])); !near(float64(got[i])/want, 1, 1e-5) {
				t.Fatalf("exp(2x + 3x) = %g, want %g", got[i], want)
			}
		}
	}
}

func TestToLength(t *testing.T) {
	for _, c := range []struct{ x, want []float32 }{
		{[]float32{3, -4}, []float32{1.5, -2}},
		{[]float32{0, 1e-20}, []float32{0, 0}},
		{[]float32{1e30, 1}, []float32{0, 0}},
		{nil, nil},
	} {
		got := slices.Repeat([]float32{7}, len(c.x))
		if ToLength(got, 2.5, c.x); !slices.Equal(got, c.want) {
			t.Errorf("%v became %v", c.x, got)
		}
	}
}
