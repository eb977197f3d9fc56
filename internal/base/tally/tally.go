// Package tally adds up amounts by label and keeps the largest: the inner loop
// of every method that lets a node listen to its neighbours.
package tally

import "math"

// Tally holds a sum for each label, and lists those that are not zero, so that
// emptying it costs no more than filling it did. That is much faster than a map.
//
// Its loops note every label and keep only the new ones, since a branch on that
// could not be predicted, and without branches their cache misses overlap.
type Tally struct {
	// Sums is indexed by label. A caller may use it as scratch while the tally
	// is empty, if it leaves zeros.
	Sums []float32

	labels []int32 // the first seen of them have a sum
	seen   int
	warmed int32    // keeps Warm from being optimised away
	_      [64]byte // keeps workers' tallies off each other's cache lines
}

// ForWorkers makes an empty tally for each worker.
func ForWorkers(workers, labels int) []Tally {
	tallies := make([]Tally, workers)
	for i := range tallies {
		tallies[i].Reserve(labels)
	}
	return tallies
}

// Reserve makes room in an empty tally for labels below the given count, and returns t.
func (t *Tally) Reserve(labels int) *Tally {
	const cacheLine = 16
	if t.labels == nil || len(t.Sums) < labels {
		t.Sums, t.labels = make([]float32, labels, labels+cacheLine), make([]int32, labels+1, labels+cacheLine)
	}
	return t
}

// Add counts an amount that is not negative.
func (t *Tally) Add(label int32, amount float32) {
	before := t.Sums[label]
	after := before + amount
	t.Sums[label], t.labels[t.seen] = after, label
	t.seen += isZero(before) &^ isZero(after)
}

// AddRow counts each share of row, times scale.
func (t *Tally) AddRow(row []Share, scale float32) {
	sums, labels, seen := t.Sums, t.labels, t.seen
	for _, s := range row {
		before := sums[s.Label]
		after := before + s.Amount*scale
		sums[s.Label], labels[seen] = after, s.Label
		seen += isZero(before) &^ isZero(after)
	}
	t.seen = seen
}

// AddRows counts some rows of a table, each times scale and the weight beside
// it. Nil weights are all 1.
func (t *Tally) AddRows(table Table, rows []int32, weights []float32, scale float32) {
	t.Warm(table, rows)
	if len(t.Sums) > 2*len(rows) {
		for i, row := range rows {
			t.AddRow(table.Row(int(row)), scaled(weights, i, scale))
		}
		return
	}
	// With so few labels, finding them afterwards is cheaper than noting them.
	sums, seen := t.Sums, 0
	for i, row := range rows {
		weight := scaled(weights, i, scale)
		for _, s := range table.Row(int(row)) {
			sums[s.Label] += s.Amount * weight
		}
	}
	for label, sum := range sums {
		t.labels[seen] = int32(label)
		seen += 1 - isZero(sum)
	}
	t.seen = seen
}

func scaled(weights []float32, i int, scale float32) float32 {
	if weights == nil {
		return scale
	}
	return scale * weights[i]
}

// Warm reads some rows of a table, which may lie all over memory, into the cache.
// In so short a loop the processor waits for many at once instead of one by one.
func (t *Tally) Warm(table Table, rows []int32) {
	sum := t.warmed
	for _, row := range rows {
		sum += table.Slots[int(row)*table.Width].Label
	}
	t.warmed = sum
}

// AddEach counts one positive amount for each of the labels.
func (t *Tally) AddEach(each []int32, amount float32) {
	sums, labels, seen := t.Sums, t.labels, t.seen
	for _, label := range each {
		before := sums[label]
		sums[label], labels[seen] = before+amount, label
		seen += isZero(before)
	}
	t.seen = seen
}

// AddLabels counts the label of each of some nodes, with the positive weight
// beside it. Nil weights are all 1.
func (t *Tally) AddLabels(labelOf, nodes []int32, weights []float32) {
	sums, labels, seen := t.Sums, t.labels, t.seen
	if weights == nil {
		for _, v := range nodes {
			label := labelOf[v]
			before := sums[label]
			sums[label], labels[seen] = before+1, label
			seen += isZero(before)
		}
	}
	for i, weight := range weights {
		label := labelOf[nodes[i]]
		before := sums[label]
		sums[label], labels[seen] = before+weight, label
		seen += isZero(before)
	}
	t.seen = seen
}

// isZero is 1 for 0, and 0 for a positive number.
func isZero(x float32) int { return int((uint64(math.Float32bits(x)) - 1) >> 63) }

// Seen lists the labels counted, in an order that depends only on what was added.
func (t *Tally) Seen() []int32 { return t.labels[:t.seen] }

// Take returns a label's sum and zeroes it. Nothing more may be added until
// the tally has been emptied.
func (t *Tally) Take(label int32) float32 {
	sum := t.Sums[label]
	t.Sums[label] = 0
	return sum
}

// Release is Seen for a caller that goes on to Take each label, which leaves
// the tally empty.
func (t *Tally) Release() []int32 {
	labels := t.Seen()
	t.seen = 0
	return labels
}

// Clear empties the tally.
func (t *Tally) Clear() {
	for _, label := range t.Release() {
		t.Sums[label] = 0
	}
}

// Drain empties the tally into row, largest first, and returns the slots
// filled. It clears the others.
func (t *Tally) Drain(row []Share) []Share {
	clear(row)
	filled := 0
	for _, label := range t.Release() {
		if s := (Share{label, t.Take(label)}); len(row) > 0 && s.Outranks(row[len(row)-1]) {
			filled = min(filled+1, len(row))
			Offer(row[:filled], s)
		}
	}
	return row[:filled]
}

// DrainUnranked is a faster Drain that may leave the largest sums in any order.
func (t *Tally) DrainUnranked(row []Share) {
	if t.seen > len(row) {
		t.Drain(row)
		return
	}
	clear(row[t.seen:])
	for i, label := range t.Release() {
		row[i] = Share{label, t.Take(label)}
	}
}
