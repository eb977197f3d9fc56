package linegraph

import (
	"context"
	"math/bits"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
)

// sparse is a field that keeps only the largest few labels of each link and half.
type sparse struct{ f, halves table }

func newSparse(links, width int) *sparse {
	return &sparse{tally.NewTable(links, width), tally.NewTable(2*links, width)}
}

func (s *sparse) set(link int, row []share) { copy(s.f.Row(link), row) }

func (s *sparse) largest(link int) share { return tally.Largest(s.f.Row(link)) }

func (s *sparse) first(end int) float32 { return s.halves.Row(end)[0].Amount }

func (s *sparse) multiply(ctx context.Context, l *lineGraph) error {
	return parallel.Try(ctx, len(l.workers), l.Nodes(), l.block(), func(worker, lo, hi int) error {
		w, warm := &l.workers[worker], l.Offsets[lo]
		for k := int32(lo); k < int32(hi); k++ {
			if next := min(warm+warmEnds, l.Offsets[hi]); warm <= l.Offsets[k+1] {
				w.warmed += warmUp(l.ends[warm:next], s.halves, s.f)
				warm = next
			}
			switch degree := l.Degree(k); {
			case degree < 2:
			case degree > l.limit:
				l.sketches[k].spread(w, l.star(k), s.halves, s.f)
			default:
				w.spreadExactly(l.exact.of(k), l.star(k), s.halves, s.f)
			}
		}
		return nil
	})
}

const warmEnds = 256

// warmUp reads the rows that some ends will need, which lie all over memory. In
// so short a loop the processor waits for many at once instead of one by one.
func warmUp(ends []int32, halves, f table) (sum int32) {
	for _, end := range ends {
		sum += f.Slots[int(end>>1)*f.Width].Label + halves.Slots[int(end)*f.Width].Label
	}
	return sum
}

// spreadExactly multiplies a star's similarities by its links' rows of f. It
// keeps a row of sums for each label, so that the work runs in vectors along
// the star.
func (w *worker) spreadExactly(similar []float32, st star, halves, f table) {
	degree, width := len(st.ends), f.Width
	stride := (degree + lanes - 1) &^ (lanes - 1)
	w.terms = list.Resize(w.terms, degree*width)
	terms, labels := w.sparseTerms(st, f, int32(stride))
	if len(terms) == 0 {
		return // no label has come this far, and halves start empty
	}
	w.sums = list.Resize(w.sums, len(labels)*stride)
	sums := w.sums
	clear(sums)
	addRows(sums, similar, terms, degree)

	if len(labels) <= width {
		for place, end := range st.ends {
			half := halves.Row(int(end))
			for i := len(labels); i < len(half); i++ {
				half[i].Amount = 0
			}
			half = half[:len(labels)]
			for r, label := range labels {
				half[r] = share{Label: label, Amount: sums[place]}
				place += stride
			}
		}
		return
	}
	w.top = list.Resize(w.top, width*stride)
	top, mask := w.top, uint32(1)<<bits.Len(uint(len(labels)))-1
	rankRows(top, sums, stride, mask)
	for place, end := range st.ends {
		half := halves.Row(int(end))
		for i := range half {
			r := int(top[i*stride+place] & mask)
			half[i] = share{Label: labels[r], Amount: sums[r*stride+place]}
		}
	}
}

// sparseTerms makes a term for each share, with rows for only the labels present.
func (w *worker) sparseTerms(st star, f table, stride int32) ([]term, []int32) {
	w.labels = list.Resize(w.labels, len(w.terms))
	terms, labels, rowOf := w.terms, w.labels, w.rowOf
	count, rows := 0, int32(0)
	for place, end := range st.ends {
		from, factor := int32(place*len(st.ends)), st.factor(place)
		for _, s := range f.Row(int(end >> 1)) {
			if s.IsEmpty() {
				continue
			}
			row := rowOf[s.Label]
			labels[rows] = s.Label
			isNew := int32(uint32(row-1) >> 31) // row == 0, which is too hard to predict for a branch
			rows += isNew
			row += isNew * rows
			rowOf[s.Label] = row
			terms[count] = term{from, (row - 1) * stride, s.Amount * factor}
			count++
		}
	}
	for _, label := range labels[:rows] {
		rowOf[label] = 0
	}
	return terms[:count], labels[:rows]
}

func (s *sparse) join(p *propagation, t *tally.Tally, lo, hi int) (c change) {
	both := table{Width: 2 * s.f.Width, Slots: s.halves.Slots}
	for link := lo; link < hi; link++ {
		if sum := p.rowSums[link]; sum > 0 {
			t.AddRow(both.Row(link), p.alpha/sum)
		}
		t.AddRow(p.yRow(link), 1-p.alpha)
		if len(t.Seen()) == 0 {
			continue
		}
		// Only the labels held before count as moved, so that two which take
		// turns in the last slot do not put off convergence for ever.
		row := s.f.Row(link)
		var before, kept, moved, after float32
		for _, held := range row {
			if held.Amount > 0 {
				now := t.Sums[held.Label]
				before, kept, moved = before+held.Amount, kept+now, moved+abs(now-held.Amount)
			}
		}
		t.DrainUnranked(row)
		for _, held := range row {
			after += held.Amount
		}
		c.moved += float64(moved + max(after-kept, 0))
		c.total += float64(after)
		c.reached = c.reached || before == 0
	}
	return c
}
