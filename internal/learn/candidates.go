package learn

import (
	"slices"

	"github.com/kith/kith/gnn"
)

// candidate is a network that a plan enters.
type candidate struct {
	name   string
	config gnn.Config
	prior  float64 // its say if the held-back seeds tell nothing
	// A twin is so like the favourite that a few seeds cannot tell them apart,
	// and yet the two together do better than either.
	twin bool
}

// candidates lists the networks worth trying on a task, the favourite first.
// Their Epochs are optimiser steps, which the plan may regroup into batches.
func candidates(size Size) []candidate {
	// A prior on the weights counts for less the more seeds there are, and must
	// not outweigh the pull of any one community.
	decay := 0.3 / float64(max(size.Seeds, 20*size.Classes, 150))
	hidden := hiddenUnits(size)
	network := func(model gnn.Model, change func(*gnn.Config)) gnn.Config {
		c := gnn.Default(model)
		c.Hidden, c.Epochs, c.Decay, c.Consistency, c.NodeDropout = hidden, 100, decay/2, 0, 0
		change(&c)
		return c
	}

	// Linked nodes are alike, and unlabelled nodes should fall clearly on one side.
	smooth := network(gnn.APPNP, func(c *gnn.Config) {
		c.Epochs, c.Decay, c.Consistency, c.NodeDropout = 400, decay, 1, 0.5
	})
	// The same with more trust in its own answers.
	bold := smooth
	bold.Consistency, bold.Decay = 2, 1.4*decay
	// Where seeds are scarce, their labels must travel further.
	far := smooth
	far.Steps, far.Teleport, far.NodeDropout, far.Hidden = 14, 0.1, 0.6, min(hidden, max(16, 4*size.Classes))
	// Near neighbours only, which costs far less with many communities.
	near := network(gnn.APPNP, func(c *gnn.Config) { c.Steps, c.Dropout, c.Epochs = 2, 0.3, 200 })
	// Neighbours may say something other than the node does.
	sage := network(gnn.SAGE, func(*gnn.Config) {})
	// Links say nothing.
	alone := network(gnn.APPNP, func(c *gnn.Config) { c.Steps = 0 })

	rivals := []candidate{{name: "sage", config: sage}, {name: "attributes", config: alone}}
	if size.Links == 0 {
		smooth.Steps, bold.Steps, near.Steps, rivals = 0, 0, 0, rivals[1:]
	}
	favourite := func(name string, c gnn.Config, twins ...candidate) []candidate {
		first := candidate{name: name, config: c, prior: 1}
		for _, twin := range twins {
			first.prior -= twin.prior
		}
		return slices.Concat([]candidate{first}, twins, rivals)
	}
	switch work := epochWork(smooth, size) * float64(smooth.Epochs); {
	case size.Anchored:
		return favourite("appnp-near", near)[:1]
	case size.LinksOnly: // the features are propagated already
		return favourite("structure", alone)[:1]
	case work < runWork:
		return favourite("appnp", smooth, candidate{"appnp-bold", bold, 0.2, true})
	case work < 8*runWork && size.Nodes > 100*size.Seeds && size.Links > 0:
		return favourite("appnp", smooth, candidate{"appnp-far", far, 0.5, true})
	case work < 16*runWork || size.Seeds < 10*size.Classes+500:
		return favourite("appnp", smooth)
	}
	return favourite("appnp-near", near)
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
