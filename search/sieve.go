package search

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
)

// sieve finds the strings of a list that have a part in them. Reading them all
// would take a tenth of a short search, so it rules out those that lack one of
// the part's pairs of bytes.
type sieve struct {
	list *dataset.Strings
	rows [1 << pairBits][]uint64 // by a pair's hash: a bit for each string that has such a pair
}

const pairBits = 6

func pairAt(s string, end int) uint32 {
	return (uint32(s[end-1])<<8 | uint32(s[end])) * 0x9e3779b1 >> (32 - pairBits)
}

func newSieve(list *dataset.Strings) *sieve {
	s := &sieve{list: list}
	for pair := range s.rows {
		s.rows[pair] = make([]uint64, (list.Len()+63)/64)
	}
	for i := range list.Len() {
		for text, end := list.View(i), 1; end < len(text); end++ {
			s.rows[pairAt(text, end)][i/64] |= 1 << (i % 64)
		}
	}
	return s
}

// containing needs a part of two bytes or more.
func (s *sieve) containing(part string) (found []int32) {
	possible := slices.Clone(s.rows[pairAt(part, 1)])
	for end := 2; end < len(part); end++ {
		for i, word := range s.rows[pairAt(part, end)] {
			possible[i] &= word
		}
	}
	for i, word := range possible {
		for ; word != 0; word &= word - 1 {
			if at := 64*i + bits.TrailingZeros64(word); strings.Contains(s.list.View(at), part) {
				found = append(found, int32(at))
			}
		}
	}
	return found
}
