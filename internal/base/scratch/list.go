package scratch

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"unsafe"

	"github.com/kith/kith/internal/base/mapped"
)

// List is a slice that moves to a file if it grows large. The zero value never does.
type List[T mapped.Number] struct {
	space   *Space
	most    int // values to keep in the heap
	values  []T // those that are not yet in the file
	file    *spill
	written int
	err     error
}

// NewList makes one of so many lists that grow together, and share the room of one.
func NewList[T mapped.Number](s *Space, lists int) List[T] {
	bytes := max(ListBytes(s.Limit())/int64(max(lists, 1)), 4<<10)
	return List[T]{space: s, most: int(bytes) / int(unsafe.Sizeof(*new(T)))}
}

// Len is the number of values appended.
func (l *List[T]) Len() int { return l.written + len(l.values) }

// Grow says that about n more values will come.
func (l *List[T]) Grow(n int) {
	if l.space != nil && l.Len()+n > l.most {
		l.most = min(l.most, l.pageful())
	} else {
		l.values = slices.Grow(l.values, n)
	}
}

func (l *List[T]) pageful() int { return mapped.Page / int(unsafe.Sizeof(*new(T))) }

// Append adds values at the end. Slice reports a failure to store them.
func (l *List[T]) Append(values ...T) {
	if len(l.values)+len(values) > cap(l.values) {
		// Doubling leaves less than half the garbage that append would.
		more := len(l.values)
		if l.space != nil {
			more = min(more, l.most-len(l.values))
		}
		l.values = slices.Grow(l.values, len(values)+max(more, 0))
	}
	if l.values = append(l.values, values...); len(l.values) > l.most && l.space != nil {
		l.flush()
	}
}

func (l *List[T]) flush() {
	if l.file == nil && l.space.isCrowded() {
		l.space = nil
		return
	}
	if l.file == nil {
		l.file, l.most = l.space.newSpill(), min(l.most, l.pageful())
	}
	// The system caches a file in pieces as large as its writes, and maps each whole.
	for page := range slices.Chunk(l.values, l.pageful()) {
		if l.err == nil {
			_, l.err = l.file.WriteAt(mapped.As[byte](page), int64(l.written)*int64(unsafe.Sizeof(page[0])))
		}
		l.written += len(page)
	}
	if l.values = l.values[:0]; cap(l.values) > 4*l.most {
		l.values = nil
	}
}

// Slice gives all the values, which must not be changed. It ends the appending.
func (l *List[T]) Slice() ([]T, error) {
	if l.file == nil {
		return l.values, nil
	}
	l.flush()
	if l.values = nil; l.err != nil {
		return nil, l.err
	}
	bytes, err := l.file.bytes()
	return mapped.As[T](bytes), err
}

// Free empties the list, and removes its file.
func (l *List[T]) Free() {
	if l.file != nil {
		l.file.free()
	}
	*l = NewList[T](l.space, 1)
}

// Strings is a List of strings, packed as a dataset's are.
type Strings struct {
	ends  List[int64]
	bytes List[byte]
}

// NewStrings is as [NewList].
func NewStrings(s *Space, lists int) Strings {
	return Strings{NewList[int64](s, lists), NewList[byte](s, lists)}
}

// Len is the number of strings appended.
func (s *Strings) Len() int { return s.ends.Len() }

// Bytes is their total length.
func (s *Strings) Bytes() int { return s.bytes.Len() }

// Grow says that about so many more strings and bytes will come.
func (s *Strings) Grow(strings, bytes int) {
	s.ends.Grow(strings)
	s.bytes.Grow(bytes)
}

// Append adds a copy of value at the end.
func (s *Strings) Append(value string) {
	s.bytes.Append(unsafe.Slice(unsafe.StringData(value), len(value))...)
	s.ends.Append(int64(s.bytes.Len()))
}

// Slices is as [List.Slice].
func (s *Strings) Slices() (ends []int64, bytes []byte, err error) {
	ends, endsErr := s.ends.Slice()
	bytes, err = s.bytes.Slice()
	return ends, bytes, cmp.Or(endsErr, err)
}

// Free is as [List.Free].
func (s *Strings) Free() {
	s.ends.Free()
	s.bytes.Free()
}

// ReadAll is io.ReadAll into a List.
func ReadAll(s *Space, r io.Reader) ([]byte, error) {
	all := NewList[byte](s, 1)
	if _, err := io.Copy(appender{&all}, r); err != nil {
		return nil, err
	}
	return all.Slice()
}

type appender struct{ *List[byte] }

func (a appender) Write(p []byte) (int, error) {
	a.Append(p...)
	return len(p), a.err
}

// Reader reads the result of ReadAll without bringing it into memory.
func Reader(all []byte) io.ReaderAt {
	if file, ok := mapped.Source(all).(*spill); ok {
		return io.NewSectionReader(file, 0, int64(len(all)))
	}
	return bytes.NewReader(all)
}
