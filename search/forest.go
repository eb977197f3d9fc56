package search

import (
	"slices"

	"github.com/kith/kith/internal/base/list"
)

// forest keeps disjoint sets, each with the size and weight of its members at its root.
type forest struct {
	parent, size []int32
	weight       []float64
}

func newForest(n int, weight func(v int32) float64) *forest {
	f := &forest{list.Indices[int32](n), slices.Repeat([]int32{1}, n), make([]float64, n)}
	for v := range int32(n) {
		f.weight[v] = weight(v)
	}
	return f
}

func (f *forest) root(v int32) int32 {
	for f.parent[v] != v {
		f.parent[v] = f.parent[f.parent[v]]
		v = f.parent[v]
	}
	return v
}

func (f *forest) join(u, v int32) {
	if u, v = f.root(u), f.root(v); u == v {
		return
	}
	if f.size[u] < f.size[v] {
		u, v = v, u
	}
	f.parent[v] = u
	f.size[u] += f.size[v]
	f.weight[u] += f.weight[v]
}
