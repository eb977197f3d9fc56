package list

// GroupBy sorts items, an order of 0 to len(key)-1, by their keys into sorted,
// keeping their order within a group. Keys lie below groups, and group c is
// sorted[starts[c]:starts[c+1]]. It takes linear time.
func GroupBy(sorted, items, key []int32, groups int) (starts []int32) {
	// Filling group c moves starts[c+1] from the group's start to its end.
	starts = make([]int32, groups+2)
	for _, c := range key {
		starts[c+2]++
	}
	for c := range groups {
		starts[c+2] += starts[c+1]
	}
	for _, item := range items {
		next := &starts[key[item]+1]
		sorted[*next] = item
		*next++
	}
	return starts[:groups+1]
}
