package graph

// Filter is g with only the links that keep accepts. It is asked about each link
// from both its ends, and must answer alike.
func (g *Graph) Filter(keep func(u, v int32) bool) *Graph {
	kept := &Graph{Offsets: make([]int64, len(g.Offsets))}
	marks, ends := make([]uint64, len(g.Targets)/64+1), int64(0)
	for v := range int32(g.Nodes()) {
		for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
			var mark uint64
			if keep(v, g.Targets[at]) {
				mark = 1
			}
			marks[at/64] |= mark << (at % 64)
			ends += int64(mark)
		}
		kept.Offsets[v+1] = ends
	}
	if kept.Targets = marked(g.Targets, marks, ends); g.Weights != nil {
		kept.Weights = marked(g.Weights, marks, ends)
	}
	return kept
}

// marked lists the values whose bits are set, of which there are count. It writes
// every value and keeps only some, since a branch could not be predicted.
func marked[T any](values []T, marks []uint64, count int64) []T {
	kept, end := make([]T, count+1), uint64(0)
	for at, value := range values {
		kept[end] = value
		end += marks[at/64] >> (at % 64) & 1
	}
	return kept[:count]
}
