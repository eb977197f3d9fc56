package learn

import (
	"cmp"
	"math"
	"slices"

	"github.com/kith/kith/internal/base/tally"
)

const (
	// A source with less than this share of the sway is not worth running.
	leastSway = 0.08
	// Nor is one that lowers the held-back loss by less than this.
	leastGain = 0.005
)

// weigh fits the entrants' say, leaves out those with little, and fits again.
func (c *contest) weigh() {
	networks := running(c.networks)
	if !slices.ContainsFunc(networks, func(e *Entrant) bool { return e.prior > 0 }) {
		slices.MaxFunc(networks, byAccuracy).prior = 1
	}
	entrants := slices.Concat(networks, running(c.rules))
	// A decisive rule is trusted beside a network that seems as good: on a large
	// graph that is judged without the links between parts, which flatters it.
	if rules := running(c.rules); slices.ContainsFunc(rules, c.isDecisive) {
		best := slices.MaxFunc(rules, byAccuracy)
		best.prior = max(best.prior, 0.5)
	}
	// The prior is firm against noise, so it must yield to a clear upset.
	if best := slices.MaxFunc(entrants, byAccuracy); c.outdoes(best, slices.MaxFunc(entrants, byPrior)) {
		for _, e := range entrants {
			e.prior /= 4
		}
		best.prior = 1
	}
	loss := c.fitSay(entrants)
	leader := slices.MaxFunc(networks, bySay)
	leader.prior = max(leader.prior, 0.1)
	least := leastSway * totalSway(entrants)
	kept := slices.DeleteFunc(slices.Clone(entrants), func(e *Entrant) bool { return e != leader && e.sway() < least })
	// Every source costs a pass over the graph, so one that was not expected to help must show that it does.
	for _, e := range slices.SortedStableFunc(slices.Values(kept), bySay) {
		if e != leader && e.prior == 0 {
			others := slices.DeleteFunc(slices.Clone(kept), func(other *Entrant) bool { return other == e })
			if c.fitSay(others) < loss+leastGain {
				kept = others
			}
		}
	}
	for _, e := range entrants {
		e.Say = 0
	}
	c.fitSay(kept)
	// However little it is trusted, a network speaks for nodes that no link reaches.
	leader.Say = max(leader.Say, 0.01*slices.MaxFunc(kept, bySay).Say, 0.01)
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

// outdoes is a sign test at two standard errors, on the nodes where just one of a and b is right.
func (c *contest) outdoes(a, b *Entrant) bool {
	var wins, losses float64
	for i, v := range c.held {
		switch first, second := isRight(a.evidence.Row(i), c.truth.Of(v)), isRight(b.evidence.Row(i), c.truth.Of(v)); {
		case first && !second:
			wins++
		case second && !first:
			losses++
		}
	}
	return wins-losses > 2*math.Sqrt(wins+losses)
}

func byPrior(a, b *Entrant) int    { return cmp.Compare(a.prior, b.prior) }
func bySay(a, b *Entrant) int      { return cmp.Compare(a.Say, b.Say) }
func byAccuracy(a, b *Entrant) int { return cmp.Compare(*a.Accuracy, *b.Accuracy) }

func (c *contest) newPool(entrants []*Entrant) *pool {
	var sources []tally.Table
	var prior []float64
	for _, e := range entrants {
		sources, prior = append(sources, e.evidence), append(prior, e.prior)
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
