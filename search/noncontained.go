package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/matrix"
)

// nonContainedCores gives the top non-contained k-influential communities of
// Li, Qin, Yu and Mao (2015): connected k-cores, each as large as it can be
// without a lighter member, that hold no such community of greater influence.
//
// Those that consist of the heaviest nodes do not depend on the others, so it
// admits the nodes in doubling batches, heaviest first, until it has enough
// (Bi, Chang, Lin and Zhang, 2018).
func (s *searcher) nonContainedCores(pool *candidates, wanted int) (top []group, err error) {
	heaviest, p := pool.leaders, &peeler{k: int32(s.options.K)}
	for admitted := 0; admitted < pool.size() && len(top) < wanted; admitted = len(p.degree) {
		if err := s.ctx.Err(); err != nil {
			return nil, err
		}
		if admitted == len(heaviest.Nodes) {
			nodes := greatest(pool.size(), max(4096, 4*admitted), byWeight(pool.influence, &s.Data.IDs, pool.node))
			heaviest = newLeaders(pool.graph, nodes)
		}
		for _, core := range slices.Backward(p.admit(&heaviest.Links, min(max(1024, 2*admitted), len(heaviest.Nodes)))) {
			members := list.Pick(heaviest.Nodes, core)
			top = append(top, group{members: members, influence: pool.influence[members[0]]})
			slices.Sort(members)
		}
	}
	return top[:min(len(top), wanted)], nil
}

// leaders are a graph's heaviest nodes, in order.
type leaders struct {
	Nodes []int32     // heaviest first
	Links graph.Graph // among them, without weights; its node i is Nodes[i]
}

func newLeaders(g *graph.Graph, nodes []int32) leaders {
	place := make([]int32, g.Nodes()) // 1 + the position in nodes
	for i, v := range nodes {
		place[v] = int32(i) + 1
	}
	rows := matrix.Sparse{Cols: len(nodes), Offsets: make([]int64, len(nodes)+1)}
	for i, v := range nodes {
		for _, u := range g.Neighbours(v) {
			if place[u] != 0 {
				rows.Indices = append(rows.Indices, place[u]-1)
			}
		}
		rows.Offsets[i+1] = int64(len(rows.Indices))
	}
	rows.Values = make([]float32, len(rows.Indices))
	sorted := rows.Transpose() // links go both ways, so it has the same rows, in order
	return leaders{nodes, graph.Graph{Offsets: sorted.Offsets, Targets: sorted.Indices}}
}

func (l *leaders) valid(nodes int) bool {
	n := len(l.Nodes)
	return n == 0 || n <= nodes && mapped.AllBelow(l.Nodes, nodes) && mapped.ValidRows(l.Links.Offsets, l.Links.Targets, n, n)
}

// peeler keeps the k-core of a growing number of the heaviest nodes. Lighter
// nodes cannot push out what is in it already, so each batch works on the rest.
type peeler struct {
	k      int32
	open   []int32 // admitted but not in the core, in ascending order
	within []int32 // an open node's admitted neighbours, which start its row
	degree []int32 // those of them that remain, also after the node itself has gone

	removed []int32
}

// Degrees that no number of removals takes across k.
const (
	settled = math.MaxInt32
	gone    = math.MinInt32 / 2
)

// admit adds the nodes of g, which is in order of falling weight, up to end. It
// then removes the lightest node of the new core, and whatever falls short of k
// neighbours, until the old core is left. It returns the removals that took a
// whole connected part, in that order, each with its lightest node first.
func (p *peeler) admit(g *graph.Graph, end int) (cores [][]int32) {
	added := end - len(p.degree)
	p.open = slices.Grow(p.open, added)
	for v := len(p.degree); v < end; v++ {
		p.open = append(p.open, int32(v))
	}
	p.degree, p.within = append(p.degree, make([]int32, added)...), append(p.within, make([]int32, added)...)
	p.removed = slices.Grow(p.removed[:0], len(p.open))
	for _, v := range p.open {
		row, within := g.Neighbours(v), p.within[v]
		for int(within) < len(row) && int(row[within]) < end {
			within++
		}
		if p.within[v], p.degree[v] = within, within; within < p.k {
			p.removed = append(p.removed, v)
		}
	}
	p.cascade(g, 0)

	outside := len(p.removed)
	for _, lightest := range slices.Backward(p.open) {
		if p.degree[lightest] < p.k {
			continue
		}
		from := len(p.removed)
		p.removed = append(p.removed, lightest)
		p.degree[lightest] += gone
		p.cascade(g, from)
		if p.degree[lightest] == gone && !slices.ContainsFunc(p.removed[from:], func(v int32) bool { return p.degree[v] > 0 }) {
			cores = append(cores, p.removed[from:])
		}
	}
	for _, v := range p.removed[outside:] {
		p.degree[v] = settled
	}
	p.open = slices.DeleteFunc(p.open, func(v int32) bool { return p.degree[v] == settled })
	return cores
}

// cascade carries out the removals from the given one on, and those they cause.
func (p *peeler) cascade(g *graph.Graph, from int) {
	degree, tooFew := p.degree, p.k-1
	for next := from; next < len(p.removed); next++ {
		v := p.removed[next]
		for _, u := range g.Neighbours(v)[:p.within[v]] {
			if degree[u]--; degree[u] == tooFew {
				p.removed = append(p.removed, u)
			}
		}
	}
}

// byWeight compares positions by weight, and those that tie by their nodes' ids.
func byWeight(weights []float64, ids *dataset.Strings, node func(i int32) int32) func(a, b int32) int {
	return func(a, b int32) int {
		switch x, y := weights[a], weights[b]; {
		case x < y:
			return -1
		case x > y:
			return 1
		default:
			return compareIDs(ids.View(int(node(a))), ids.View(int(node(b))))
		}
	}
}

// compareIDs orders whole numbers by value, before all other ids, and those by their bytes.
func compareIDs(a, b string) int {
	switch aIsNumber, bIsNumber := isDigits(a), isDigits(b); {
	case aIsNumber && bIsNumber:
		return cmp.Or(len(a)-len(b), strings.Compare(a, b))
	case aIsNumber:
		return -1
	case bIsNumber:
		return 1
	default:
		return strings.Compare(a, b)
	}
}
