package mapped

import "unsafe"

// Number is a type without pointers.
type Number interface {
	uint8 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64
}

// As views s, which must be aligned for To, as elements of that type, for files
// in the machine's byte order. It is never nil.
func As[To, From Number](s []From) []To {
	size := len(s) * int(unsafe.Sizeof(*new(From))) / int(unsafe.Sizeof(*new(To)))
	if size == 0 {
		return []To{}
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), size)
}
