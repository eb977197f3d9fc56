package shard

import (
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
)

const (
	// Shards drift apart with each step between merges, and small ones fastest. So a training
	// has at least so many rounds, and a round at most a step for so many nodes of a shard,
	// within bounds. With 8 steps, shards of 10,000 nodes in 150 communities lose 1.5 points.
	leastRounds, nodesPerStep = 50, 4000
	fewSteps, mostSteps       = 2, 32
	// Past so many steps, a training gains as much from larger batches as from more.
	enoughSteps = 1000
)

// stepsPerEpoch is one machine's, as the learning rate was chosen for them. A
// shard that has fewer batches goes through them more than once, but only to make
// up enoughSteps.
func (l *layout) stepsPerEpoch(epochs, batch int) int {
	own, whole := parallel.Blocks(l.parts, batch), parallel.Blocks(l.wholeParts, batch)
	return max(own, min(whole, parallel.Blocks(enoughSteps, epochs)))
}

// roundBounds lists the steps at which the rounds from one epoch to another
// start, and then their end. The first rounds are the shortest, since gradients
// then change fastest.
func (l *lesson) roundBounds(from, until, epochs, shardNodes int) []int {
	perEpoch := l.PerEpoch
	longest := min(parallel.Blocks(epochs*perEpoch, leastRounds), max(fewSteps, shardNodes/nodesPerStep), mostSteps)
	if l.turn != nil {
		longest = 1
	}
	var bounds []int
	for step := from * perEpoch; step < until*perEpoch; step += min(longest, 1+step/2) {
		bounds = append(bounds, step)
	}
	return append(bounds, until*perEpoch)
}

// seedShares is each shard's share of the seeds that are not held back.
func (c *Coordinator) seedShares(held []int32) []float32 {
	counts, total := make([]int, c.Shards), 0
	for _, v := range c.task.Seeds.Assigned() {
		if !list.Has(held, v) {
			counts[c.layout.owner[v]] += len(c.task.Seeds.Of(v))
			total += len(c.task.Seeds.Of(v))
		}
	}
	shares := make([]float32, c.Shards)
	for shard, count := range counts {
		shares[shard] = float32(count) / float32(max(1, total))
	}
	return shares
}
