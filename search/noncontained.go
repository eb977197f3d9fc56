package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/graph"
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
	p := &peeler{g: pool.graph, k: int32(s.options.K), place: make([]int32, pool.size())}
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
	g     *graph.Graph
	k     int32
	open  []int32 // admitted, but not in the core; heaviest first
	place []int32 // by node: 0 if not admitted, settled if in the core, else 1 + its position in open

	// The open nodes' own graph, by position.
	ends    []int
	links   []int32
	degree  []int32 // counts settled neighbours and open ones that remain, also after the node has gone
	removed []int32
}

const settled = -1

// admit adds a batch of nodes, heaviest first. It then removes the lightest node
// of the new core, and whatever falls short of k neighbours, until the old core
// is left. It returns the removals that took a whole connected part, in that
// order, each with its lightest node first.
func (p *peeler) admit(batch []int32) (cores [][]int32) {
	for _, v := range batch {
		if p.g.Degree(v) >= int(p.k) {
			p.open = append(p.open, v)
		}
	}
	p.linkOpenNodes()
	p.removed = p.removed[:0]
	for i, degree := range p.degree {
		if degree < p.k {
			p.removed = append(p.removed, int32(i))
		}
	}
	p.cascade(0)
	for i, v := range p.open {
		if p.degree[i] >= p.k {
			p.place[v] = settled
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
	p.open = slices.DeleteFunc(p.open, func(v int32) bool { return p.place[v] == settled })
	return cores
}

func (p *peeler) linkOpenNodes() {
	for i, v := range p.open {
		p.place[v] = int32(i) + 1
	}
	p.ends, p.degree = append(p.ends[:0], 0), p.degree[:0]
	links, place := p.links[:0], p.place
	for _, v := range p.open {
		neighbours := p.g.Neighbours(v)
		free := slices.Grow(links, len(neighbours))
		row := free[len(links) : len(links)+len(neighbours)]
		var open, inCore uint32
		for _, u := range neighbours { // without branches, which would be coin tosses
			at := place[u]
			row[open] = at - 1
			open += uint32(-at) >> 31
			inCore += uint32(at) >> 31
		}
		links = free[:len(links)+int(open)]
		p.ends, p.degree = append(p.ends, len(links)), append(p.degree, int32(open+inCore))
	}
	p.links = links
}

// cascade carries out the removals from the given one on, and those they cause.
func (p *peeler) cascade(from int) {
	for next := from; next < len(p.removed); next++ {
		i := p.removed[next]
		for _, u := range p.links[p.ends[i]:p.ends[i+1]] {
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
