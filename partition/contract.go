package partition

import (
	"slices"

	"github.com/kith/kith/internal/parallel"
)

// keptDegree is the mean degree below which a level is never thinned.
const keptDegree = 32

// contraction merges the nodes of a level that have the same parent.
type contraction struct {
	fine           *level
	parent         []int32
	members, start []int32   // parent c has members[start[c]:start[c+1]]
	share          []float32 // by parent: 1 over its size
	salt           uint32
}

// contract makes the level whose nodes are the parents of fine's nodes. Where
// merging removes few links, the least important are dropped, which keeps time
// and memory linear (Gottesbüren, Maas, Rosch, Sanders and Seemaier, 2025).
func (j *job) contract(fine *level, parent []int32, n int) (*level, error) {
	coarse := &level{sizes: make([]int32, n), total: fine.total}
	for v, p := range parent {
		coarse.sizes[p] += fine.sizes[v]
	}
	c := contraction{fine: fine, parent: parent, share: make([]float32, n), salt: uint32(j.draw())}
	c.members, c.start = groupBy(parent, n)
	for p, size := range coarse.sizes {
		c.share[p] = 1 / float32(size)
	}
	threshold := c.threshold(j.tallies[0].reserve(n), max(keptDegree*n, len(fine.Targets)/4, 1<<12))

	type piece struct {
		targets []int32
		weights []float32
	}
	block := 1 + n/(1+len(fine.Targets)>>15)
	pieces := make([]piece, parallel.Blocks(n, block))
	coarse.Offsets = make([]int64, n+1)
	err := j.each(n, block, n, func(t *tally, lo, hi int) {
		targets, weights := t.targets[:0], t.weights[:0]
		for p := int32(lo); p < int32(hi); p++ {
			before := len(targets)
			for _, q := range c.count(t, p) {
				if w := t.take(q); q != p && (threshold == 0 || c.importance(p, q, w) >= threshold) {
					targets, weights = append(targets, q), append(weights, w)
				}
			}
			coarse.Offsets[p+1] = int64(len(targets) - before)
		}
		t.targets, t.weights = targets, weights
		pieces[lo/block] = piece{slices.Clone(targets), slices.Clone(weights)}
	})
	if err != nil {
		return nil, err
	}
	for p := range n {
		coarse.Offsets[p+1] += coarse.Offsets[p]
	}
	if len(pieces) == 1 {
		coarse.Targets, coarse.Weights = pieces[0].targets, pieces[0].weights
		return coarse, nil
	}
	coarse.Targets, coarse.Weights = make([]int32, coarse.Offsets[n]), make([]float32, coarse.Offsets[n])
	return coarse, j.each(n, block, 0, func(_ *tally, lo, _ int) {
		copy(coarse.Targets[coarse.Offsets[lo]:], pieces[lo/block].targets)
		copy(coarse.Weights[coarse.Offsets[lo]:], pieces[lo/block].weights)
	})
}

// count tallies the links of p's members by parent.
func (c *contraction) count(t *tally, p int32) []int32 {
	for _, v := range c.members[c.start[p]:c.start[p+1]] {
		t.add(c.fine, v, c.parent)
	}
	return t.drain()
}

// importance ranks a link by its weight for each input node at its ends, so
// that small nodes keep their few links. It is the same from both ends.
func (c *contraction) importance(p, q int32, weight float32) uint64 {
	return rank(weight*(c.share[p]+c.share[q]), scramble(p*q+p+q, c.salt))
}

// threshold estimates, from a sample of parents, the importance that about
// budget link ends reach. It is 0 if all fit.
func (c *contraction) threshold(t *tally, budget int) uint64 {
	if len(c.fine.Targets) <= budget {
		return 0
	}
	n := len(c.share)
	stride := max(1, min(n/32, max(16, len(c.fine.Targets)>>15)))
	var sample []uint64
	for p := int32(0); int(p) < n; p += int32(stride) {
		for _, q := range c.count(t, p) {
			if w := t.take(q); q != p {
				sample = append(sample, c.importance(p, q, w))
			}
		}
	}
	keep := budget / stride
	if len(sample) <= keep*5/4 {
		return 0
	}
	step := 1 + len(sample)/512 // a quantile needs few values
	for i := range len(sample) / step {
		sample[i] = sample[i*step]
	}
	sample = sample[:len(sample)/step]
	slices.Sort(sample)
	return sample[max(0, len(sample)-1-keep/step)]
}
