package search

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/parallel"
)

// nonContainedCores gives the top non-contained k-influential communities of
// Li, Qin, Yu and Mao (2015): connected k-cores, each as large as it can be
// without a lighter member, that hold no such community of greater influence.
//
// Those that consist of the heaviest nodes do not depend on the others, so it
// admits the nodes in doubling batches, heaviest first, until it has enough
// (Bi, Chang, Lin and Zhang, 2018).
func (s *searcher) nonContainedCores(pool *candidates) (top []group, err error) {
	order := pool.leaders
	p := &peeler{
		g: pool.graph, k: int32(s.options.K), threads: s.options.Threads,
		state: make([]uint8, pool.size()), place: make([]int32, pool.size()),
		links: make([][]int32, parallel.Blocks(pool.size(), blockNodes)),
	}
	for admitted := 0; admitted < pool.size() && len(top) < s.options.Top; {
		if err := s.ctx.Err(); err != nil {
			return nil, err
		}
		end := min(max(1024, 2*admitted), pool.size())
		if end > len(order) {
			order = greatest(pool.size(), 4*end, byWeight(pool.influence, &s.Data.IDs, pool.node))
		}
		for _, members := range slices.Backward(p.admit(order[admitted:end])) {
			top = append(top, group{members, pool.influence[members[0]]})
			slices.Sort(members)
		}
		admitted = end
	}
	return top[:min(len(top), s.options.Top)], nil
}

// peeler keeps the k-core of a growing set of nodes. Lighter nodes cannot push
// out what is in it already, so each batch works only on the rest.
type peeler struct {
	g       *graph.Graph
	k       int32
	threads int
	state   []uint8 // by node
	open    []int32 // the nodes in the state isOpen, heaviest first
	place   []int32 // by node: its position in open

	// The open nodes' own graph, by position.
	links   [][]int32 // by block of nodes
	rows    []span    // in links
	degree  []int32   // counts neighbours in the core and open ones that remain, also after the node has gone
	removed []int32
}

type span struct{ block, start, end uint32 }

const blockNodes = 1 << 14

// The states of an admitted node; that of the others is 0.
const (
	isOpen = 1 << iota
	inCore
)

// admit adds a batch of nodes, heaviest first. It then removes the lightest node
// of the new core, and whatever falls short of k neighbours, until the old core
// is left. It returns the removals that took a whole connected part, in that
// order, each with its lightest node first.
func (p *peeler) admit(batch []int32) (cores [][]int32) {
	p.open = slices.Grow(p.open, len(batch))
	for _, v := range batch {
		if p.g.Degree(v) >= int(p.k) {
			p.open = append(p.open, v)
		}
	}
	p.linkOpenNodes()
	p.removed = slices.Grow(p.removed[:0], len(p.open))
	for i, degree := range p.degree {
		if degree < p.k {
			p.removed = append(p.removed, int32(i))
		}
	}
	p.cascade(0)
	for i, v := range p.open {
		if p.degree[i] >= p.k {
			p.state[v] = inCore
		}
	}

	const gone = math.MinInt32 / 2 // takes a degree below k for good
	for lightest := int32(len(p.open)) - 1; lightest >= 0; lightest-- {
		if p.degree[lightest] < p.k {
			continue
		}
		from := len(p.removed)
		p.removed = append(p.removed, lightest)
		p.degree[lightest] += gone
		p.cascade(from)
		if p.degree[lightest] == gone && !slices.ContainsFunc(p.removed[from:], func(i int32) bool { return p.degree[i] > 0 }) {
			cores = append(cores, pick(p.open, p.removed[from:]))
		}
	}
	p.open = slices.DeleteFunc(p.open, func(v int32) bool { return p.state[v] == inCore })
	return cores
}

// linkOpenNodes is where the time goes, and that in waiting for memory. So it
// reads the graph in its own order, and asks a small array about each neighbour.
func (p *peeler) linkOpenNodes() {
	for i, v := range p.open {
		p.state[v], p.place[v] = isOpen, int32(i)
	}
	p.rows = slices.Grow(p.rows[:0], len(p.open))[:len(p.open)]
	p.degree = slices.Grow(p.degree[:0], len(p.open))[:len(p.open)]
	parallel.For(p.threads, len(p.state), blockNodes, func(_, lo, hi int) {
		block := lo / blockNodes
		links := p.links[block][:0]
		for v := lo; ; v++ {
			skip := bytes.IndexByte(p.state[v:hi], isOpen)
			if v += skip; skip < 0 {
				break
			}
			neighbours, start := p.g.Neighbours(int32(v)), len(links)
			links = slices.Grow(links, len(neighbours))
			open, settled := keepOpen(links[start:cap(links)], neighbours, p.state)
			links = links[:start+open]
			p.rows[p.place[v]], p.degree[p.place[v]] = span{uint32(block), uint32(start), uint32(len(links))}, int32(open+settled)
		}
		for i, u := range links {
			links[i] = p.place[u]
		}
		p.links[block] = links
	})
}

// keepOpen copies the open nodes to dst, and counts them and those in the core.
// It has no branches, which would be coin tosses, and inlined it would run out of registers.
//
//go:noinline
func keepOpen(dst, nodes []int32, states []uint8) (open, settled int) {
	for _, u := range nodes {
		state := int(states[u])
		dst[open] = u
		open += state & isOpen
		settled += state & inCore >> 1
	}
	return open, settled
}

// cascade carries out the removals from the given one on, and those they cause.
func (p *peeler) cascade(from int) {
	for next := from; next < len(p.removed); next++ {
		row := p.rows[p.removed[next]]
		for _, u := range p.links[row.block][row.start:row.end] {
			if p.degree[u]--; p.degree[u] == p.k-1 {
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
