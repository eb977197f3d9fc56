package dbscan

import "math"

// box is the region between two corners.
type box struct{ min, max []float32 }

// gap is the squared distance between two boxes, apart from rounding.
func (b box) gap(other box) (sum float32) {
	highs, otherLows, otherHighs := b.max[:len(b.min)], other.min[:len(b.min)], other.max[:len(b.min)]
	for d, low := range b.min {
		apart := positive(low-otherHighs[d]) + positive(otherLows[d]-highs[d])
		sum += apart * apart
	}
	return sum
}

// positive is max(x, 0), without a branch or the built-in's care for NaN.
func positive(x float32) float32 {
	bits := math.Float32bits(x)
	return math.Float32frombits(bits &^ uint32(int32(bits)>>31))
}

// ball is the region within a radius of a centre.
type ball struct {
	centre []float32
	radius float64
}

// squaredDistance is the measure that decides every close call.
func squaredDistance(a, b []float32) (sum float64) {
	b = b[:len(a)]
	for d, x := range a {
		apart := float64(x) - float64(b[d])
		sum += float64(apart * apart) // the conversion forbids fusing, so every CPU agrees
	}
	return sum
}

func dot(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
	}
	for d, x := range a {
		s0 += x * b[d]
	}
	return s0 + s1 + s2 + s3
}

// recentre stores point-centre in dst and returns its squared length.
func recentre(dst, point, centre []float32) float32 {
	var s0, s1 float32
	dst, centre = dst[:len(point)], centre[:len(point)]
	d := 1
	for ; d < len(point); d += 2 {
		x, y := point[d-1]-centre[d-1], point[d]-centre[d]
		dst[d-1], dst[d] = x, y
		s0, s1 = s0+x*x, s1+y*y
	}
	if d == len(point) {
		x := point[d-1] - centre[d-1]
		dst[d-1], s0 = x, s0+x*x
	}
	return s0 + s1
}
