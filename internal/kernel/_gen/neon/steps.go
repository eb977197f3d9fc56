package main

import "math"

// softmax finds each exponential as 2^n·2^f, with n whole and |f| at most 1/2.
func softmax() {
	const at, left = "R19", "R20"
	const top, sum, value, whole, power, step vector = 0, 1, 2, 3, 4, 5
	routine("softmaxNEON", "x *float32, stride int, rows int, full int, tail int", func() {
		r := arguments("x stride rows full tail")
		inTail := vector(6)
		emit("VDUP %s, %v", r["tail"], inTail)
		greaterInteger(inTail, laneNumbers(value), inTail)
		log2e, floor := constant(math.Log2E, 7), constant(-40, 8)
		var terms []vector // of the Taylor series of 2^f
		for i, term := 0, 1.0; i <= 7; i, term = i+1, term*math.Ln2/float64(i+1) {
			terms = append(terms, constant(float32(term), 16+vector(i)))
		}
		one := terms[0]
		// pass runs body on each vector of the row, and can store the result.
		pass := func(writes bool, body func(last bool)) {
			emit("MOVD %s, %s", r["x"], at)
			emit("MOVD %s, %s", r["full"], left)
			countDown(left, 16, func() {
				load.whole(at, 0, value)
				if body(false); writes {
					store.whole(at, 0, value)
				}
				emit("ADD $16, %s", at)
			})
			load.partial(at, 0, r["tail"], value)
			if body(true); writes {
				store.partial(at, 0, r["tail"], value)
			}
		}
		countDown(r["rows"], 1, func() {
			emit("VLD1R (%s), [%v]", r["x"], top)
			pass(false, func(last bool) {
				if last {
					emit("VBIF %s, %s, %s", inTail.bytes(), top.bytes(), value.bytes())
				}
				maximum(top, value, top)
			})
			reduce(maximumOfPairs, top)
			zero(sum)
			pass(true, func(last bool) {
				subtract(value, top, value)
				maximum(value, floor, value)
				multiply(value, log2e, value)
				round(value, whole)
				toFloat(whole, power)
				subtract(value, power, value)
				move(terms[len(terms)-1], power)
				for i := len(terms) - 2; i >= 0; i-- {
					move(terms[i], step)
					addProduct(power, value, step)
					move(step, power)
				}
				emit("VSHL $23, %v, %v", whole, whole)
				emit("VADD %v, %v, %v", one, whole, whole)
				multiply(power, whole, value)
				if last {
					and(value, inTail, value)
				}
				add(sum, value, sum)
			})
			reduce(addPairs, sum)
			divide(one, sum, sum)
			pass(true, func(bool) { multiply(value, sum, value) })
			emit("ADD %s, %s", r["stride"], r["x"])
		})
	})
}

func random() {
	const x, shifted vector = 0, 1
	routine("randomNEON", "dst *byte, n int, counter uint32, key uint32", func() {
		r := arguments("dst n")
		counter, key, step := spread("counter", 2), spread("key", 3), integer(lanes, 4)
		first, second := integer(0x7feb352d, 5), integer(0x846ca68b, 6)
		emit("VADD %v, %v, %v", laneNumbers(x), counter, counter)
		xorShift := func(v vector, bits int) {
			emit("VUSHR $%d, %v, %v", bits, v, shifted)
			xor(v, shifted, x)
		}
		countDown(r["n"], lanes, func() {
			xorShift(counter, 16)
			multiplyInteger(x, first, x)
			xor(x, key, x)
			xorShift(x, 15)
			multiplyInteger(x, second, x)
			xorShift(x, 16)
			store.next(r["dst"], x)
			emit("VADD %v, %v, %v", step, counter, counter)
		})
	})
}

func drop() {
	const x, kept vector = 0, 1
	routine("dropNEON", "x *float32, random *byte, n int, threshold float32, floor float32, scale float32", func() {
		r := arguments("x random n")
		threshold, floor, scale := spread("threshold", 2), spread("floor", 3), spread("scale", 4)
		countDown(r["n"], lanes, func() {
			emit("FMOVS.P 4(%s), F%d", r["random"], int(kept))
			emit("VUXTL V%d.B8, V%[1]d.H8", int(kept))
			emit("VUXTL V%d.H4, %v", int(kept), kept)
			toFloat(kept, kept)
			atLeast(kept, threshold, kept)
			load.whole(r["x"], 0, x)
			maximum(x, floor, x)
			multiply(x, scale, x)
			and(x, kept, x)
			store.next(r["x"], x)
		})
	})
}

func gate() {
	const open, gradient vector = 0, 1
	routine("gateNEON", "x *float32, gradient *float32, n int, scale float32", func() {
		r := arguments("x gradient n")
		scale, nought := spread("scale", 2), constant(0, 3)
		countDown(r["n"], lanes, func() {
			load.whole(r["x"], 0, open)
			greater(open, nought, open)
			load.next(r["gradient"], gradient)
			multiply(gradient, scale, gradient)
			and(gradient, open, gradient)
			store.next(r["x"], gradient)
		})
	})
}

func adam() {
	const weights, mean, square, gradient, t vector = 0, 1, 2, 3, 4
	routine("adamNEON", "weights *float32, mean *float32, square *float32, gradient *float32, n int, rate float32, epsilon float32, decay float32", func() {
		r := arguments("weights mean square gradient n")
		rate, epsilon, decay := spread("rate", 16), spread("epsilon", 17), spread("decay", 18)
		meanShare, squareShare := constant(0.1, 19), constant(0.001, 20)
		least, leastSquare := constant(1e-15, 21), constant(1e-30, 22)
		flush := func(v vector) {
			sizeAtLeast(v, least, t)
			and(v, t, v)
		}
		countDown(r["n"], lanes, func() {
			load.whole(r["weights"], 0, weights)
			load.whole(r["mean"], 0, mean)
			load.whole(r["square"], 0, square)
			load.next(r["gradient"], gradient)
			addProduct(decay, weights, gradient)
			subtract(gradient, mean, t)
			addProduct(meanShare, t, mean)
			flush(mean)
			multiply(gradient, gradient, t)
			subtract(t, square, t)
			addProduct(squareShare, t, square)
			maximum(square, leastSquare, square)
			squareRoot(square, t)
			add(t, epsilon, t)
			divide(mean, t, t)
			emit("VFMLS %v, %v, %v", rate, t, weights)
			flush(weights)
			store.next(r["weights"], weights)
			store.next(r["mean"], mean)
			store.next(r["square"], square)
		})
	})
}
