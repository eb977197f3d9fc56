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
	star  table // the rows of the current star's links, weighted

	warmed int32 // keeps warmUp from being optimised away

	// For exact stars.
	rowOf  []int32 // 1 + a label's row in sums, or 0
	labels []int32 // the label of each row
	terms  []term
	sums   []float32
	top    []uint32

	// For sketches.
	buckets      table
	bucketsOf    []int32
	bucketCounts []uint8

	_ [64]byte // keeps threads off each other's cache lines
}

func newLineGraph(ctx context.Context, net network, labels int, s settings) (*lineGraph, error) {
	l := &lineGraph{network: net, limit: s.exactLimit(net), scales: make([]float32, net.Nodes()), workers: make([]worker, s.Threads)}
	tallies := newTallies(s.Threads, labels)
	for i := range l.workers {
		l.workers[i] = worker{tally: &tallies[i], rowOf: make([]int32, labels, labels+16)}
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
			l.gather(w, k, f)
			if len(ends) > l.limit {
				l.sketches[k].spread(w, ends, halves)
			} else {
				w.spreadExactly(l.exact.of(k), ends, halves)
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
		sum += f.slots[int(end>>1)*f.width].label + halves.slots[int(end)*f.width].label
	}
	return sum
}

// gather copies the rows of k's links into w.star, weighted.
func (l *lineGraph) gather(w *worker, k int32, f table) {
	w.star = table{f.width, resized(w.star.slots, l.Degree(k)*f.width)}
	out := w.star.slots
	for at := l.Offsets[k]; at < l.Offsets[k+1]; at++ {
		scale := l.scales[k] * l.Weight(at)
		for i, s := range f.row(l.link(at)) {
			out[i] = share{s.label, s.amount * scale}
		}
		out = out[f.width:]
	}
}

// spreadExactly multiplies a star's similarities by w.star. It keeps a row of
// sums for each label present, so that the work runs in vectors along the star.
func (w *worker) spreadExactly(similar []float32, ends []int32, halves table) {
	degree := len(ends)
	stride := (degree + lanes - 1) &^ (lanes - 1)
	terms, labels := resized(w.terms, len(w.star.slots))[:0], w.labels[:0]
	for place := range degree {
		for _, s := range w.star.row(place) {
			if s.amount == 0 {
				continue
			}
			if w.rowOf[s.label] == 0 {
				labels = append(labels, s.label)
				w.rowOf[s.label] = int32(len(labels))
			}
			terms = append(terms, term{int32(place * degree), (w.rowOf[s.label] - 1) * int32(stride), s.amount})
		}
	}
	w.terms, w.labels = terms, labels
	if len(terms) == 0 {
		return // no label has come this far, and halves start empty
	}
	for _, label := range labels {
		w.rowOf[label] = 0
	}
	w.sums = resized(w.sums, len(labels)*stride)
	sums := w.sums
	clear(sums)
	addRows(sums, similar, terms, degree)

	if len(labels) <= halves.width {
		for place, end := range ends {
			half := halves.row(int(end))
			for r, label := range labels {
				half[r] = share{label, sums[r*stride+place]}
			}
			clear(half[len(labels):])
		}
		return
	}
	w.top = resized(w.top, halves.width*stride)
	top, mask := w.top, uint32(1)<<bits.Len(uint(len(labels)))-1
	rankRows(top, sums, stride, mask)
	for place, end := range ends {
		half := halves.row(int(end))
		for i := range half {
			r := int(top[i*stride+place] & mask)
			half[i] = share{labels[r], sums[r*stride+place]}
		}
	}
}
