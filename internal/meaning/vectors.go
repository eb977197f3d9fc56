package meaning

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/i8"

	"github.com/kith/kith/internal/base/mapped"
)

// Vectors are rows of length 1, or of zeros where there was no text. A row is
// stored as a signed byte for each dimension, and then a float32 to multiply
// them by. That is a quarter of the size, at a cosine of 0.9999.
type Vectors struct {
	Dimensions int
	Bytes      []byte // may be mapped
}

const scaleBytes = 4

func (v *Vectors) stride() int { return v.Dimensions + scaleBytes }

// Shape implements matrix.Rows.
func (v *Vectors) Shape() (rows, cols int) { return len(v.Bytes) / v.stride(), v.Dimensions }

func (v *Vectors) rows(lo, hi int) []byte { return v.Bytes[lo*v.stride() : hi*v.stride()] }

func (v *Vectors) levels(i int) []int8 {
	return unsafe.Slice((*int8)(unsafe.Pointer(&v.rows(i, i+1)[0])), v.Dimensions)
}

func (v *Vectors) scale(i int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(v.rows(i, i+1)[v.Dimensions:]))
}

// set stores the direction of x as row i.
func (v *Vectors) set(i int, x []float32) {
	clear(v.rows(i, i+1))
	if largest := f32.MaxAbs(x); largest > 1e-30 && largest <= math.MaxFloat32 {
		levels := v.levels(i)
		i8.Quantize(levels, x, largest/127, 0)
		scale := float32(1 / math.Sqrt(float64(i8.DotProduct(levels, levels))))
		binary.LittleEndian.PutUint32(v.rows(i, i+1)[v.Dimensions:], math.Float32bits(scale))
	}
}

// ReadRows implements matrix.Rows.
func (v *Vectors) ReadRows(dst []float32, lo, hi int) error {
	for i := lo; i < hi; i++ {
		i8.Dequantize(dst[(i-lo)*v.Dimensions:], v.levels(i), v.scale(i), 0)
	}
	mapped.Done(v.rows(lo, hi))
	return nil
}

// Cosines sets dst to the cosine of x with each row from the first on.
func (v *Vectors) Cosines(dst, x []float32, first int) {
	query := Vectors{v.Dimensions, make([]byte, v.stride())}
	query.set(0, x)
	wanted, unit := query.levels(0), query.scale(0)
	for i := range dst {
		product := i8.DotProduct(v.levels(first+i), wanted) // before the scale, so that memory is read in order
		dst[i] = float32(product) * v.scale(first+i) * unit
	}
	mapped.Done(v.rows(first, first+len(dst)))
}

// valid reports whether v, perhaps read from a file, has so many whole rows.
func (v *Vectors) valid(rows int) bool {
	const mostDimensions = 1 << 16
	if v.Dimensions < 1 || v.Dimensions > mostDimensions || len(v.Bytes) != rows*v.stride() {
		return false
	}
	for i := range rows {
		if scale := v.scale(i); !(scale >= 0 && scale <= 1) {
			return false
		}
		mapped.Done(v.rows(i, i+1))
	}
	return true
}
