package partition

import (
	"slices"

	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
)

// keptDegree is the mean degree below which a level is never thinned.
const keptDegree = 32

// contraction merges the nodes of a level that have the same parent.
type contraction struct {
	fine           *level
	parent         []int32
	members, start []int32   // parent c has members[start[c]:start[c+1]]
	share          []float32 // by parent: 1 over its size
	threshold      uint64    // the least importance of a link that is kept
	salt           uint32
}

// contract makes the level whose nodes are the n parents of fine's nodes. If it
// would have more than budget link ends and be dense too, the least important
// links are dropped, which keeps time and memory linear (Gottesbüren, Maas,
// Rosch, Sanders and Seemaier, 2025).
func (j *job) contract(fine *level, parent []int32, n, budget int) (*level, error) {
	coarse := &level{sizes: make([]int32, n), total: fine.total}
	for v, p := range parent {
		coarse.sizes[p] += fine.sizes[v]
	}
	c := contraction{fine: fine, parent: parent, share: make([]float32, n), salt: uint32(j.draw())}
	c.members, c.start = groupBy(parent, n)
	for p, size := range coarse.sizes {
		c.share[p] = 1 / float32(size)
	}
	ends := c.fitInto(j.tallies[0].Reserve(n), max(budget, keptDegree*n, 1<<12))
	coarse.thinned = c.threshold > 0
	coarse.Offsets, coarse.Targets, coarse.Weights = make([]int64, n+1), make([]int32, 0, ends), make([]float32, 0, ends)

	// Working in waves keeps the pieces small beside the level they add up to.
	block := 1 + n/(1+len(fine.Targets)>>14)
	wave := block * len(j.pieces)
	for first := 0; first < n; first += wave {
		count := min(wave, n-first)
		err := j.each(count, block, n, func(t *tally.Tally, lo, hi int) {
			c.merge(t, int32(first+lo), coarse.Offsets[first+lo+1:first+hi+1], &j.pieces[lo/block])
		})
		if err != nil {
			return nil, err
		}
		for _, piece := range j.pieces[:parallel.Blocks(count, block)] {
			coarse.Targets, coarse.Weights = append(coarse.Targets, piece.targets...), append(coarse.Weights, piece.weights...)
		}
	}
	for p := range n {
		coarse.Offsets[p+1] += coarse.Offsets[p]
	}
	return coarse, nil
}

// piece is the links of a run of parents.
type piece struct {
	targets []int32
	weights []float32
}

// merge finds the links and degrees of the parents from first on.
func (c *contraction) merge(t *tally.Tally, first int32, degrees []int64, into *piece) {
	targets, weights := into.targets[:0], into.weights[:0]
	for i := range degrees {
		p, before := first+int32(i), len(targets)
		for _, q := range c.count(t, p) {
			if w := t.Take(q); q != p && (c.threshold == 0 || c.importance(p, q, w) >= c.threshold) {
				targets, weights = append(targets, q), append(weights, w)
			}
		}
		degrees[i] = int64(len(targets) - before)
	}
	*into = piece{targets, weights}
}

// count tallies the links of p's members by parent.
func (c *contraction) count(t *tally.Tally, p int32) []int32 {
	for _, v := range c.members[c.start[p]:c.start[p+1]] {
		t.AddLabels(c.parent, c.fine.Neighbours(v), c.fine.WeightsOf(v))
	}
	return t.Release()
}

// importance ranks a link by its weight for each input node at its ends, so
// that small nodes keep their few links. It is the same from both ends.
func (c *contraction) importance(p, q int32, weight float32) uint64 {
	return rank(weight*(c.share[p]+c.share[q]), scramble(p*q+p+q, c.salt))
}

// fitInto sets the threshold, from a sample of parents, so that about budget
// link ends are kept. It returns a generous estimate of their number.
func (c *contraction) fitInto(t *tally.Tally, budget int) int {
	if len(c.fine.Targets) <= budget {
		return len(c.fine.Targets)
	}
	n := len(c.share)
	stride := max(1, min(n/32, max(16, len(c.fine.Targets)>>15)))
	var sample []uint64
	for p := int32(0); int(p) < n; p += int32(stride) {
		for _, q := range c.count(t, p) {
			if w := t.Take(q); q != p {
				sample = append(sample, c.importance(p, q, w))
			}
		}
	}
	keep := budget / stride
	if len(sample) <= keep*5/4 {
		return len(sample) * stride * 5 / 4
	}
	step := 1 + len(sample)/1024 // a quantile needs few values
	for i := range len(sample) / step {
		sample[i] = sample[i*step]
	}
	sample = sample[:len(sample)/step]
	slices.Sort(sample)
	c.threshold = sample[max(0, len(sample)-1-keep/step)]
	return budget * 5 / 4
}
