// Package npy reads and writes NumPy arrays. It never unpickles.
//
// Rows are read where they lie, so an array may be larger than memory. npyio
// loads it whole: for 100 MB, that alone takes 1.7 times as long as all of `kith info`.
package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/kith/kith/internal/base/mapped"
)

// Magic starts every npy file.
const Magic = "\x93NUMPY"

// ErrPickled reports an array of Python objects.
var ErrPickled = errors.New("it holds pickled Python objects, which kith never loads; save it as numbers or strings")

// Header describes an array.
type Header struct {
	Kind    byte // NumPy's letter: f, i, u, b, U or S
	Size    int  // of an element, in bytes
	Shape   []int
	Fortran bool  // whether columns, not rows, are contiguous
	Start   int64 // where the elements begin
	order   binary.ByteOrder
}

var headerFields = sync.OnceValue(func() [3]*regexp.Regexp {
	return [3]*regexp.Regexp{
		regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([<>|=]?)([a-zA-Z?])(\d{0,7})['"]`),
		regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\s,L]*)\)`),
		regexp.MustCompile(`['"]fortran_order['"]\s*:\s*True`),
	}
})

// readHeader reads the header of an array that takes size bytes in all, and
// checks that the shape it claims fits in them.
func readHeader(r io.Reader, size int64) (*Header, error) {
	start := make([]byte, 12)
	if _, err := io.ReadFull(r, start[:10]); err != nil || string(start[:6]) != Magic {
		return nil, errors.New("it is not a NumPy array")
	}
	h := &Header{Start: 10, order: binary.LittleEndian}
	if start[6] > 1 {
		if _, err := io.ReadFull(r, start[10:]); err != nil {
			return nil, io.ErrUnexpectedEOF
		}
		h.Start = 12
	}
	length := int64(binary.LittleEndian.Uint32(start[8:]))
	if h.Start += length; h.Start > min(size, 1<<20) {
		return nil, io.ErrUnexpectedEOF
	}
	dict := make([]byte, length)
	if _, err := io.ReadFull(r, dict); err != nil {
		return nil, io.ErrUnexpectedEOF
	}
	fields := headerFields()
	descr, shape := fields[0].FindSubmatch(dict), fields[1].FindSubmatch(dict)
	if descr == nil || shape == nil {
		return nil, errors.New("it is not a plain array of numbers or strings")
	}
	if string(descr[1]) == ">" {
		h.order = binary.BigEndian
	}
	h.Kind, h.Fortran = descr[2][0], fields[2].Match(dict)
	h.Size, _ = strconv.Atoi(string(descr[3]))
	switch string(descr[2]) + string(descr[3]) {
	case "f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1":
	case "O", "O4", "O8":
		return nil, ErrPickled
	default:
		if !h.IsText() || h.Size == 0 {
			return nil, fmt.Errorf("its type, %s%s, is not one that kith reads; save it as float32", descr[2], descr[3])
		}
		if h.Kind == 'U' {
			h.Size *= 4
		}
	}
	claimed := float64(h.Size)
	for _, field := range strings.FieldsFunc(string(shape[1]), func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(field) // an overflow gives the largest int
		h.Shape, claimed = append(h.Shape, n), claimed*float64(n)
		if n > math.MaxInt32 {
			return nil, fmt.Errorf("its header claims a dimension of %s, past the limit of %d", field, math.MaxInt32)
		}
	}
	if !(claimed <= float64(size-h.Start)) {
		return nil, fmt.Errorf("its header claims the shape %v, which %d bytes cannot hold; it may have been cut short", h.Shape, size)
	}
	return h, nil
}

// IsText reports whether the elements are strings.
func (h *Header) IsText() bool { return h.Kind == 'U' || h.Kind == 'S' }

// Len is the number of elements.
func (h *Header) Len() int {
	n := 1
	for _, size := range h.Shape {
		n *= size
	}
	return n
}

// Number decodes the element that b starts with.
func (h *Header) Number(b []byte) float64 {
	bits := h.bits(b)
	switch {
	case h.Kind == 'i':
		return float64(h.signed(bits))
	case h.Kind != 'f':
		return float64(bits)
	case h.Size == 8:
		return math.Float64frombits(bits)
	case h.Size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return Float16(uint16(bits))
}

// Float16 decodes a float of half precision; the infinities become NaN.
func Float16(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch exponent {
	case 0:
		return sign * fraction / (1 << 24)
	case 31:
		return math.NaN()
	}
	return sign * (1024 + fraction) * float64(int(1)<<exponent) / (1 << 25)
}

// Text decodes the element that b starts with as a string; whole numbers stay exact.
func (h *Header) Text(b []byte) string {
	switch h.Kind {
	case 'S':
		return strings.ToValidUTF8(strings.TrimRight(string(b[:h.Size]), "\x00"), "\ufffd")
	case 'U':
		var s strings.Builder
		for i := 0; i < h.Size && h.order.Uint32(b[i:]) != 0; i += 4 {
			s.WriteRune(rune(h.order.Uint32(b[i:])))
		}
		return s.String()
	case 'i':
		return strconv.FormatInt(h.signed(h.bits(b)), 10)
	case 'f':
		return strconv.FormatFloat(h.Number(b), 'f', -1, max(32, 8*h.Size))
	}
	return strconv.FormatUint(h.bits(b), 10)
}

func (h *Header) signed(bits uint64) int64 { return int64(bits<<(64-8*h.Size)) >> (64 - 8*h.Size) }

func (h *Header) bits(b []byte) uint64 {
	switch h.Size {
	case 8:
		return h.order.Uint64(b)
	case 4:
		return uint64(h.order.Uint32(b))
	case 2:
		return uint64(h.order.Uint16(b))
	}
	return uint64(b[0])
}

// isNative reports whether the elements are this machine's float32.
func (h *Header) isNative() bool {
	return h.Kind == 'f' && h.Size == 4 && h.order.Uint16([]byte{1, 0}) == binary.NativeEndian.Uint16([]byte{1, 0})
}

// WriteHeader starts a float32 matrix, whose rows WriteValues then adds.
func WriteHeader(w io.Writer, rows, cols int) error {
	order := '>'
	if binary.NativeEndian.Uint16([]byte{1, 0}) == 1 {
		order = '<'
	}
	dict := fmt.Sprintf("{'descr': '%cf4', 'fortran_order': False, 'shape': (%d, %d), }", order, rows, cols)
	_, err := fmt.Fprintf(w, "%s\x01\x00\x76\x00%-117s\n", Magic, dict) // 128 bytes, so the data is aligned
	return err
}

// WriteValues writes elements after WriteHeader.
func WriteValues(w io.Writer, values []float32) error {
	_, err := w.Write(mapped.As[byte](values))
	return err
}
