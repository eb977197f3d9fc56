package gnn

import (
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
)

// A spreader spreads rows over the links of a whole graph. It makes their
// coefficients a tile at a time, since storing them would double the graph.
type spreader struct {
	graph *graph.Graph
	norm  norm
	unit  float32
	scale []float32  // each node's factor in the normalisation
	tiles []linkTile // by worker
}

type linkTile struct {
	start, end [inferTile]int64
	index      []int32
	value      []float32
	// For attention, the shares of all the links, and the range that is spread.
	shares   []float32
	from, to [inferTile]int64
	shifted  []int32
}

func newSpreader(g *graph.Graph, p *plan, threads int) *spreader {
	return spreaderOf(g, p, kernel.Unit(g.MeanWeight()), g.Nodes(), g.Strength, threads)
}

// spreaderOf spreads over the rows of g, whose links may lead to further nodes
// of which only the strength is known.
func spreaderOf(g *graph.Graph, p *plan, unit float32, nodes int, strengthOf func(int32) float64, threads int) *spreader {
	s := &spreader{graph: g, norm: p.norm, unit: unit, scale: make([]float32, nodes), tiles: make([]linkTile, parallel.Workers(threads))}
	for v := range s.scale {
		strength := float32(strengthOf(int32(v)) * float64(s.unit))
		if s.norm != mean {
			strength++
		}
		s.scale[v] = s.norm.scale(strength)
	}
	return s
}

// spread sets dst, which starts at node first, to blend(Â·source), where source
// is the rows of the nodes that start at from and the other nodes count as zero.
func (s *spreader) spread(worker int, t *tensor, dst kernel.Mat, first int, source kernel.Mat, from int, scores kernel.Mat, blend kernel.Blend) {
	tile, lo, hi := &s.tiles[worker], int32(from), int32(from+source.Rows)
	if t.scores == nil {
		kernel.SpMM(dst, s.list(tile, first, dst.Rows, lo, hi), source, blend)
		return
	}
	// A link's share depends on all the links of its row.
	links := s.list(tile, first, dst.Rows, 0, int32(len(s.scale)))
	tile.shares, tile.shifted = list.Resize(tile.shares, len(links.Value)), list.Resize(tile.shifted, len(links.Index))
	shares := kernel.Sparse{Start: links.Start, End: links.End, Index: links.Index, Value: tile.shares}
	ranged := kernel.Sparse{Start: tile.from[:dst.Rows], End: tile.to[:dst.Rows], Index: tile.shifted, Value: tile.shares}
	for i, start := range links.Start {
		a, b := between(links.Index[start:links.End[i]], lo, hi)
		ranged.Start[i], ranged.End[i] = start+a, start+b
	}
	for at, u := range links.Index {
		ranged.Index[at] = u - lo
	}
	for head := range t.heads() {
		attend(shares, links.Value, scores, first, head)
		t.spreadHead(dst, ranged, source, blend, head)
	}
}

// between finds the range of ascending nodes that are from lo to hi-1.
func between(nodes []int32, lo, hi int32) (from, to int64) {
	if len(nodes) == 0 || lo <= nodes[0] && nodes[len(nodes)-1] < hi {
		return 0, int64(len(nodes))
	}
	a, _ := slices.BinarySearch(nodes, lo)
	b, _ := slices.BinarySearch(nodes[a:], hi)
	return int64(a), int64(a + b)
}

// list is the links from some nodes to the nodes lo to hi-1, which it counts
// from lo. Each row is in ascending order, its self-loop too.
func (s *spreader) list(tile *linkTile, first, rows int, lo, hi int32) kernel.Sparse {
	g := s.graph
	most := int(g.Offsets[first+rows]-g.Offsets[first]) + rows
	tile.index, tile.value = list.Resize(tile.index, most), list.Resize(tile.value, most)
	index, value := tile.index[:0], tile.value[:0]
	for i := range rows {
		v := int32(first + i)
		add := func(u int32, weight float32) {
			if weight *= s.scale[v]; s.norm == symmetric {
				weight *= s.scale[u]
			}
			index, value = append(index, u-lo), append(value, weight)
		}
		tile.start[i] = int64(len(index))
		from, to := between(g.Neighbours(v), lo, hi)
		loop := s.norm != mean && lo <= v && v < hi
		for at := g.Offsets[v] + from; at < g.Offsets[v]+to; at++ {
			if loop && g.Targets[at] > v {
				add(v, 1)
				loop = false
			}
			add(g.Targets[at], g.Weight(at)*s.unit)
		}
		if loop {
			add(v, 1)
		}
		tile.end[i] = int64(len(index))
	}
	return kernel.Sparse{Start: tile.start[:rows], End: tile.end[:rows], Index: index, Value: value}
}
