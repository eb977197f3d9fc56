package dataset

import (
	"iter"
	"unsafe"

	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/scratch"
)

// Strings is a list of strings packed into one block, so that millions of them
// cost the collector nothing and can be mapped from a file. The zero value is
// an empty list.
type Strings struct {
	Ends  []int64 // string i is Bytes[Ends[i-1]:Ends[i]]
	Bytes []byte
}

// NewStrings packs the given strings.
func NewStrings(values ...string) Strings {
	var s Strings
	for _, value := range values {
		s.Append(value)
	}
	return s
}

// Len is the number of strings.
func (s *Strings) Len() int { return len(s.Ends) }

// At is a copy of string i.
func (s *Strings) At(i int) string { return string(s.bytes(i)) }

// View is string i without a copy. If the list is mapped from a file, the
// string is valid only until that file is closed.
func (s *Strings) View(i int) string {
	b := s.bytes(i)
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// All yields each string's number and View.
func (s *Strings) All() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		const run = 256
		for lo := 0; lo < s.Len(); lo += run {
			hi, more := min(lo+run, s.Len()), true
			for i := lo; i < hi && more; i++ {
				more = yield(i, s.View(i))
			}
			if s.done(lo, hi); !more {
				return
			}
		}
	}
}

// done is mapped.Done for strings lo to hi-1.
func (s *Strings) done(lo, hi int) {
	mapped.Done(s.Bytes[s.start(lo):s.start(hi)])
	mapped.Done(s.Ends[lo:hi])
}

// Append adds a string at the end.
func (s *Strings) Append(value string) {
	s.Bytes = append(s.Bytes, value...)
	s.Ends = append(s.Ends, int64(len(s.Bytes)))
}

// Valid reports whether s, perhaps read from a file, has its strings within its bytes.
func (s *Strings) Valid() bool { return mapped.AscendsTo(s.Ends, len(s.Bytes)) }

func (s *Strings) bytes(i int) []byte { return s.Bytes[s.start(i):s.Ends[i]] }

func (s *Strings) start(i int) int64 {
	if i == 0 {
		return 0
	}
	return s.Ends[i-1]
}

// pick lists the strings at the given positions; -1 gives an empty one.
func (s *Strings) pick(positions []int32, into scratch.Strings) (Strings, error) {
	// Short strings may all come into memory for a while: that costs less than
	// giving pages back between scattered reads.
	long := len(s.Bytes) > 32*len(positions)
	into.Grow(len(positions), len(s.Bytes))
	for _, i := range positions {
		if i < 0 {
			into.Append("")
		} else if into.Append(s.View(int(i))); long {
			mapped.Done(s.bytes(int(i)))
		}
	}
	s.done(0, s.Len())
	return collected(&into)
}

func (s *Strings) free() {
	scratch.Free(s.Ends)
	scratch.Free(s.Bytes)
	*s = Strings{}
}

func collected(list *scratch.Strings) (s Strings, err error) {
	s.Ends, s.Bytes, err = list.Slices()
	return s, err
}
