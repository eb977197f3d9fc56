package search

import (
	"slices"

	"github.com/kith/kith/internal/base/list"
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

// resize keeps the contents only if it shortens them.
func (s *scores) resize(size int) {
	s.nodes, s.values = list.Resize(s.nodes, size), list.Resize(s.values, size)
}

func sorted(nodes []int32) []int32 { return list.Pick(nodes, list.Order(nodes)) }

func add(a, b float32) float32     { return a + b }
func larger(a, b float32) float32  { return max(a, b) }
func smaller(a, b float32) float32 { return min(a, b) }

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

// intersection has the nodes of both, with the value that both gives.
func (s scores) intersection(other scores, both func(a, b float32) float32) (out scores) {
	for i, value := range other.at(s.nodes) {
		if value > 0 {
			out.append(s.nodes[i], both(s.values[i], value))
		}
	}
	return out
}

// inFull has the same nodes, each with the value 1.
func (s scores) inFull() scores { return scores{s.nodes, slices.Repeat([]float32{1}, len(s.nodes))} }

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
