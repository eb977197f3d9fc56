package scratch

import (
	"iter"
	"math"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/matrix"
)

// Entry is a cell of a sparse matrix.
type Entry struct {
	Row, Col int32
	Value    float32
}

// Entries is a List of entries.
type Entries struct{ triples List[int32] }

// NewEntries is as [NewList].
func NewEntries(s *Space, lists int) Entries { return Entries{NewList[int32](s, lists)} }

// Len is the number of entries added.
func (e *Entries) Len() int { return e.triples.Len() / 3 }

// Add adds an entry at the end.
func (e *Entries) Add(row, col int32, value float32) {
	e.triples.Append(row, col, int32(math.Float32bits(value)))
}

// All ends the adding. Its result can be run any number of times.
func (e *Entries) All() (iter.Seq[Entry], error) {
	triples, err := e.triples.Slice()
	return func(yield func(Entry) bool) {
		for rest := triples; len(rest) > 0; {
			run := list.First(rest, 3*mapped.Page/4)
			for t := run; len(t) >= 3; t = t[3:] {
				if !yield(Entry{t[0], t[1], math.Float32frombits(uint32(t[2]))}) {
					return
				}
			}
			mapped.Done(run)
			rest = rest[len(run):]
		}
	}, err
}

// Free is as [List.Free].
func (e *Entries) Free() { e.triples.Free() }

// BandBytes is how much ByRow holds at a time under a limit, unless that would
// take more than mostBands files.
func BandBytes(limit int64) int64 { return 4 * ListBytes(limit) }

const mostBands = 250

// ByRow groups entries by row, each row's in the order in which they come. It
// visits the rows from top to bottom in bands, which visit may change but not keep.
func ByRow(s *Space, rows int, entries iter.Seq[Entry], visit func(band *matrix.Sparse)) error {
	offsets := make([]int64, rows+1)
	for e := range entries {
		offsets[e.Row+1]++
	}
	for row := range rows {
		offsets[row+1] += offsets[row]
	}
	var band matrix.Sparse
	most := max(BandBytes(s.Limit())/8, offsets[rows]/mostBands+1)
	if s == nil || offsets[rows] <= most {
		visit(fill(&band, offsets, 0, entries))
		return nil
	}

	// A band has the rows that start within one stretch of entries.
	bandOf := make([]uint8, rows)
	for row := range bandOf {
		bandOf[row] = uint8(offsets[row] / most)
	}
	piles := make([]Entries, int(bandOf[rows-1])+1)
	for i := range piles {
		piles[i] = NewEntries(s, len(piles))
		defer piles[i].Free()
	}
	for e := range entries {
		piles[bandOf[e.Row]].Add(e.Row, e.Col, e.Value)
	}
	for lo, hi := 0, 0; lo < rows; lo = hi {
		for hi < rows && bandOf[hi] == bandOf[lo] {
			hi++
		}
		pile, err := piles[bandOf[lo]].All()
		if err != nil {
			return err
		}
		visit(fill(&band, offsets[lo:hi+1], int32(lo), pile))
		piles[bandOf[lo]].Free()
	}
	return nil
}

// fill makes band the rows from first on, which have the given offsets and entries.
func fill(band *matrix.Sparse, offsets []int64, first int32, entries iter.Seq[Entry]) *matrix.Sparse {
	rows, count := len(offsets)-1, int(offsets[len(offsets)-1]-offsets[0])
	band.Offsets, band.Indices, band.Values = list.Resize(band.Offsets, rows+1), list.Resize(band.Indices, count), list.Resize(band.Values, count)
	// Each row's next place ends up as the start of the row below.
	next := band.Offsets[1:]
	band.Offsets[0] = 0
	for row := range next {
		next[row] = offsets[row] - offsets[0]
	}
	for e := range entries {
		at := &next[e.Row-first]
		band.Indices[*at], band.Values[*at] = e.Col, e.Value
		*at++
	}
	return band
}
