package learn

import (
	"cmp"
	"slices"

	"github.com/kith/kith/internal/base/tally"
)

// Every source costs a pass over the graph, and a network perhaps a training.
const (
	// A source with less than this share of the sway is not worth it.
	leastSway = 0.08
	// Nor is one that the plan did not favour, unless it lowers the loss by this
	// much over all the held-back nodes.
	leastGain = 4
)

// useful is the entrants that are worth their cost, and the one that is needed, if any.
func (c *contest) useful(entrants []*Entrant, needed *Entrant) []*Entrant {
	loss := c.fitSay(entrants)
	least := leastSway * totalSway(entrants)
	kept := slices.DeleteFunc(slices.Clone(entrants), func(e *Entrant) bool { return e != needed && e.sway() < least })
	for _, e := range slices.SortedStableFunc(slices.Values(kept), bySay) {
		if e != needed && e.prior == 0 && len(kept) > 1 {
			others := slices.DeleteFunc(slices.Clone(kept), func(other *Entrant) bool { return other == e })
			if c.fitSay(others) < loss+leastGain/float64(len(c.held)) {
				kept = others
			}
		}
	}
	return kept
}

// weigh gives the useful entrants their say.
func (c *contest) weigh() {
	entrants := running(slices.Concat(c.networks, c.rules))
	c.fitSay(entrants)
	embedder := slices.MaxFunc(c.embedders(), bySay)
	kept := c.useful(entrants, embedder)
	for _, e := range slices.Concat(c.networks, c.rules) {
		e.Say = 0
	}
	c.fitSay(kept)
	// However little it is trusted, a network speaks for nodes that no link reaches.
	embedder.Say = max(embedder.Say, 0.01*slices.MaxFunc(kept, bySay).Say, 0.01)
	c.accuracy = c.newPool(entrants).crossCheck()
}

// sway is how far e moves the sum: a source with a large say may speak softly.
func (e *Entrant) sway() float64 { return e.Say * meanMargin(e.evidence) }

func totalSway(entrants []*Entrant) (total float64) {
	for _, e := range entrants {
		total += e.sway()
	}
	return total
}

func bySay(a, b *Entrant) int  { return cmp.Compare(a.Say, b.Say) }
func byLoss(a, b *Entrant) int { return cmp.Compare(a.loss, b.loss) }

// newPool has the entrants' priors or, if none of them has one, trusts the best.
func (c *contest) newPool(entrants []*Entrant) *pool {
	var sources []tally.Table
	var prior []float64
	for _, e := range entrants {
		sources, prior = append(sources, e.evidence), append(prior, e.prior)
	}
	if slices.Max(prior) == 0 {
		prior[slices.Index(entrants, slices.MinFunc(entrants, byLoss))] = 1
	}
	return newPool(sources, prior, c.held, c.truth)
}

func (c *contest) fitSay(entrants []*Entrant) (loss float64) {
	says, loss := c.newPool(entrants).fit()
	for i, say := range says {
		entrants[i].Say = say
	}
	return loss
}
