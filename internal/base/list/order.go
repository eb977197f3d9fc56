package list

// Order lists the positions of keys, which must not be negative: that of the
// least first, and equal ones in order. It is a radix sort that passes over the
// bytes in which no keys differ, and is several times as fast as comparing them.
// The bits of floats that are not negative sort as the floats do.
func Order[K int32 | uint64](keys []K) []int32 {
	var differing K
	for _, key := range keys {
		differing |= key ^ keys[0]
	}
	order, spare := Indices[int32](len(keys)), make([]int32, len(keys))
	for shift := 0; shift < 64; shift += 8 {
		if byte(uint64(differing)>>shift) == 0 {
			continue
		}
		var starts [256]int32
		for _, key := range keys {
			starts[byte(uint64(key)>>shift)]++
		}
		var before int32
		for digit, count := range starts {
			starts[digit], before = before, before+count
		}
		for _, i := range order {
			next := &starts[byte(uint64(keys[i])>>shift)]
			spare[*next] = i
			*next++
		}
		order, spare = spare, order
	}
	return order
}

// SortedBy is a copy of items in the [Order] of their keys.
func SortedBy[T any](items []T, key func(T) uint64) []T {
	keys := make([]uint64, len(items))
	for i, item := range items {
		keys[i] = key(item)
	}
	return Pick(items, Order(keys))
}
