package learn

import (
	"slices"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/parallel"
)

// Pins is what the user has decided. The zero value leaves all to the plan.
type Pins struct {
	Only        *gnn.Config // the one network to train, with no rivals and no rules
	Deep        bool        // try only the networks that are made for depth
	Paper       bool        // cut the graph as InfACom-GCN does
	Parts       int
	FixedBatch  bool                        // Override sets Batch, which must not shrink to save memory
	FixedEpochs bool                        // it sets Epochs, which held-back loss must not change
	Override    func(gnn.Config) gnn.Config // has the last word on every network
}

// plan is what a fit will try. It follows from the sizes of the task, never
// from the clock or the threads, so that a fit can be repeated.
type plan struct {
	parts    int
	networks []candidate
	rules    map[Rule]float64 // each rule's prior say

	folds    int // to judge on, if there is no Val
	mostHeld int // in a fold
	// keepsJudged says that the networks that were judged have seen enough of
	// the seeds to serve in the recipe.
	keepsJudged bool
	rehearses   bool // they are cheap likenesses of those that will
	miniature   int  // the nodes to rehearse on; 0 for all
	sample      int  // the same for the networks that are kept; see samples

	adapts      bool // held-back loss decides how long the networks train
	copies      int  // of the leading network
	curvePoints int
	sideBySide  int // runs at a time, which changes no result
}

const (
	partsPerBatch = 2
	paperParts    = 10
	// Larger batches learn no more from a step, and leave the cache.
	mostBatchNodes = 1 << 16
	// Parts smaller than this lose too many of their links.
	leastPartNodes = 500
	leastSteps     = 60
	// runWork is what one network's training may cost before it is cut into
	// batches and shortened; see epochWork for the unit.
	runWork = 0.6e9
	// Below cheapWork a network is trained twice and judged on more seeds. With
	// Val, which needs no folds, so is one that costs up to about runWork.
	cheapWork = 0.8 * runWork
)

// newPlan plans within the given bytes, as far as more parts can; 0 is no limit.
func newPlan(size Size, pins Pins, memory int64) plan {
	var p plan
	if pins.Only != nil {
		p = namedPlan(size, pins)
	} else {
		if p = openPlan(size, pins); pins.Parts == 0 {
			p.planSample(size)
		}
	}
	if pins.Parts != 0 {
		p.recut(pins.Parts, partsPerBatch)
	}
	if pins.Override != nil {
		for i := range p.networks {
			p.networks[i].config = pins.Override(p.networks[i].config)
		}
	}
	p.parts = min(p.parts, size.Nodes)

	for memory > 0 && p.trainingBytes(size) > memory {
		switch {
		case p.sideBySide > 1:
			p.sideBySide = 1
		case !pins.FixedBatch && p.mostBatch() > partsPerBatch:
			p.recut(p.parts, p.mostBatch()/2)
		case pins.Parts == 0 && 2*p.parts*leastPartNodes <= size.Nodes:
			p.parts *= 2
		default:
			return p
		}
	}
	return p
}

// localViews lists those of the networks that train on this machine, Everything first.
func (p *plan) localViews(size Size) (views []View) {
	for _, network := range p.networks {
		if !size.isRemote(network.view) {
			views = append(views, network.view)
		}
	}
	slices.Sort(views)
	return slices.Compact(views)
}

// recut sets the parts, and a limit on how many make a batch.
func (p *plan) recut(parts, batch int) {
	p.parts = parts
	for i := range p.networks {
		c := &p.networks[i].config
		c.Batch = min(c.Batch, max(batch, partsPerBatch))
	}
}

func (p *plan) mostBatch() (most int) {
	for _, network := range p.networks {
		most = max(most, network.config.Batch)
	}
	return most
}

func namedPlan(size Size, pins Pins) plan {
	p := plan{parts: partsFor(parallel.Blocks(size.Nodes, mostBatchNodes)), mostHeld: mostHeld, keepsJudged: true, copies: 1, curvePoints: 50, sideBySide: 1}
	if pins.Paper {
		p.parts = paperParts
	}
	p.networks = []candidate{{name: string(pins.Only.Model), config: *pins.Only, prior: 1}}
	return p
}

func partsFor(batches int) int {
	if batches <= 1 {
		return 1
	}
	return batches * partsPerBatch
}

