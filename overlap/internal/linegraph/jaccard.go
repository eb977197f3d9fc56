package linegraph

import (
	"context"
	"slices"

	"github.com/kith/kith/internal/base/parallel"
)

// similarities holds, for each star up to a degree limit, a square matrix with
// the Jaccard similarity of the far ends of every two of its links. A node
// counts as its own neighbour. The diagonal is zero.
type similarities struct {
	starts []int64
	values []float32
}

// of is the matrix of node k's star, followed by at least lanes more values.
func (s similarities) of(k int32) []float32 { return s.values[s.starts[k] : s.starts[k+1]+lanes] }

// pairCounter counts the neighbours that one node shares with others.
type pairCounter struct {
	network
	limit int

	// Walking a hub's star once for each of its neighbours would take quadratic
	// time, so shared hubs may be counted from each node's list of hubs instead.
	hubStarts []int64
	hubs      []int32
	listWork  []int64 // total length of the lists of a node's neighbours
}

// counts is one thread's scratch. Counts start from a floor that rises with
// each node, which saves clearing them.
type counts struct {
	nodes  []sharedWith
	marked []uint8
	floor  uint32
}

type sharedWith struct {
	count uint32
	size  float32 // degree + 1
}

func newSimilarities(ctx context.Context, net network, limit, threads int) (similarities, error) {
	n := net.Nodes()
	s := similarities{starts: make([]int64, n+1)}
	p := pairCounter{network: net, limit: limit, hubStarts: make([]int64, n+1), listWork: make([]int64, n)}
	for v := range int32(n) {
		s.starts[v+1] = s.starts[v]
		if d := int64(net.Degree(v)); !p.isHub(v) {
			s.starts[v+1] += d * d
		}
	}
	p.listHubs()
	s.values = make([]float32, s.starts[n]+lanes)
	scratch := make([]counts, threads)
	return s, parallel.Try(ctx, threads, n, net.block(), func(worker, lo, hi int) error {
		c := scratch[worker]
		if c.nodes == nil {
			c = counts{nodes: make([]sharedWith, n), marked: make([]uint8, n)}
			for v := range c.nodes {
				c.nodes[v].size = float32(net.Degree(int32(v)) + 1)
			}
		}
		for i := int32(lo); i < int32(hi); i++ {
			p.fillRows(s, i, &c)
		}
		scratch[worker] = c
		return nil
	})
}

func (p *pairCounter) isHub(v int32) bool { return p.Degree(v) > p.limit }

func (p *pairCounter) hubsOf(v int32) []int32 { return p.hubs[p.hubStarts[v]:p.hubStarts[v+1]] }

func (p *pairCounter) listHubs() {
	for v := range int32(p.Nodes()) {
		for _, u := range p.Neighbours(v) {
			if p.isHub(u) {
				p.hubs = append(p.hubs, u)
			}
		}
		p.hubStarts[v+1] = int64(len(p.hubs))
		if count := len(p.hubsOf(v)); count > 0 {
			for _, u := range p.Neighbours(v) {
				p.listWork[u] += int64(count)
			}
		}
	}
}

// fillRows writes node i's row in the star of each of its neighbours.
func (p *pairCounter) fillRows(s similarities, i int32, c *counts) {
	if len(p.hubsOf(i)) == p.Degree(i) {
		return
	}
	byList := p.listsAreCheaper(i)
	nodes, floor := c.nodes, c.floor
	for _, k := range p.Neighbours(i) {
		nodes[k].count = max(nodes[k].count, floor) + 2 // i and k themselves
		if byList && p.isHub(k) {
			c.marked[k] = 1
			continue
		}
		for _, j := range p.Neighbours(k) {
			nodes[j].count = max(nodes[j].count, floor) + 1
		}
	}
	size := nodes[i].size
	for _, k := range p.Neighbours(i) {
		if p.isHub(k) {
			continue
		}
		star := p.Neighbours(k)
		place, _ := slices.BinarySearch(star, i)
		row := s.of(k)[place*len(star):][:len(star)]
		for at, j := range star {
			count := nodes[j].count - floor
			if byList && j != i {
				for _, hub := range p.hubsOf(j) {
					count += uint32(c.marked[hub])
				}
			}
			shared := float32(int32(count))
			row[at] = shared / (size + nodes[j].size - shared)
		}
		row[place] = 0
	}
	for _, hub := range p.hubsOf(i) {
		c.marked[hub] = 0
	}
	c.floor += uint32(p.Degree(i) + 1)
}

func (p *pairCounter) listsAreCheaper(i int32) bool {
	if len(p.hubsOf(i)) == 0 {
		return false
	}
	var saved int64
	for _, k := range p.Neighbours(i) {
		if p.isHub(k) {
			saved += int64(p.Degree(k))
		} else {
			saved -= p.listWork[k] + 2*int64(p.Degree(k))
		}
	}
	return saved > 0
}
