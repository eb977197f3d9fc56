package overlap

import (
	"context"
	"math/bits"

	"github.com/kith/kith/internal/parallel"
)

// lineGraph multiplies by the weight matrix of the line graph, in which two
// links are neighbours if they share a node. It works star by star, so each
// link gets its product in two halves, one from each end.
type lineGraph struct {
	network
	limit    int // stars of a higher degree are sketched
	exact    similarities
	sketches map[int32]*sketch
	scales   []float32 // a factor for each star
	workers  []worker
}

// worker is one thread's scratch space.
type worker struct {
	tally *tally

	warmed int32 // keeps warmUp from being optimised away

	// For exact stars.
	allLabels []int32 // 0, 1, 2...
	rowOf     []int32 // 1 + a label's row in sums, or 0
	labels    []int32 // the label of each row
	terms     []term
	sums      []float32
	top       []uint32

	sketcher sketcher

	_ [64]byte // keeps threads off each other's cache lines
}

func newLineGraph(ctx context.Context, net network, labels int, s settings) (*lineGraph, error) {
	l := &lineGraph{network: net, limit: s.exactLimit(net), scales: make([]float32, net.Nodes()), workers: make([]worker, s.Threads)}
	tallies := newTallies(s.Threads, labels)
	allLabels := make([]int32, labels)
	for label := range allLabels {
		allLabels[label] = int32(label)
	}
	for i := range l.workers {
		l.workers[i] = worker{allLabels: allLabels, tally: &tallies[i], rowOf: make([]int32, labels, labels+16)}
	}
	for k := range int32(net.Nodes()) {
		if d := float64(net.Degree(k)); d > 1 {
			scale := d / net.Strength(k)
			if !s.Paper {
				scale /= d - 1 // or a hub's star would drown the link's other end
			}
			l.scales[k] = float32(scale)
		}
	}
	var err error
	if l.exact, err = newSimilarities(ctx, net, l.limit, s.Threads); err != nil {
		return nil, err
	}
	l.sketches, err = newSketches(ctx, net, l.limit, s.Seed, s.Threads)
	return l, err
}

// multiply sets the two rows of halves for each link to the weighted sums of
// f's rows for its neighbours at either end, less all but the largest shares.
// The link's own weight, a factor of both, is left out.
func (l *lineGraph) multiply(ctx context.Context, halves, f table) error {
	return parallel.Try(ctx, len(l.workers), l.Nodes(), l.block(), func(worker, lo, hi int) error {
		w := &l.workers[worker]
		warm := l.Offsets[lo]
		for k := int32(lo); k < int32(hi); k++ {
			if next := min(warm+warmEnds, l.Offsets[hi]); warm <= l.Offsets[k+1] {
				w.warmed += warmUp(l.ends[warm:next], halves, f)
				warm = next
			}
			ends := l.ends[l.Offsets[k]:l.Offsets[k+1]]
			if len(ends) < 2 {
				continue
			}
			st := star{ends: ends, scale: l.scales[k]}
			if l.Weights != nil {
				st.weights = l.Weights[l.Offsets[k]:l.Offsets[k+1]]
			}
			if len(ends) > l.limit {
				l.sketches[k].spread(w, st, halves, f)
			} else {
				w.spreadExactly(l.exact.of(k), st, halves, f)
			}
		}
		return nil
	})
}

// star is the links of one node.
type star struct {
	ends    []int32
	weights []float32 // may be nil
	scale   float32
}

// factor is what the labels of the link at a place count for in the star.
func (s *star) factor(place int) float32 {
	if s.weights == nil {
		return s.scale
	}
	return s.scale * s.weights[place]
}

const warmEnds = 256

// warmUp reads the rows that some ends will need, which lie all over memory. In
// so short a loop the processor waits for many at once instead of one by one.
func warmUp(ends []int32, halves, f table) (sum int32) {
	for _, end := range ends {
		sum += f.slots[int(end>>1)*f.width].label + halves.slots[int(end)*f.width].label
	}
	return sum
}

// spreadExactly multiplies a star's similarities by its links' rows of f. It
// keeps a row of sums for each label, so that the work runs in vectors along
// the star.
func (w *worker) spreadExactly(similar []float32, st star, halves, f table) {
	degree, width := len(st.ends), f.width
	stride := (degree + lanes - 1) &^ (lanes - 1)
	w.terms = resized(w.terms, degree*width)
	var terms []term
	var labels []int32
	if width == len(w.allLabels) {
		terms, labels = w.completeTerms(st, f, int32(stride)), w.allLabels
	} else {
		terms, labels = w.sparseTerms(st, f, int32(stride))
	}
	if len(terms) == 0 {
		return // no label has come this far, and halves start empty
	}
	w.sums = resized(w.sums, len(labels)*stride)
	sums := w.sums
	clear(sums)
	addRows(sums, similar, terms, degree)

	if len(labels) <= width {
		for place, end := range st.ends {
			half := halves.row(int(end))
			for i := len(labels); i < len(half); i++ {
				half[i].amount = 0
			}
			half = half[:len(labels)]
			for r, label := range labels {
				half[r] = share{label, sums[place]}
				place += stride
			}
		}
		return
	}
	w.top = resized(w.top, width*stride)
	top, mask := w.top, uint32(1)<<bits.Len(uint(len(labels)))-1
	rankRows(top, sums, stride, mask)
	for place, end := range st.ends {
		half := halves.row(int(end))
		for i := range half {
			r := int(top[i*stride+place] & mask)
			half[i] = share{labels[r], sums[r*stride+place]}
		}
	}
}

// completeTerms makes a term for each share, in the row of its own label.
func (w *worker) completeTerms(st star, f table, stride int32) []term {
	terms, count := w.terms, 0
	for place, end := range st.ends {
		from, factor := int32(place*len(st.ends)), st.factor(place)
		for _, s := range f.row(int(end >> 1)) {
			terms[count] = term{from, s.label * stride, s.amount * factor}
			count += bit(!s.isEmpty())
		}
	}
	return terms[:count]
}

// sparseTerms makes a term for each share, with rows for only the labels present.
func (w *worker) sparseTerms(st star, f table, stride int32) ([]term, []int32) {
	w.labels = resized(w.labels, len(w.terms))
	terms, labels, rowOf := w.terms, w.labels, w.rowOf
	count, rows := 0, int32(0)
	for place, end := range st.ends {
		from, factor := int32(place*len(st.ends)), st.factor(place)
		for _, s := range f.row(int(end >> 1)) {
			if s.isEmpty() {
				continue
			}
			row := rowOf[s.label]
			labels[rows] = s.label
			isNew := int32(bit(row == 0)) // too hard to predict for a branch
			rows += isNew
			row += isNew * rows
			rowOf[s.label] = row
			terms[count] = term{from, (row - 1) * stride, s.amount * factor}
			count++
		}
	}
	for _, label := range labels[:rows] {
		rowOf[label] = 0
	}
	return terms[:count], labels[:rows]
}
