package overlap

import "math"

// share is an amount of one label. An amount of zero marks an empty slot.
type share struct {
	label  int32
	amount float32
}

func (s share) isEmpty() bool { return math.Float32bits(s.amount) == 0 }

// outranks orders shares by falling amount, then by label. Amounts are never
// negative, so their bits order them, and one comparison does for both.
func (s share) outranks(other share) bool { return s.key() > other.key() }

func (s share) key() uint64 { return uint64(math.Float32bits(s.amount))<<32 | uint64(^uint32(s.label)) }

// table has a fixed number of slots for each row. Empty slots may be anywhere.
type table struct {
	width int
	slots []share
}

func newTable(rows, width int) table { return table{width, make([]share, rows*width)} }

func (t table) row(i int) []share { return t.slots[i*t.width : (i+1)*t.width] }

// largest is the share that outranks the others in row; it is empty if all are.
func largest(row []share) (best share) {
	for _, s := range row {
		if s.outranks(best) {
			best = s
		}
	}
	return best
}

// tally adds up amounts by label.
type tally struct {
	sums   []float32
	labels []int32 // labels[:seen] have a positive sum
	seen   int
	_      [64]byte // keeps threads' tallies off each other's cache lines
}

func newTallies(threads, labels int) []tally {
	tallies := make([]tally, threads)
	for i := range tallies {
		tallies[i] = tally{sums: make([]float32, labels, labels+16), labels: make([]int32, labels+1, labels+16)}
	}
	return tallies
}

// add counts an amount that is not negative.
func (t *tally) add(label int32, amount float32) {
	sum := t.sums[label]
	t.labels[t.seen] = label
	t.seen += opens(sum, amount)
	t.sums[label] = sum + amount
}

// addRow counts each share of row, times scale.
func (t *tally) addRow(row []share, scale float32) {
	sums, labels, seen := t.sums, t.labels, t.seen
	for _, s := range row {
		sum, amount := sums[s.label], s.amount*scale
		labels[seen] = s.label
		seen += opens(sum, amount)
		sums[s.label] = sum + amount
	}
	t.seen = seen
}

// drain empties the tally into row, which gets the largest sums in no order.
func (t *tally) drain(row []share) {
	if t.seen > len(row) {
		t.drainRanked(row)
		return
	}
	for i, label := range t.labels[:t.seen] {
		row[i] = share{label, t.sums[label]}
		t.sums[label] = 0
	}
	clear(row[t.seen:])
	t.seen = 0
}

// drainRanked empties the tally into row, largest first, and returns the slots filled.
func (t *tally) drainRanked(row []share) []share {
	clear(row)
	filled := 0
	for _, label := range t.labels[:t.seen] {
		s := share{label, t.sums[label]}
		t.sums[label] = 0
		if len(row) == 0 || !s.outranks(row[len(row)-1]) {
			continue
		}
		filled = min(filled+1, len(row))
		insert(row[:filled], s)
	}
	t.seen = 0
	return row[:filled]
}

// insert puts s in its place in a ranked row, whose last share drops out.
func insert(row []share, s share) {
	at := len(row) - 1
	for ; at > 0 && s.outranks(row[at-1]); at-- {
		row[at] = row[at-1]
	}
	row[at] = s
}

// opens is 1 if adding amount to sum makes it positive, and 0 otherwise.
func opens(sum, amount float32) int {
	return bit(math.Float32bits(sum) == 0) & bit(math.Float32bits(amount) != 0)
}

// bit compiles without a branch.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