// openPlan enters networks with different beliefs about the data, as many and
// for as long as the size of the task allows.
func openPlan(size Size, pins Pins) plan {
	p := plan{rules: map[Rule]float64{Spread: 0, Settle: 0, Alternate: 0}, mostHeld: mostHeld, keepsJudged: true, adapts: !size.Anchored, curvePoints: 10, sideBySide: 1}
	p.networks = candidates(size, pins)
	if size.LinksOnly && !size.Anchored {
		p.networks[0].prior, p.rules[Spread], p.rules[Settle] = 0.2, 0.5, 0.3
	}
	if size.Links == 0 || size.Anchored {
		p.rules = nil
	}

	batches := make([]int, len(p.networks))
	for i := range p.networks {
		network := &p.networks[i]
		batches[i] = regroup(&network.config, size.seenBy(network.view))
	}
	p.parts = partsFor(max(slices.Max(batches), parallel.Blocks(size.Nodes, mostBatchNodes)))
	var work float64
	for i := range p.networks {
		c := &p.networks[i].config
		c.Batch = max(partsPerBatch, p.parts/batches[i])
		work = max(work, epochWork(*c, size.seenBy(p.networks[i].view))*float64(c.Epochs))
	}

	// Enough folds for a sound estimate where they are cheap, and a rough one where not.
	wanted := 200
	p.copies = 1
	if work > 2*runWork { // the race's own rounds make curve enough
		p.curvePoints = 1
	}
	if work < cheapWork || size.HasVal && work < 1.1*runWork {
		wanted, p.copies = 1000, 2
	}
	p.folds = min(foldCount, parallel.Blocks(wanted*foldCount, max(1, size.Seeds)))
	p.holdBack(size)
	if size.Nodes <= mostBatchNodes {
		p.sideBySide = sideBySide(size.Threads)
	}
	return p
}

// sideBySide is how many runs go at a time on a small graph, where a step is
// too little work to share well among threads.
func sideBySide(threads int) int { return min(parallel.Workers(threads), foldCount) }

// With many seeds a batch teaches nearly as much as the whole graph, unless most
// links leave it.
const (
	// A sparse graph makes up to fewBatches small batches, or more large ones.
	smallBatchNodes, largeBatchNodes, fewBatches = 2500, 6000, 8
	mostSparseDegree                             = 16 // tolokers and amazon-photo, with more, learn faster whole
	mostBatchFloats                              = 64 << 20
	// However many batches there are, the first training has at least the epochs that
	// make batchedSteps, within these bounds.
	batchedSteps, fewestEpochs, fewEpochs = 160, 8, 20
)

// regroup turns c's steps into epochs of batches, and returns how many batches.
func regroup(c *gnn.Config, size Size) (batches int) {
	if !size.hasManySeeds() {
		return shorten(c, size)
	}
	batches = parallel.Blocks(size.Nodes, min(mostBatchNodes, mostBatchFloats/(3*c.Layers*c.Hidden)))
	if 2*size.Links <= mostSparseDegree*size.Nodes {
		batches = max(batches, min(size.Nodes/smallBatchNodes, fewBatches), size.Nodes/largeBatchNodes)
	}
	c.Epochs = max(c.Epochs/batches, min(fewEpochs, max(fewestEpochs, batchedSteps/batches)))
	return batches
}

// shorten regroups a costly training into fewer epochs of several batches
// each, and returns how many batches.
func shorten(c *gnn.Config, size Size) (batches int) {
	steps, work, enoughEpochs := c.Epochs, runWork, 25
	if size.Anchored {
		work, enoughEpochs = work/3, enoughEpochs/3
	}
	leastEpochs := min(enoughEpochs, max(4, 300_000/max(1, size.Seeds)))
	c.Epochs = min(steps, max(leastEpochs, int(work/epochWork(*c, size))))
	// A batch needs seeds of most communities, or its step leads astray.
	most := min(size.Seeds/max(12, 2*size.Classes), size.Nodes/(partsPerBatch*leastPartNodes))
	most = min(most, int(epochWork(*c, size)/max(1, updateWork(*c, size))))
	batches = max(1, min(most, (steps+c.Epochs/2)/c.Epochs))
	if reach(*c, size) > mostBatchNodes {
		batches = max(batches, parallel.Blocks(size.Nodes, mostBatchNodes))
	}
	// With fewer steps than were asked for, each must be longer.
	c.Epochs = max(c.Epochs, min(steps, leastSteps)/batches)
	c.LR *= min(3, max(1, float64(steps)/float64(c.Epochs*batches)))
	return batches
}
