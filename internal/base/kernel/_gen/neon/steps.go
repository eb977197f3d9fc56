package main

import (
	"fmt"
	"math"
)

const readOnly, writeBack = false, true

// pass runs body on each vector of some rows, loaded into V0, V1 and so on, and
// can store them again. The rows have full bytes and then tail values.
func pass(r map[string]string, rows []string, writes bool, body func(last bool)) {
	const left = "R19"
	at := func(i int) string { return fmt.Sprint("R", 20+i) }
	step := func(last bool) {
		transfer := func(a access) {
			for i := range rows {
				if last {
					a.partial(at(i), 0, r["tail"], vector(i))
				} else {
					a.whole(at(i), 0, vector(i))
				}
			}
		}
		transfer(load)
		if body(last); writes {
			transfer(store)
		}
	}
	for i, row := range rows {
		emit("MOVD %s, %s", r[row], at(i))
	}
	emit("MOVD %s, %s", r["full"], left)
	countDown(left, 16, func() {
		step(false)
		for i := range rows {
			emit("ADD $16, %s", at(i))
		}
	})
	step(true)
}

// softmax finds each exponential as 2^n·2^f, with n whole and |f| at most 1/2.
func softmax() {
	const value, top, sum, whole, power, step vector = 0, 1, 2, 3, 4, 5
	routine("softmaxNEON", "x *float32, stride int, rows int, full int, tail int", func() {
		r := arguments("x stride rows full tail")
		inTail, row := tailMask(r["tail"], 6), []string{"x"}
		log2e, floor := constant(math.Log2E, 7), constant(-40, 8)
		var terms []vector // of the Taylor series of 2^f
		for i, term := 0, 1.0; i <= 7; i, term = i+1, term*math.Ln2/float64(i+1) {
			terms = append(terms, constant(float32(term), 16+vector(i)))
		}
		one := terms[0]
		countDown(r["rows"], 1, func() {
			emit("VLD1R (%s), [%v]", r["x"], top)
			pass(r, row, readOnly, func(last bool) {
				if last {
					emit("VBIF %s, %s, %s", inTail.bytes(), top.bytes(), value.bytes())
				}
				maximum(top, value, top)
			})
			reduce(maximumOfPairs, top)
			zero(sum)
			pass(r, row, writeBack, func(last bool) {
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
			pass(r, row, writeBack, func(bool) { multiply(value, sum, value) })
			emit("ADD %s, %s", r["stride"], r["x"])
		})
	})
}

func agree() {
	const p, belief, t, total, pp, pt, tt, along, distance vector = 0, 1, 2, 3, 4, 5, 6, 7, 8
	floatRoutine("agreeNEON", "p *float32, belief *float32, full int, tail int, own float32, pull float32", distance, func() {
		r, rows := arguments("p belief full tail"), []string{"p", "belief"}
		inTail, own, pull := tailMask(r["tail"], 16), spread("own", 17), spread("pull", 18)
		least, fifth, scale := constant(1e-12, 19), constant(0.2, 20), constant(1, 21)
		sums := []vector{total, pp, pt, tt}
		target := func() {
			move(least, t)
			addProduct(belief, belief, t)
		}
		for _, sum := range sums {
			zero(sum)
		}
		pass(r, rows, readOnly, func(last bool) {
			if target(); last {
				and(t, inTail, t)
			}
			add(total, t, total)
			addProduct(p, p, pp)
			addProduct(p, t, pt)
			addProduct(t, t, tt)
		})
		for _, sum := range sums {
			reduce(addPairs, sum)
		}
		divide(scale, total, scale)
		move(pp, along)
		subtractProduct(pt, scale, along)
		move(along, distance)
		subtractProduct(pt, scale, distance)
		multiply(tt, scale, tt)
		addProduct(tt, scale, distance)
		pass(r, rows, writeBack, func(bool) {
			const apart = total
			target()
			subtract(p, along, apart)
			subtractProduct(t, scale, apart)
			subtract(p, belief, t)
			addProduct(fifth, t, belief)
			move(own, t)
			addProduct(pull, apart, t)
			multiply(p, t, p)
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
			subtractProduct(rate, t, weights)
			flush(weights)
			store.next(r["weights"], weights)
			store.next(r["mean"], mean)
			store.next(r["square"], square)
		})
	})
}
