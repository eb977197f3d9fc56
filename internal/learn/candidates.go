package learn

import "github.com/kith/kith/gnn"

// candidates lists the networks worth trying on a task, the favourite first.
// Their Epochs are optimiser steps, which the plan may regroup into batches.
func candidates(size Size) []candidate {
	// A prior on the weights counts for less the more seeds there are, and must
	// not outweigh the pull of any one community.
	decay := 0.3 / float64(max(size.Seeds, 20*size.Classes, 150))
	hidden := 32
	if size.Classes > 16 || size.Seeds > 1000 {
		hidden = 64
	}
	if size.Classes > 128 {
		hidden = 128
	}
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

	switch {
	case size.Anchored:
		return []candidate{{"appnp-near", near, 1}}
	case size.LinksOnly: // the features are propagated already
		return []candidate{{"structure", alone, 1}}
	}
	rivals := []candidate{{"sage", sage, 0}, {"attributes", alone, 0}}
	switch work := epochWork(smooth, size) * float64(smooth.Epochs); {
	case work < runWork:
		return append([]candidate{{"appnp", smooth, 0.8}, {"appnp-bold", bold, 0.2}}, rivals...)
	case work < 8*runWork && size.Nodes > 100*size.Seeds:
		return append([]candidate{{"appnp", smooth, 0.5}, {"appnp-far", far, 0.5}}, rivals...)
	case work < 16*runWork || size.Seeds < 10*size.Classes+500:
		return append([]candidate{{"appnp", smooth, 1}}, rivals...)
	}
	return append([]candidate{{"appnp-near", near, 1}}, rivals...)
}
