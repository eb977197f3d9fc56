package learn

import (
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/parallel"
)

// With few seeds, every fold of them must be held back in turn. Those trainings
// only choose and calibrate, and would cost five times what the kept one does.
// So they are rehearsals: shorter and, on a large graph, only around the seeds.

const (
	// More held-back nodes than this cost time and change no choice.
	mostHeld = 8000
	// One seed in this many teaches next to nothing that the others do not, and
	// leastSliver of them are enough to judge by.
	sliver      = 20
	leastSliver = 500

	rehearsalSteps    = 120
	mostRehearsalRate = 0.03
	sampleSteps       = 200
	sampleRate        = 0.02

	nodesPerSeed        = 25 // in a miniature, if the graph has enough
	leastNodesPerSeed   = 8
	miniatureWork       = runWork / 8
	mostMiniatureFloats = 8 << 20 // of dense features
)

// holdBack decides how much to hold back, and what the judged networks are.
func (p *plan) holdBack(size Size) {
	if size.Anchored { // only one network's embeddings are wanted, so there is nothing to judge
		p.copies, p.folds = 1, 0
		return
	}
	if size.HasVal {
		p.folds = 1
		return
	}
	if spare := size.Seeds / sliver; spare >= leastSliver {
		p.folds, p.mostHeld = 1, min(spare, mostHeld)
		return
	}
	// With one seed a community nothing is judged. Without attributes a step
	// computes only the seeds, and is cheap already.
	p.keepsJudged, p.rehearses = false, p.folds > 1 && size.Seeds > size.Classes && !size.LinksOnly && !size.hasManySeeds()
	affordable := min(1, miniatureWork/(rehearsalSteps*epochWork(p.networks[0].config, size)))
	nodes := max(int(affordable*float64(size.Nodes)), min(nodesPerSeed*size.Seeds, size.Nodes/3), leastNodesPerSeed*size.Seeds)
	if p.rehearses && 2*nodes <= size.Nodes && nodes*size.DenseCols <= mostMiniatureFloats {
		p.miniature = nodes
	}
}

// planSample moves the favourite to a larger miniature, if the graph is so much
// larger than the seeds' surroundings that it could take only a few costly
// epochs. More steps on fewer nodes then learn more, in a third of the time.
func (p *plan) planSample(size Size) {
	c := &p.networks[0].config
	nodes := max(4*p.miniature, size.Nodes*c.Epochs/(3*sampleSteps))
	nodes = min(nodes, mostBatchNodes, mostMiniatureFloats/max(1, size.DenseCols))
	if p.miniature == 0 || c.Consistency == 0 || epochWork(*c, size)*float64(c.Epochs) < 4*runWork || 8*nodes > size.Nodes {
		return
	}
	p.sample, c.Epochs, c.Batch, c.LR = nodes, sampleSteps, p.parts, sampleRate
}

// samples reports whether a kept network trains on the sample. One without a
// loss on all nodes computes only what reaches a seed in any case.
func (p *plan) samples(c gnn.Config) bool { return p.sample > 0 && c.Consistency > 0 }

// rehearsal is c with fewer and longer steps. Those on a miniature are full-batch.
func (p *plan) rehearsal(c gnn.Config) gnn.Config {
	batches := parallel.Blocks(p.parts, c.Batch)
	steps := c.Epochs * batches
	if p.miniature > 0 {
		batches = 1
	}
	wanted := max(min(rehearsalSteps, 2*steps/3), c.Epochs/4, min(steps, leastSteps))
	c.Epochs = parallel.Blocks(wanted, batches)
	c.LR = max(c.LR, min(mostRehearsalRate, c.LR*min(2, float64(steps)/float64(wanted))))
	return c
}

// miniatureSize estimates the size of a miniature, taking its nodes to have
// twice the average links and words.
func miniatureSize(size Size, nodes int) Size {
	share := 2 * float64(nodes) / float64(size.Nodes)
	size.Nodes, size.Parts, size.SparseOnDisk, size.Remote = nodes, 1, false, false
	size.Links, size.SparseEntries = int(share*float64(size.Links)), int(share*float64(size.SparseEntries))
	return size
}
