package learn

import (
	"context"
	"math"
	"slices"
)

// finish trains the networks that have a say on all the seeds, and returns the
// run that gives the embeddings with the recipe.
func (c *contest) finish(ctx context.Context) (*Recipe, *run, error) {
	if favourite := c.networks[0]; favourite.Say > 0 && c.wantsTwin() {
		c.twin.Say = favourite.Say * c.twin.prior
		favourite.Say, c.twin.evidence = favourite.Say-c.twin.Say, favourite.evidence
		c.networks = slices.Insert(c.networks, 1, c.twin)
	}
	chosen := slices.DeleteFunc(slices.Clone(c.networks), func(e *Entrant) bool { return e.Say == 0 })
	slices.SortStableFunc(chosen, func(a, b *Entrant) int { return bySay(b, a) })
	if err := c.trainOnAllSeeds(ctx, chosen); err != nil {
		return nil, nil, err
	}

	recipe := &Recipe{Rules: map[Rule]float64{}}
	for _, e := range chosen {
		for _, r := range e.runs {
			say := e.Say / float64(len(e.runs))
			// A miniature lacks links that would smooth a network's answers, so
			// the say that suited them is rescaled by how loud the real ones are.
			if r.fold.unlabelled {
				say *= meanMargin(e.evidence) / meanMargin(r.evidence)
			}
			recipe.Networks = append(recipe.Networks, Network{r.network, say})
		}
	}
	for _, e := range c.rules {
		if e.Say > 0 {
			recipe.Rules[Rule(e.Name)] = e.Say
		}
	}
	return recipe, chosen[0].runs[0], nil
}

// wantsTwin denies one that reaches further, unless some rule shows that
// labels travel along the links.
func (c *contest) wantsTwin() bool {
	return c.twin != nil && (c.twin.Config.Steps <= c.networks[0].Config.Steps || slices.ContainsFunc(running(c.rules), func(e *Entrant) bool {
		return *e.Accuracy > c.chance()+2*noise(len(c.held))
	}))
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
		copies := max(1, int(math.Round(float64(c.plan.copies)*e.Say/chosen[0].Say)))
		for len(e.runs) < copies {
			r := c.newRun(*e.Config, all, true)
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
