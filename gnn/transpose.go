package gnn

import (
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
)

// A transpose is a sparse matrix turned over, for gradients to flow back
// through. Its rows are in ascending order, so that the transpose of the
// original's first rows is the start of each of its own.
type transpose struct {
	kernel.Sparse
	of kernel.Sparse
	// origin is the place of each entry in the original. It is kept instead of
	// the values if traced is set.
	origin []int64
	traced bool

	offsets             []int64
	next                []int64 // for each piece of the original, where its next entry of each column goes
	cols, pieces        int
	countBody, fillBody func(worker, piece int)
}

func newTranspose(traced bool) *transpose {
	t := &transpose{traced: traced}
	t.countBody, t.fillBody = t.count, t.fill
	return t
}

// set makes t the transpose of s, which has cols columns. It is a counting
// sort, whose result does not depend on the number of pieces.
func (t *transpose) set(crew *crew, s kernel.Sparse, cols int) {
	const leastPiece = 8192 // entries
	t.of, t.cols = s, cols
	t.pieces = min(crew.size(), 1+int(s.End[len(s.End)-1])/max(cols, leastPiece))
	t.offsets, t.next = list.Resize(t.offsets, cols+1), list.Resize(t.next, t.pieces*cols)
	crew.run(t.pieces, t.countBody)
	var total int64
	for col := range cols {
		t.offsets[col] = total
		for at := col; at < len(t.next); at += cols {
			t.next[at], total = total, total+t.next[at]
		}
	}
	t.offsets[cols] = total
	t.Sparse = kernel.Sparse{Start: t.offsets[:cols], End: t.offsets[1:], Index: list.Resize(t.Index, int(total)), Value: list.Resize(t.Value, int(total))}
	if t.traced {
		t.origin = list.Resize(t.origin, int(total))
	}
	crew.run(t.pieces, t.fillBody)
}

func (t *transpose) count(_, piece int) {
	next := t.next[piece*t.cols:][:t.cols]
	clear(next)
	lo, hi := share(len(t.of.Start), t.pieces, piece)
	for lo < hi {
		from := t.of.Start[lo]
		for lo++; lo < hi && t.of.Start[lo] == t.of.End[lo-1]; lo++ { //nolint:revive // joins rows that have no gap between them
		}
		for _, col := range t.of.Index[from:t.of.End[lo-1]] {
			next[col]++
		}
	}
}

func (t *transpose) fill(_, piece int) {
	next, index, value := t.next[piece*t.cols:][:t.cols], t.Index, t.Value
	lo, hi := share(len(t.of.Start), t.pieces, piece)
	for i := lo; i < hi; i++ {
		cols, values := entries(t.of, i)
		for k, col := range cols {
			at := next[col]
			next[col] = at + 1
			index[at] = int32(i)
			if t.traced {
				t.origin[at] = t.of.Start[i] + int64(k)
			} else {
				value[at] = values[k]
			}
		}
	}
}

// slice is rows lo to hi-1 of the transpose of the original's first rows. It
// may use ends, which must have room for them.
func (t *transpose) slice(lo, hi, first int, ends []int64) kernel.Sparse {
	s := t.Slice(lo, hi)
	if first >= len(t.of.Start) {
		return s
	}
	for i, end := range s.End {
		for end > s.Start[i] && int(s.Index[end-1]) >= first {
			end--
		}
		ends[i] = end
	}
	s.End = ends[:hi-lo]
	return s
}
