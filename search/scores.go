package search

import (
	"math/bits"
	"sync"

	"github.com/kith/kith/matrix"
)

// scores is a sparse vector: some nodes in ascending order, each with a value.
// It may be a view of the index, so operations make new ones.
type scores struct {
	nodes  []int32
	values []float32
}

// newScores is empty, with room for size nodes.
func newScores(size int) scores { return scores{make([]int32, 0, size), make([]float32, 0, size)} }

func rowScores(m *matrix.Sparse, row int) scores {
	nodes, values := m.Row(row)
	return scores{nodes, values}
}

func (s *scores) append(v int32, value float32) {
	s.nodes, s.values = append(s.nodes, v), append(s.values, value)
}

func add(a, b float32) float32    { return a + b }
func larger(a, b float32) float32 { return max(a, b) }

func (s *scores) appendUnion(a, b scores, both func(a, b float32) float32) {
	i, j := 0, 0
	for i < len(a.nodes) && j < len(b.nodes) {
		switch u, v := a.nodes[i], b.nodes[j]; {
		case u < v:
			s.append(u, a.values[i])
			i++
		case u > v:
			s.append(v, b.values[j])
			j++
		default:
			s.append(u, both(a.values[i], b.values[j]))
			i, j = i+1, j+1
		}
	}
	s.nodes = append(append(s.nodes, a.nodes[i:]...), b.nodes[j:]...)
	s.values = append(append(s.values, a.values[i:]...), b.values[j:]...)
}

// union has the nodes of either; both gives the value of those in both.
func (s scores) union(other scores, both func(a, b float32) float32) scores {
	if len(s.nodes) == 0 {
		return other
	}
	if len(other.nodes) == 0 {
		return s
	}
	out := newScores(len(s.nodes) + len(other.nodes))
	out.appendUnion(s, other, both)
	return out
}

// intersection has the nodes of both, with the smaller of their values.
func (s scores) intersection(other scores) (out scores) {
	for i, value := range other.at(s.nodes) {
		if value > 0 {
			out.append(s.nodes[i], min(s.values[i], value))
		}
	}
	return out
}

func (s scores) without(other scores) scores {
	if len(other.nodes) == 0 {
		return s
	}
	values := other.at(s.nodes)
	return s.filter(func(i int) bool { return values[i] == 0 })
}

func (s scores) filter(keep func(i int) bool) scores {
	out := newScores(len(s.nodes))
	for i, v := range s.nodes {
		if keep(i) {
			out.append(v, s.values[i])
		}
	}
	return out
}

// at is s's value at each of the nodes, which ascend; 0 where it has none.
func (s scores) at(nodes []int32) []float32 {
	values := make([]float32, len(nodes))
	j := 0
	for i, v := range nodes {
		for j < len(s.nodes) && s.nodes[j] < v {
			j++
		}
		if j < len(s.nodes) && s.nodes[j] == v {
			values[i] = s.values[j]
		}
	}
	return values
}

// accumulator adds up values at scattered places. Reading it out costs time in
// proportion to the places touched, plus a word for every 64 that were not.
type accumulator struct {
	sums    []float32
	touched []uint64
	stale   []uint64 // touched before the last call of eachFresh
}

func (a *accumulator) add(place int32, value float32) {
	a.sums[place] += value
	a.touched[place>>6] |= 1 << (place & 63)
}

// addEach adds one value at many places.
func (a *accumulator) addEach(places []int32, value float32) {
	sums, touched := a.sums, a.touched
	for _, place := range places {
		sums[place] += value
		touched[place>>6] |= 1 << (place & 63)
	}
}

func (a *accumulator) addAll(s scores) {
	for i, place := range s.nodes {
		a.add(place, s.values[i])
	}
}

// eachFresh visits, in ascending order, the places touched since its last call.
func (a *accumulator) eachFresh(visit func(place int32, sum float32)) {
	for w, word := range a.touched {
		a.stale[w], a.touched[w] = a.stale[w]|word, 0
		for ; word != 0; word &= word - 1 {
			place := int32(w<<6 + bits.TrailingZeros64(word))
			visit(place, a.sums[place])
		}
	}
}

// drain is eachFresh, and leaves the accumulator empty.
func (a *accumulator) drain(visit func(place int32, sum float32)) {
	a.eachFresh(visit)
	a.reset()
}

func (a *accumulator) reset() {
	for w, word := range a.touched {
		if word|a.stale[w] != 0 {
			*(*[64]float32)(a.sums[w<<6:]) = [64]float32{}
			a.touched[w], a.stale[w] = 0, 0
		}
	}
}

func (a *accumulator) drainScores() scores {
	size := 0
	for _, word := range a.touched {
		size += bits.OnesCount64(word)
	}
	s := newScores(size)
	a.drain(s.append)
	return s
}

// scratch is the memory that searches hand on. All but points and warmed is zero between uses.
type scratch struct {
	nodes             accumulator
	keywords, support accumulator
	places            []int32 // by node
	points            []float32
	warmed            int32 // keeps reads that only fill the cache from being optimised away
}

// matrices gives two matrices of one shape, with any values in them.
func (s *scratch) matrices(rows, cols int) (a, b *matrix.Dense) {
	const mostKept = 1 << 20
	size, data := rows*cols, s.points
	if 2*size > len(data) {
		data = make([]float32, 2*size)
	}
	if len(data) <= mostKept {
		s.points = data
	}
	return &matrix.Dense{Rows: rows, Cols: cols, Data: data[:size]}, &matrix.Dense{Rows: rows, Cols: cols, Data: data[size : 2*size]}
}

func newScratchPool(nodes, keywords int) *sync.Pool {
	sized := func(n int) accumulator {
		words := (n + 63) / 64
		return accumulator{make([]float32, 64*words), make([]uint64, words), make([]uint64, words)}
	}
	return &sync.Pool{New: func() any {
		return &scratch{nodes: sized(nodes), keywords: sized(keywords), support: sized(keywords), places: make([]int32, nodes)}
	}}
}
