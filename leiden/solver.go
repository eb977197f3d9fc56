package leiden

import (
	"math/rand/v2"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/parallel"
)

// level is the input graph or a contraction of it. A contraction's neighbours
// are in no order, and the links inside a node count only towards its volume.
type level struct {
	graph.Graph
	volumes []float64
}

// solver holds the input and the scratch space that all levels and passes share.
type solver struct {
	base    *level
	volume  float64 // of the whole graph
	price   float64 // joining volumes a and b costs price × a × b of link weight
	rng     *rand.Rand
	threads int
	sweeps  int    // that move may spend on a large level, counted in sweeps of the base
	views   []view // one for each thread

	// If set, it is shown the next contraction, which it must not keep, with the
	// node there of each node of the base.
	onContraction func(l *level, nodeOf []int32)

	order, queue, sizes, piece, members []int32
	steps                               [lanes][]step // by lane
	moved                               []step        // in the last sweep
	leads                               []float32     // by node: how much better its community was than any other, less what may have changed since
	contracted                          graph.Graph
	blocks                              [][]end // the links of a contraction, before they are joined
}

// maxThreads bounds the views, each as long as the graph.
const maxThreads = 8

func newSolver(g *graph.Graph, options Options) *solver {
	n := g.Nodes()
	s := &solver{
		base:    &level{Graph: *g, volumes: make([]float64, n)},
		rng:     rand.New(rand.NewPCG(options.Seed, 0x1e1de2)),
		threads: min(parallel.Workers(options.Threads), maxThreads),
		sweeps:  options.sweeps(),
		moved:   make([]step, 0, n),
		leads:   make([]float32, n),
		order:   make([]int32, n),
		queue:   make([]int32, n+1),
		sizes:   make([]int32, n),
		piece:   make([]int32, n),
		members: make([]int32, n),
	}
	s.views = make([]view, s.threads)
	if len(g.Weights) > 0 {
		// Modularity ignores scale; this keeps sums of weights within float32.
		heaviest := kernel.Max(g.Weights)
		s.base.Weights = make([]float32, len(g.Weights))
		for at, w := range g.Weights {
			s.base.Weights[at] = w/heaviest + 1e-30 // never 0
		}
	}
	for v := range int32(n) {
		s.base.volumes[v] = s.base.Strength(v)
		s.volume += s.base.volumes[v]
	}
	// Volumes are rounded to one grid, on which all their sums are exact in any order.
	for v, volume := range s.base.volumes {
		s.base.volumes[v] = volume + 2*s.volume - 2*s.volume
	}
	return s
}

// shuffled is a random order of n nodes. On a large graph it keeps runs of
// consecutive nodes together, which spares most cache misses.
func (s *solver) shuffled(n int) []int32 {
	run := min(n/1024+1, 256)
	order := s.order[:0]
	for _, r := range s.rng.Perm(parallel.Blocks(n, run)) {
		first := len(order)
		for v := r * run; v < min(n, (r+1)*run); v++ {
			order = append(order, int32(v))
			last := len(order) - 1
			other := first + s.rng.IntN(last-first+1)
			order[last], order[other] = order[other], order[last]
		}
	}
	return order
}

// compact renumbers groups, which lie below len(group), from 0 and counts them.
func (s *solver) compact(group, order []int32) int {
	number := s.sizes[:len(group)]
	clear(number)
	var count int32
	for _, v := range order {
		c := group[v]
		if number[c] == 0 {
			count++
			number[c] = count
		}
		group[v] = number[c] - 1
	}
	return int(count)
}
