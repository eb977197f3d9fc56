package list

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Large makes a slice that is to be read at random. Like NumPy, it asks for huge
// pages, which some systems give only on request. They make Leiden 12% quicker.
func Large[T any](n int) []T {
	const hugePage = 2 << 20
	s := make([]T, n)
	if size := n * int(unsafe.Sizeof(s[0])); size >= hugePage {
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size), unix.MADV_HUGEPAGE) // only advice
	}
	return s
}
