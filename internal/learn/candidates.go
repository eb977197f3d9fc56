package learn

import (
	"slices"

	"github.com/kith/kith/gnn"
)

// candidate is a network that a plan enters. Its Epochs are optimiser steps,
// which the plan may regroup into batches and the race may multiply.
type candidate struct {
	name   string
	config gnn.Config
	view   View
	prior  float64 // its say if the held-back seeds tell nothing
	// A twin is so like the favourite that a few seeds cannot tell them apart,
	// and yet the two together do better than either.
	twin bool
}

// candidates lists the networks worth trying on a task, the favourite first.
func candidates(size Size, pins Pins) []candidate {
	// A prior on the weights counts for less the more seeds there are, and must
	// not outweigh the pull of any one community.
	decay := 0.3 / float64(max(size.Seeds, 20*size.Classes, 150))
	hidden := hiddenUnits(size)
	network := func(name string, model gnn.Model, view View, change func(*gnn.Config)) candidate {
		c := gnn.Default(model)
		c.Hidden, c.Epochs, c.Decay, c.Consistency, c.NodeDropout = hidden, 100, decay/2, 0, 0
		if change(&c); size.Links == 0 {
			c.Steps = 0
		}
		return candidate{name: name, config: c, view: view}
	}

	// Linked nodes are alike, and unlabelled nodes should fall clearly on one side.
	smooth := network("appnp", gnn.APPNP, Everything, func(c *gnn.Config) {
		c.Epochs, c.Decay, c.Consistency, c.NodeDropout = 400, decay, 1, 0.5
	})
	// The same with more trust in its own answers.
	bold := smooth
	bold.name, bold.prior, bold.twin = "appnp-bold", 0.2, true
	bold.config.Consistency, bold.config.Decay = 2, 1.4*decay
	// Where seeds are scarce, their labels must travel further.
	far := smooth
	far.name, far.prior, far.twin = "appnp-far", 0.5, true
	far.config.Steps, far.config.Teleport, far.config.NodeDropout, far.config.Hidden = 14, 0.1, 0.6, min(hidden, max(16, 4*size.Classes))
	// Near neighbours only, which costs far less with many communities.
	near := network("appnp-near", gnn.APPNP, Everything, func(c *gnn.Config) { c.Steps, c.Dropout, c.Epochs = 2, 0.3, 200 })
	// Neighbours may say something other than the node does.
	sage := network("sage", gnn.SAGE, Everything, func(*gnn.Config) {})
	// Links say nothing.
	alone := network("attributes", gnn.APPNP, Everything, func(c *gnn.Config) { c.Steps = 0 })
	// What matters is how well a node is linked, or how large its numbers are.
	profile := network("profile", gnn.APPNP, Profile, func(c *gnn.Config) {
		c.Layers, c.Steps, c.Dropout, c.LR, c.Decay = 1, 0, 0, 0.05, 3*decay
	})
	// With seeds enough, anything about a node's surroundings can be learned.
	deep := network("residual", gnn.Residual, Own, func(c *gnn.Config) { *c = residual(size) })

	favourite, others := near, []candidate{sage, alone, profile}
	switch work := epochWork(smooth.config, size) * float64(smooth.config.Epochs); {
	case pins.Deep:
		favourite, others = network("gcnii", gnn.GCNII, Everything, func(c *gnn.Config) { *c = gnn.Default(gnn.GCNII) }), []candidate{deep}
		if size.Anchored {
			others = nil
		}
	case size.Anchored:
		// Cores never contradict each other. With a third of the training, search finds its fields as well on three graphs.
		favourite.config.Epochs, favourite.config.LR, others = leastSteps, 0.02, nil
	case size.hasManySeeds():
		// Hints and this teleport take a tenth off its loss on amazon-photo's val.
		c := &favourite.config
		c.Hints, c.Teleport, c.Decay, c.LR, c.Epochs = 0.7, 0.3, decay, deep.config.LR, deep.config.Epochs
		deep.prior = 0.5
		others = []candidate{deep, profile,
			network("profile-mlp", gnn.APPNP, Profile, func(c *gnn.Config) { c.Hidden, c.Steps, c.Dropout, c.LR, c.Decay = 32, 0, 0, 0.03, 2*decay }),
			network("profile-residual", gnn.Residual, Profile, func(c *gnn.Config) { *c = residual(size); c.Layers, c.Hidden = 2, 32 }),
		}
	case size.LinksOnly: // the features are propagated already
		favourite, others = alone, []candidate{profile}
		favourite.name = "structure"
	case work < runWork:
		favourite, others = smooth, slices.Insert(others, 0, bold)
	case work < 8*runWork && size.Nodes > 100*size.Seeds && size.Links > 0:
		favourite, others = smooth, slices.Insert(others, 0, far)
	case work < 16*runWork || size.Seeds < 10*size.Classes+500:
		favourite = smooth
	}
	others = slices.DeleteFunc(others, func(c candidate) bool {
		return c.view == Profile && size.ProfileCols == 0 || c.config.Model != gnn.APPNP && size.Links == 0
	})
	favourite.prior = 1
	for _, other := range others {
		favourite.prior -= other.prior
	}
	return slices.Insert(others, 0, favourite)
}

// hasUnknowns reports whether enough nodes are left to place for accuracy to be worth much time.
func (s Size) hasUnknowns() bool { return !s.Anchored && s.Nodes-s.Seeds >= s.Nodes/20 }

// hasManySeeds reports whether a deep network has enough to learn from, and is affordable.
func (s Size) hasManySeeds() bool {
	return s.hasUnknowns() && s.Seeds >= max(200, 40*s.Classes, s.Nodes/10) && fewEpochs*epochWork(residual(s), s) < mostWork/2
}

// residual is the deep network for a task.
func residual(size Size) gnn.Config {
	c := gnn.Default(gnn.Residual)
	// The fewer neighbours a node has, the further it must look to learn as much:
	// on minesweeper 12 layers gain a point of AUC on 6, and tolokers needs 2.
	const linksRead = 80
	c.Layers, c.Hidden, c.Epochs = min(10, max(2, linksRead*size.Nodes/max(1, 2*size.Links))), 32, 80
	if size.Classes > 8 || size.Seeds > 10_000 && size.DenseCols > 128 {
		c.Hidden = 64
	}
	if size.SparseCols > 0 { // words are many, and easily learned by heart
		c.Dropout = 0.5
	}
	return c
}

func hiddenUnits(size Size) int {
	hidden := 32
	if size.Classes > 16 || size.Seeds > 1000 {
		hidden = 64
	}
	if size.Classes > 128 {
		hidden = 128
	}
	// With far more words than nodes, a step is nearly all the update of the
	// first layer, whose weights the nodes are too few to determine.
	for size.SparseCols > 8*size.Nodes && hidden*size.SparseCols > 1<<19 && hidden/2 >= max(16, 2*size.Classes) {
		hidden /= 2
	}
	return hidden
}
