// Package mapped keeps files that are mapped into memory from becoming
// resident. A loop that has read part of one says so, and once enough has been
// read the pages are given back. They return on the next read, so no result
// depends on it, and for a slice in the heap every call here does nothing.
//
// Its state is the process's, as resident memory is.
package mapped

import (
	"cmp"
	"io"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

// Page is how much one read may bring in: Linux maps the neighbours too.
const Page = 64 << 10

type region struct {
	data   []byte
	source io.ReaderAt
	window int64 // in pages

	lastPage atomic.Int64 // 1 + the page on which the last read ended; 0 if none is resident
}

var (
	regions  atomic.Pointer[[]*region] // by address; replaced whole, so that finding one takes no lock
	changing sync.Mutex
	resident atomic.Int64 // pages read since the last release
)

// Register names data as a shared, read-only mapping of source. A read of it
// releases pages when window bytes have piled up. Call forget before unmapping.
func Register(data []byte, source io.ReaderAt, window int64) (forget func()) {
	r := &region{data: data, source: source, window: window / Page}
	avoidHugePages(data)
	change(func(all []*region) []*region { return slices.Insert(all, after(all, address(data)), r) })
	return func() {
		change(func(all []*region) []*region { return slices.DeleteFunc(all, func(x *region) bool { return x == r }) })
	}
}

func change(edit func([]*region) []*region) {
	changing.Lock()
	defer changing.Unlock()
	regions.Store(new(edit(slices.Clone(registered()))))
}

func registered() []*region {
	if all := regions.Load(); all != nil {
		return *all
	}
	return nil
}

func address[T any](s []T) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(s))) }

// after is the position of the first region that starts past an address.
func after(all []*region, at uintptr) int {
	i, _ := slices.BinarySearchFunc(all, at+1, func(r *region, at uintptr) int { return cmp.Compare(address(r.data), at) })
	return i
}

// find gives the region that part lies in, if any, and where.
func find[T any](part []T) (r *region, offset int64) {
	all := registered()
	if len(all) == 0 || len(part) == 0 {
		return nil, 0
	}
	if i := after(all, address(part)) - 1; i >= 0 {
		if offset := address(part) - address(all[i].data); offset < uintptr(len(all[i].data)) {
			return all[i], int64(offset)
		}
	}
	return nil, 0
}

// Source is what values are mapped from, or nil.
func Source[T any](values []T) io.ReaderAt {
	if r, _ := find(values); r != nil {
		return r.source
	}
	return nil
}

// Done says that part has been read. Threads that share a slice should report
// runs, not single rows, each of which would count as a page.
func Done[T any](part []T) {
	r, offset := find(part)
	if r == nil {
		return
	}
	first, last := offset/Page, (offset+int64(len(part))*int64(unsafe.Sizeof(part[0]))-1)/Page
	pages := last - first + 1
	if r.lastPage.Swap(last+1) == first+1 {
		pages--
	}
	if pages > 0 && resident.Add(pages) >= r.window {
		release(false)
	}
}

// Release gives back every page, even those that no Done has reported.
func Release() { release(true) }

func release(unreported bool) {
	changing.Lock()
	defer changing.Unlock()
	resident.Store(0)
	for _, r := range registered() {
		if r.lastPage.Swap(0) != 0 || unreported {
			dropPages(r.data)
		}
	}
}

// Chunks yields values in pieces that fit the cache, and is Done with each.
func Chunks[T any](values []T) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for chunk := range slices.Chunk(values, 4*Page/int(unsafe.Sizeof(values[0]))) {
			more := yield(chunk)
			if Done(chunk); !more {
				return
			}
		}
	}
}

// Copy is the built-in copy into a dst that is long enough, but reads a mapped
// src from its file. For scattered rows that is several times as fast as
// bringing pages in and giving them back.
func Copy[T Number](dst, src []T) error {
	if r, offset := find(src); r != nil {
		_, err := r.source.ReadAt(As[byte](dst[:len(src)]), offset)
		return err
	}
	copy(dst, src)
	return nil
}
