package tally

import "math"

// Share is an amount of one label. Amounts are never negative, and zero marks
// an empty slot.
type Share struct {
	Label  int32
	Amount float32
}

// IsEmpty reports whether the amount is zero.
func (s Share) IsEmpty() bool { return math.Float32bits(s.Amount) == 0 }

// Outranks orders shares by falling amount, then by rising label. An empty
// share never outranks the zero Share.
func (s Share) Outranks(other Share) bool { return s.key() > other.key() }

// key lets one comparison do for both fields: the bits of a float that is not
// negative order it.
func (s Share) key() uint64 { return uint64(math.Float32bits(s.Amount))<<32 | uint64(^uint32(s.Label)) }

// Larger is the one of two shares that outranks the other. It takes no branch.
func Larger(a, b Share) Share {
	key := max(a.key(), b.key())
	return Share{int32(^uint32(key)), math.Float32frombits(uint32(key >> 32))}
}

// Largest is the share that outranks the others in row; it is empty if all are.
func Largest(row []Share) (best Share) {
	for _, s := range row {
		best = Larger(best, s)
	}
	return best
}

// Offer puts s in its place in a ranked row, if it outranks the last share,
// which drops out.
func Offer(row []Share, s Share) {
	at := len(row) - 1
	if at < 0 || !s.Outranks(row[at]) {
		return
	}
	for ; at > 0 && s.Outranks(row[at-1]); at-- {
		row[at] = row[at-1]
	}
	row[at] = s
}

// Table has a few shares for each row, so that its size does not grow with the
// number of labels.
type Table struct {
	Width int
	Slots []Share
}

// NewTable makes a table of empty slots.
func NewTable(rows, width int) Table { return Table{width, make([]Share, rows*width)} }

// Row is a view of row i.
func (t Table) Row(i int) []Share { return t.Slots[i*t.Width : (i+1)*t.Width] }
