package learn

import (
	"context"
	"math"
	"slices"
)

// finish trains the networks that have a say on all the seeds, and returns the
// run that gives the embeddings with the recipe.
func (c *contest) finish(ctx context.Context) (*Recipe, *run, error) {
	for _, e := range c.networks {
		c.settleEpochs(e)
	}
	if favourite := c.networks[0]; favourite.Say > 0 && c.twin != nil {
		c.twin.Say = favourite.Say * c.twin.prior
		favourite.Say, c.twin.evidence = favourite.Say-c.twin.Say, favourite.evidence
		c.networks = slices.Insert(c.networks, 1, c.twin)
	}
	embedder := slices.MaxFunc(c.embedders(), bySay)
	chosen := slices.DeleteFunc(slices.Clone(c.networks), func(e *Entrant) bool { return e.Say == 0 || e == embedder })
	chosen = slices.Insert(chosen, 0, embedder)
	if err := c.trainOnAllSeeds(ctx, chosen); err != nil {
		return nil, nil, err
	}

	recipe := &Recipe{Rules: map[Rule]float64{}, Several: c.fitSeveral(), Wary: c.plan.adapts}
	for _, e := range chosen {
		for _, r := range e.runs {
			say := e.Say / float64(len(e.runs))
			// A miniature lacks links that would smooth a network's answers, so
			// the say that suited them is rescaled by how loud the real ones are.
			if r.fold.unlabelled {
				say *= meanMargin(e.evidence) / meanMargin(r.evidence)
			}
			recipe.Networks = append(recipe.Networks, Network{r.network, e.View, say})
		}
	}
	for _, e := range c.rules {
		if e.Say > 0 {
			recipe.Rules[Rule(e.Name)] = e.Say
		}
	}
	return recipe, chosen[0].runs[0], nil
}

// settleEpochs leaves e's runs as they were judged, and its Config with epochs in
// proportion to those that they took.
func (c *contest) settleEpochs(e *Entrant) {
	for i, r := range e.runs {
		r.network, r.History = e.judged[i].Network, e.judged[i].history
	}
	if len(e.runs) > 0 {
		e.Config.Epochs = max(1, e.Config.Epochs*len(e.runs[0].History)/e.runs[0].planned)
	}
}

// trainOnAllSeeds leaves each entrant with the runs that the recipe is to have.
func (c *contest) trainOnAllSeeds(ctx context.Context, chosen []*Entrant) error {
	const label = "training on all seeds"
	all := fold{train: c.task.Seeds}
	if c.plan.miniature > 0 {
		all.held, all.unlabelled = c.task.probes(c.Seed), true
	}
	var whole, sampled []*run
	for _, e := range chosen {
		if !c.plan.keepsJudged {
			e.runs = nil
		}
		// Copies from other random starts even out the luck of any one.
		copies := max(1, int(math.Round(float64(c.plan.copies)*e.Say/slices.MaxFunc(chosen, bySay).Say)))
		for len(e.runs) < copies {
			r := c.newRun(*e.Config, e.View, all, true)
			if e.runs = append(e.runs, r); c.plan.samples(r.config) {
				sampled = append(sampled, r)
			} else {
				whole = append(whole, r)
			}
		}
	}
	if len(sampled) > 0 {
		stage, folds, err := c.shrink(ctx, c.plan.sample, []fold{{train: c.task.Seeds}}, true)
		if err != nil {
			return err
		}
		for _, r := range sampled {
			r.fold = folds[0]
		}
		if err := stage.advance(ctx, label, sampled, 1); err != nil {
			return err
		}
	}
	return c.advance(ctx, label, whole, 1)
}
