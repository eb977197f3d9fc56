package linegraph

import "math"

// lanes is the kernels' vector length. The rows they write are a multiple of it.
const lanes = 8

// term adds scale times the row that starts at src[from] to the one at dst[to].
type term struct {
	from, to int32
	scale    float32
}

// addRowsPortable applies terms to rows of the given length.
func addRowsPortable(dst, src []float32, terms []term, length int) {
	for _, t := range terms {
		out := dst[t.to:][:length]
		for i, x := range src[t.from:][:length] {
			out[i] += t.scale * x
		}
	}
}

// rankRowsPortable finds the largest values in each column of rows, which are
// not negative and lie stride apart. Row r of top gets the keys of the r-th
// largest: the value's bits, with those of mask replaced by its row's number.
func rankRowsPortable(top []uint32, rows []float32, stride int, mask uint32) {
	clear(top)
	last := top[len(top)-stride:]
	for r := range len(rows) / stride {
		for i, x := range rows[r*stride:][:len(last)] {
			key := math.Float32bits(x)&^mask | uint32(r)
			if key <= last[i] {
				continue
			}
			for at := i; at < len(top); at += stride {
				top[at], key = max(top[at], key), min(top[at], key)
			}
		}
	}
}
