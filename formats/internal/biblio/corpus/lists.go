package corpus

// renumber maps each list's items to numbers below count, and drops repeats and those mapped to -1.
func renumber(lists [][]int32, count int, number func(int32) int32) [][]int32 {
	result, all := make([][]int32, len(lists)), make([]int32, 0, entries(lists))
	lastIn := make([]int32, count) // 1 + the last list that had the number
	for i, list := range lists {
		start := len(all)
		for _, item := range list {
			if n := number(item); n >= 0 && lastIn[n] != int32(i)+1 {
				all, lastIn[n] = append(all, n), int32(i)+1
			}
		}
		result[i] = all[start:len(all):len(all)]
	}
	return result
}

// transpose lists, for each number below count, the lists that have it.
func transpose(lists [][]int32, count int) [][]int32 {
	result, all := make([][]int32, count), make([]int32, entries(lists))
	for item, n := range tally(lists, count) {
		result[item], all = all[:0:n], all[n:]
	}
	for i, list := range lists {
		for _, item := range list {
			result[item] = append(result[item], int32(i))
		}
	}
	return result
}

func tally(lists [][]int32, count int) []int32 {
	counts := make([]int32, count)
	for _, list := range lists {
		for _, item := range list {
			counts[item]++
		}
	}
	return counts
}

func entries(lists [][]int32) (n int) {
	for _, list := range lists {
		n += len(list)
	}
	return n
}

func filled(lists [][]int32) int {
	n, _ := over(lists, 0)
	return n
}

// over counts the lists that are longer than limit.
func over(lists [][]int32, limit int) (n, longest int) {
	for _, list := range lists {
		if len(list) > limit {
			n, longest = n+1, max(longest, len(list))
		}
	}
	return n, longest
}
