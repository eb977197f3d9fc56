package mapped

// These check the offsets and indices of packed lists that come from a file,
// so that using them cannot reach out of range.

// AscendsTo reports whether offsets rise from 0 or more, never falling, to end.
func AscendsTo(offsets []int64, end int) bool {
	var last int64
	for chunk := range Chunks(offsets) {
		for _, offset := range chunk {
			if offset < last {
				return false
			}
			last = offset
		}
	}
	return last == int64(end)
}

// AllBelow reports whether every index is from 0 to limit-1.
func AllBelow(indices []int32, limit int) bool {
	for chunk := range Chunks(indices) {
		for _, i := range chunk {
			if uint32(i) >= uint32(limit) {
				return false
			}
		}
	}
	return true
}

// ValidRows reports whether offsets and indices are compressed sparse rows of the given shape.
func ValidRows(offsets []int64, indices []int32, rows, cols int) bool {
	return rows >= 0 && len(offsets) == rows+1 && offsets[0] == 0 && AscendsTo(offsets, len(indices)) && AllBelow(indices, cols)
}
