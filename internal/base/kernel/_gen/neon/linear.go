package main

import "fmt"

var (
	addDots  = opcode{"sdot", 0x4e809400}.binary // of four signed bytes each
	minimum  = opcode{"fmin", 0x4ea0f400}.binary
	absolute = opcode{"fabs", 0x4ea0f800}.unary
)

// linear takes a panel of kernel's Linear, in tiles of 6 rows. It needs the
// dot-product extension.
func linear() {
	const height, count, lines = 6, 4, 16
	const weights vector = 24
	const panel, left, line = "R12", "R13", "R14"
	xRow := func(i int) string { return fmt.Sprint("R", 19+i) }
	routine("linearNEON", "dst *float32, dstStride int, rows int, x *int8, inputs int, rowScale *float32, "+
		"weights *int8, panelBytes int, offset *int32, scale *float32, bias *float32", func() {
		r := arguments("dst dstStride rows x inputs rowScale weights scale bias")
		tile, end := newLabel(), newLabel()
		place(tile)
		for v := range vector(height * count) {
			zero(v)
		}
		for i := range height {
			emit("MOVD %s, %s", r["x"], xRow(i))
			emit("ADD %s, %s", r["inputs"], r["x"])
		}
		emit("MOVD %s, %s", r["weights"], panel)
		emit("MOVD %s, %s", r["inputs"], left)
		countDown(left, 4*lines, func() {
			emit("ADD $%d, %s", 16*count, panel) // the starting sums are for AVX2
			emit("MOVD $%d, %s", lines, line)
			countDown(line, 1, func() {
				for j := range vector(count) {
					load.next(panel, weights+j)
				}
				for i := range height {
					level := factor - vector(i%4)
					emit("VLD1R.P 4(%s), [%v]", xRow(i), level)
					for j := range vector(count) {
						addDots(level, weights+j, vector(i*count)+j)
					}
				}
			})
		})
		for i := range height {
			emit("VLD1R.P 4(%s), [%v]", r["rowScale"], factor)
			for j := range count {
				sum, scale, value := vector(i*count+j), weights, weights+1
				toFloat(sum, sum)
				multiply(sum, factor, sum)
				load.whole(r["scale"], j, scale)
				load.whole(r["bias"], j, value)
				addProduct(sum, scale, value)
				store.whole(r["dst"], j, value)
			}
			emit("ADD %s, %s", r["dstStride"], r["dst"])
			emit("SUBS $1, %s", r["rows"])
			emit("BEQ %s", end)
		}
		emit("B %s", tile)
		place(end)
	})
}

func gelu() {
	const value, size, dip, next, reach, none, firstTerm, terms vector = 0, 1, 2, 3, 4, 5, 6, 7
	routine("geluNEON", "x *float32, n int, terms *[7]float32, reach float32", func() {
		r := arguments("x n terms")
		for i := range terms {
			emit("VLD1R.P 4(%s), [%v]", r["terms"], firstTerm+i)
		}
		spread("reach", reach)
		zero(none)
		countDown(r["n"], lanes, func() {
			load.whole(r["x"], 0, value)
			absolute(value, size)
			minimum(size, reach, size)
			sum, other := dip, next
			move(firstTerm, sum)
			for i := vector(1); i < terms; i++ {
				move(firstTerm+i, other)
				addProduct(sum, size, other)
				sum, other = other, sum
			}
			maximum(value, none, value)
			addProduct(sum, size, value)
			store.next(r["x"], value)
		})
	})
}
