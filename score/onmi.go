package score

import "github.com/kith/kith/internal/base/list"

// ONMI is the overlapping normalised mutual information of McDaid, Greene and
// Hurley (2011), normalised by the larger entropy. Strengths are ignored.
func (c *Comparison) ONMI() float64 {
	if c.Unassigned == c.Nodes || len(c.truth.Communities) == 0 {
		return 0
	}
	found, foundGivenTruth := c.found.entropies(c.truth, c.Nodes)
	truth, truthGivenFound := c.truth.entropies(c.found, c.Nodes)
	if max(found, truth) == 0 {
		return 1 // on both sides every community holds every node
	}
	return clamp((found - foundGivenTruth + truth - truthGivenFound) / 2 / max(found, truth))
}

// entropies sums over s's communities the entropy of being a member, alone and
// given the community of the other side that tells most about it.
func (s side) entropies(other side, nodes int) (alone, given float64) {
	h := func(count int) float64 { return surprise(float64(count) / float64(nodes)) }
	largestFirst := list.Ranked(other.sizes)
	met := make([]int, len(other.sizes)) // 1 + the last of s's communities to meet it

	for i, size := range s.sizes {
		own := h(size) + h(nodes-size)
		best := own
		try := func(otherSize, shared int) {
			agree := h(shared) + h(nodes-size-otherSize+shared)
			differ := h(size-shared) + h(otherSize-shared)
			if agree >= differ { // else it is more like the complement
				best = min(best, agree+differ-h(otherSize)-h(nodes-otherSize))
			}
		}
		for _, c := range s.shared[i] {
			met[c.with] = i + 1
			try(other.sizes[c.with], int(c.nodes))
		}
		// Disjoint communities pass that test only if they hold half the nodes
		// between them, which spares trying every pair.
		for _, j := range largestFirst {
			if 2*(size+other.sizes[j]) < nodes {
				break
			}
			if met[j] != i+1 {
				try(other.sizes[j], 0)
			}
		}
		alone += own
		given += best
	}
	return alone, given
}
