package search

import (
	"sync"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/tally"
	"github.com/kith/kith/matrix"
)

// scratch is the memory that one search hands on to the next, so that none pays
// for the size of the graph. Between uses the tallies are empty and places is zero.
type scratch struct {
	nodes, linked tally.Tally // by node
	places        []int32     // by node

	keywords, support tally.Tally // by keyword
	communities       tally.Tally // by place in the tree

	// Buffers that one step at a time may use.
	entries scores
	labels  []int32
	points  []float32
	warmed  int32 // keeps reads that only fill the cache from being optimised away
}

func newScratchPool(nodes, keywords int) *sync.Pool {
	return &sync.Pool{New: func() any {
		s := &scratch{places: make([]int32, nodes)}
		s.nodes.Reserve(nodes)
		s.linked.Reserve(nodes)
		s.keywords.Reserve(keywords)
		s.support.Reserve(keywords)
		return s
	}}
}

// matrices gives two matrices of one shape, with any values in them.
func (s *scratch) matrices(rows, cols int) (a, b *matrix.Dense) {
	const mostKept = 1 << 21
	size := rows * cols
	data := list.Resize(s.points, 2*size)
	if len(data) <= mostKept {
		s.points = data
	}
	return &matrix.Dense{Rows: rows, Cols: cols, Data: data[:size]}, &matrix.Dense{Rows: rows, Cols: cols, Data: data[size:]}
}

func addScores(t *tally.Tally, s scores) {
	for i, v := range s.nodes {
		t.Add(v, s.values[i])
	}
}

// drain empties a tally, and gives those of its sums that reach a bar.
func (s *scratch) drain(t *tally.Tally, bar float32) scores {
	defer t.Clear()
	nodes := sorted(s.atLeast(t, bar))
	return scores{nodes, list.Pick(t.Sums, nodes)}
}

// atLeast lists the labels whose sums reach a bar. Its next call overwrites them.
func (s *scratch) atLeast(t *tally.Tally, bar float32) []int32 {
	s.labels = list.Resize(s.labels, len(t.Seen()))
	labels, kept := s.labels, 0
	for _, label := range t.Seen() {
		labels[kept] = label
		kept += list.OneIf(t.Sums[label] >= bar)
	}
	return labels[:kept]
}
