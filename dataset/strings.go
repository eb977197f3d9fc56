package dataset

import "unsafe"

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

// Append adds a string at the end.
func (s *Strings) Append(value string) {
	s.Bytes = append(s.Bytes, value...)
	s.Ends = append(s.Ends, int64(len(s.Bytes)))
}

func (s *Strings) bytes(i int) []byte {
	var start int64
	if i > 0 {
		start = s.Ends[i-1]
	}
	return s.Bytes[start:s.Ends[i]]
}
