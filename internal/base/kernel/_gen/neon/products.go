package main

import "fmt"

const (
	blendParameters = "dst *float32, dstStride int, base *float32, baseStride int, alpha float32, beta float32, rows int, tail int"
	blendArguments  = "dst dstStride base baseStride rows tail"
	entryParameters = "start *int64, end *int64, index *int32, x *float32, xStride int"
	entryArguments  = "start end index x xStride"
)

// factor holds a value of the left operand, or alpha or beta.
const factor vector = 31

// startSums sets rows of count sums each, from V0 on, to beta times base.
func startSums(r map[string]string, rows, count int) {
	for v := range vector(rows * count) {
		zero(v)
	}
	unlessZero(r["base"], func() {
		spread("beta", factor)
		for v := range vector(rows * count) {
			load.ofRow(r["base"], int(v)%count, count, r["tail"], v)
			multiply(v, factor, v)
			if int(v+1)%count == 0 {
				emit("ADD %s, %s", r["baseStride"], r["base"])
			}
		}
	})
}

// storeSums stores alpha times the sums.
func storeSums(r map[string]string, rows, count int) {
	spread("alpha", factor)
	for v := range vector(rows * count) {
		multiply(v, factor, v)
		store.ofRow(r["dst"], int(v)%count, count, r["tail"], v)
		if int(v+1)%count == 0 {
			emit("ADD %s, %s", r["dstStride"], r["dst"])
		}
	}
}

// gemm works in tiles of 6 rows, which fill 24 registers, and then lower ones.
func gemm(name string, count int) {
	const right vector = 24
	const b, depth = "R12", "R13"
	aRow := func(i int) string { return fmt.Sprint("R", 19+i) }
	routine(name, blendParameters+", a *float32, aRowStride int, aStep int, b *float32, bStride int, depth int", func() {
		r := arguments(blendArguments + " a aRowStride aStep b bStride depth")
		for _, height := range []int{6, 2, 1} {
			countDown(r["rows"], height, func() {
				startSums(r, height, count)
				for i := range height {
					emit("MOVD %s, %s", r["a"], aRow(i))
					emit("ADD %s, %s", r["aRowStride"], r["a"])
				}
				emit("MOVD %s, %s", r["b"], b)
				emit("MOVD %s, %s", r["depth"], depth)
				countDown(depth, 1, func() {
					for j := range count {
						load.ofRow(b, j, count, r["tail"], right+vector(j))
					}
					emit("ADD %s, %s", r["bStride"], b)
					for i := range height {
						left := factor - vector(i%4)
						emit("VLD1R.P (%s)(%s), [%v]", aRow(i), r["aStep"], left)
						for j := range count {
							addProduct(left, right+vector(j), vector(i*count+j))
						}
					}
				})
				storeSums(r, height, count)
			})
		}
	})
}

// eachEntry runs body for the entries of the next sparse row, given registers
// with the entry's number and the address of its row of x.
func eachEntry(r map[string]string, body func(entry, row string)) {
	const entry, left, row = "R19", "R20", "R21"
	emit("MOVD.P 8(%s), %s", r["start"], entry)
	emit("MOVD.P 8(%s), %s", r["end"], left)
	emit("SUB %s, %s", entry, left)
	countDown(left, 1, func() {
		rowAddress(r, r["index"], entry, row)
		body(entry, row)
		emit("ADD $1, %s", entry)
	})
}

func rowAddress(r map[string]string, index, entry, dst string) {
	emit("MOVW (%s)(%s<<2), %s", index, entry, dst)
	emit("MADD %s, %s, %s, %s", r["xStride"], r["x"], dst, dst)
}

// spreadValue fills factor with an entry's value.
func spreadValue(r map[string]string, entry string) {
	emit("ADD %s<<2, %s, %s", entry, r["value"], scratch)
	emit("VLD1R (%s), [%v]", scratch, factor)
}

func spmm(name string, count int) {
	routine(name, blendParameters+", "+entryParameters+", value *float32, ahead *int32", func() {
		r := arguments(blendArguments + " " + entryArguments + " value ahead")
		countDown(r["rows"], 1, func() {
			startSums(r, 1, count)
			eachEntry(r, func(entry, row string) {
				unlessZero(r["ahead"], func() {
					rowAddress(r, r["ahead"], entry, scratch)
					for line := 0; line < 16*count; line += 64 {
						emit("PRFM %d(%s), PLDL1KEEP", line, scratch)
					}
				})
				spreadValue(r, entry)
				for j := range count {
					x := spmmVectors + vector(j%8)
					load.ofRow(row, j, count, r["tail"], x)
					addProduct(factor, x, vector(j))
				}
			})
			storeSums(r, 1, count)
		})
	})
}

// scatter holds a row of a in registers and adds it to the rows of x.
func scatter(name string, count int) {
	routine(name, "a *float32, aStride int, rows int, tail int, "+entryParameters+", value *float32", func() {
		r := arguments("a aStride rows tail " + entryArguments + " value")
		countDown(r["rows"], 1, func() {
			for j := range count {
				load.ofRow(r["a"], j, count, r["tail"], vector(j))
			}
			eachEntry(r, func(entry, row string) {
				spreadValue(r, entry)
				for j := range count {
					sum := scatterVectors + vector(j)
					load.ofRow(row, j, count, r["tail"], sum)
					addProduct(factor, vector(j), sum)
					store.ofRow(row, j, count, r["tail"], sum)
				}
			})
			emit("ADD %s, %s", r["aStride"], r["a"])
		})
	})
}

// dots keeps four sums, so that no addition waits for the one before.
func dots() {
	const a, left = "R22", "R23"
	const ours, theirs vector = 4, 5
	routine("dotsNEON", "dst *float32, a *float32, aStride int, rows int, full int, tail int, "+entryParameters, func() {
		r := arguments("dst a aStride rows full tail " + entryArguments)
		countDown(r["rows"], 1, func() {
			eachEntry(r, func(entry, row string) {
				emit("MOVD %s, %s", r["a"], a)
				emit("MOVD %s, %s", r["full"], left)
				for sum := range vector(4) {
					zero(sum)
				}
				for _, count := range []vector{4, 1} {
					countDown(left, 16*int(count), func() {
						for sum := range count {
							load.next(a, ours)
							load.next(row, theirs)
							addProduct(ours, theirs, sum)
						}
					})
				}
				load.partial(a, 0, r["tail"], ours)
				load.partial(row, 0, r["tail"], theirs)
				addProduct(ours, theirs, 1)
				add(0, 1, 0)
				add(2, 3, 2)
				add(0, 2, 0)
				reduce(addPairs, 0)
				emit("FMOVS F0, (%s)(%s<<2)", r["dst"], entry)
			})
			emit("ADD %s, %s", r["aStride"], r["a"])
		})
	})
}
