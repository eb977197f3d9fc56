package kernel

import (
	"encoding/binary"
	"math"
	"slices"
)

var portable = path{
	name:    "portable",
	gemm:    gemmPortable,
	spmm:    spmmPortable,
	dots:    dotsPortable,
	scatter: scatterPortable,
	sift:    siftPortable,
	softmax: softmaxPortable,
	agree:   agreePortable,
	random:  randomPortable,
	drop:    dropPortable,
	gate:    gatePortable,
	adam:    adamPortable,

	linear:      linearPortable,
	longestHalf: longestHalfPortable,
	gelu:        geluPortable,
}

// start sets sums to row i of Beta·Base.
func (b *Blend) start(sums []float32, i int) {
	if b.Base.Data == nil {
		clear(sums)
		return
	}
	scalePortable(sums, b.Beta, b.Base.Row(i))
}

func scalePortable(dst []float32, a float32, x []float32) {
	for j, value := range x[:len(dst)] {
		dst[j] = a * value
	}
}

func addScaledPortable(dst []float32, a float32, x []float32) {
	for j, value := range x[:len(dst)] {
		dst[j] += a * value
	}
}

func gemmPortable(dst Mat, a []float32, aRowStride, aStep int, b Mat, blend Blend) {
	for i := range dst.Rows {
		sums := dst.Row(i)
		blend.start(sums, i)
		k, at := 0, i*aRowStride
		for ; k+4 <= b.Rows; k, at = k+4, at+4*aStep {
			a0, a1, a2, a3 := a[at], a[at+aStep], a[at+2*aStep], a[at+3*aStep]
			b0, b1, b2, b3 := b.Row(k)[:len(sums)], b.Row(k + 1)[:len(sums)], b.Row(k + 2)[:len(sums)], b.Row(k + 3)[:len(sums)]
			for j, sum := range sums {
				sums[j] = sum + a0*b0[j] + a1*b1[j] + a2*b2[j] + a3*b3[j]
			}
		}
		for ; k < b.Rows; k, at = k+1, at+aStep {
			addScaledPortable(sums, a[at], b.Row(k))
		}
		scalePortable(sums, blend.Alpha, sums)
	}
}

func spmmPortable(dst Mat, s Sparse, x Mat, blend Blend) {
	for i := range dst.Rows {
		sums := dst.Row(i)
		blend.start(sums, i)
		for at := s.Start[i]; at < s.End[i]; at++ {
			addScaledPortable(sums, s.Value[at], x.Row(int(s.Index[at])))
		}
		scalePortable(sums, blend.Alpha, sums)
	}
}

func scatterPortable(dst Mat, s Sparse, x Mat) {
	for i := range x.Rows {
		for at := s.Start[i]; at < s.End[i]; at++ {
			addScaledPortable(dst.Row(int(s.Index[at])), s.Value[at], x.Row(i))
		}
	}
}

func dotsPortable(s Sparse, a, x Mat) {
	for i := range a.Rows {
		row := a.Row(i)
		for at := s.Start[i]; at < s.End[i]; at++ {
			var sum float32
			for j, value := range x.Row(int(s.Index[at])) {
				sum += row[j] * value
			}
			s.Value[at] = sum
		}
	}
}

func softmaxPortable(x Mat) {
	for i := range x.Rows {
		row := x.Row(i)
		top := slices.Max(row)
		var sum float32
		for j, logit := range row {
			row[j] = float32(math.Exp(float64(max(logit-top, -40))))
			sum += row[j]
		}
		scalePortable(row, 1/sum, row)
	}
}

func agreePortable(p, belief []float32, own, pull float32) float32 {
	const least = 1e-12
	var total, pp, pt, tt float32 // t is the target, until it is divided by its total
	for c, x := range p {
		t := belief[c]*belief[c] + least
		total, pp, pt, tt = total+t, pp+x*x, pt+x*t, tt+t*t
	}
	scale := 1 / total
	along := pp - pt*scale
	for c, x := range p {
		b := belief[c]
		p[c] = x * (own + pull*(x-(b*b+least)*scale-along))
		belief[c] = b + 0.2*(x-b)
	}
	return along - pt*scale + tt*scale*scale
}

// randomPortable hashes a counter for each four bytes: two rounds of multiply
// and xor-shift (Wellons's lowbias32), with the key mixed in between them.
func randomPortable(dst []byte, counter, key uint32) {
	var word [4]byte
	for ; len(dst) > 0; counter++ {
		x := (counter^counter>>16)*0x7feb352d ^ key
		x = (x ^ x>>15) * 0x846ca68b
		binary.LittleEndian.PutUint32(word[:], x^x>>16)
		dst = dst[copy(dst, word[:]):]
	}
}

func dropPortable(x []float32, random []byte, threshold uint8, floor, scale float32) {
	for i, value := range x {
		kept := uint32((int32(threshold) - 1 - int32(random[i])) >> 31) // no branch to mispredict
		x[i] = math.Float32frombits(math.Float32bits(max(value, floor)*scale) & kept)
	}
}

func gatePortable(x, gradient []float32, scale float32) {
	for i, output := range x {
		x[i] = 0
		if output > 0 {
			x[i] = gradient[i] * scale
		}
	}
}

func adamPortable(weights, mean, square, gradient []float32, step AdamStep) {
	for i, w := range weights {
		g := gradient[i] + step.decay*w
		mean[i] = flush(mean[i] + (1-MeanDecay)*(g-mean[i]))
		square[i] = max(square[i]+(1-SquareDecay)*(g*g-square[i]), 1e-30)
		weights[i] = flush(w - step.rate*(mean[i]/(float32(math.Sqrt(float64(square[i])))+step.epsilon)))
	}
}

func flush(x float32) float32 {
	if -1e-15 < x && x < 1e-15 {
		return 0
	}
	return x
}

func siftPortable(dstIndex []int32, dstValue []float32, index []int32, value []float32, random []byte, threshold uint8, scale float32) int {
	kept := 0
	value, random = value[:len(index)], random[:len(index)]
	for i, col := range index {
		dstIndex[kept], dstValue[kept] = col, value[i]*scale
		kept += int((uint32(threshold) - 1 - uint32(random[i])) >> 31) // no branch to mispredict
	}
	return kept
}
