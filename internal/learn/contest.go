package learn

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/tally"
)

// contest judges sources of evidence on held-back seeds.
type contest struct {
	*session
	folds    []fold
	held     []int32 // of every fold in turn
	networks []*Entrant
	twin     *Entrant // of the first network, if it shares that one's say and is not judged
	rules    []*Entrant
	accuracy float64 // of the weighted sum
}

// Entrant is a network or a rule in a contest.
type Entrant struct {
	Name     string
	Config   *gnn.Config // nil for a rule
	Accuracy *float64    // nil if it was not judged
	Stopped  bool
	Say      float64

	prior    float64     // its say if the held-back seeds tell nothing
	runs     []*run      // a network's, one for each fold
	evidence tally.Table // on contest.held
}

const (
	// Networks are compared after this share of their epochs, and those far
	// behind stop.
	heatShare = 0.25
	// Once a source is surely this accurate, no rival is worth its training.
	decisiveAccuracy = 0.98
	// Where spreading is this accurate, linked nodes do not tend to differ.
	alikeAccuracy = 0.75
)

func (s *session) newContest() *contest {
	c := &contest{session: s}
	c.folds, s.truth = s.task.folds(s.Seed, s.plan.folds, s.plan.mostHeld)
	for _, f := range c.folds {
		c.held = append(c.held, f.held...)
	}
	for _, candidate := range s.plan.networks {
		e := &Entrant{Name: candidate.name, Config: &candidate.config, prior: candidate.prior}
		if candidate.twin && s.plan.rehearses {
			c.twin = e
			c.networks[0].prior += e.prior
		} else {
			c.networks = append(c.networks, e)
		}
	}
	for _, rule := range Rules {
		if prior, entered := s.plan.rules[rule]; entered {
			c.rules = append(c.rules, &Entrant{Name: string(rule), prior: prior})
		}
	}
	return c
}

// hold gives each entrant its say.
func (c *contest) hold(ctx context.Context) error {
	if len(c.held) == 0 {
		for _, e := range slices.Concat(c.networks, c.rules) {
			e.Say = e.prior
		}
		return nil
	}
	if err := c.judgeRules(ctx); err != nil {
		return err
	}
	if slices.ContainsFunc(c.rules, c.isDecisive) {
		c.networks = c.networks[:1]
		// It is trusted beside a network that seems as good, since on a large graph
		// that is judged without the links between parts, which flatters it.
		best := slices.MaxFunc(c.rules, byAccuracy)
		best.prior = max(best.prior, 0.5)
	}
	stage, err := c.enterRuns(ctx)
	if err != nil {
		return err
	}
	if len(c.networks) > 1 {
		if err := c.judgeNetworks(ctx, stage, "comparing models", heatShare); err != nil {
			return err
		}
		c.stopStragglers()
	}
	if err := c.judgeNetworks(ctx, stage, "training", 1); err != nil {
		return err
	}
	c.weigh()
	return nil
}

// isDecisive reports whether e is two standard errors above decisiveAccuracy.
func (c *contest) isDecisive(e *Entrant) bool {
	return *e.Accuracy > decisiveAccuracy+2*math.Sqrt(decisiveAccuracy*(1-decisiveAccuracy)/float64(len(c.held)))
}

func (c *contest) judgeRules(ctx context.Context) error {
	if len(c.rules) == 0 {
		return nil
	}
	judge, entrants := newLinkJudge(c.task.Graph, c.Threads), map[Rule]*Entrant{}
	for _, e := range c.rules {
		entrants[Rule(e.Name)] = e
	}
	for i, f := range c.folds {
		c.Progress.Report("following links", i, len(c.folds))
		err := judge.judge(ctx, f.train, func(rule Rule) bool { return entrants[rule] != nil }, func(rule Rule, shares tally.Table) {
			c.record(entrants[rule], evidenceOn(f.held, shares, len(c.truth.Names)))
			if rule == Spread && *entrants[rule].Accuracy >= alikeAccuracy {
				delete(entrants, Alternate)
			}
		})
		if err != nil {
			return err
		}
	}
	c.rules = slices.DeleteFunc(c.rules, func(e *Entrant) bool { return entrants[Rule(e.Name)] == nil })
	return nil
}

// enterRuns gives each network a run for each fold, and returns the session
// that trains them: the contest's own, or that of a miniature.
func (c *contest) enterRuns(ctx context.Context) (stage *session, err error) {
	stage, folds := c.session, c.folds
	if c.plan.miniature > 0 {
		if stage, folds, err = c.shrink(ctx, folds); err != nil {
			return nil, err
		}
	}
	for _, e := range c.networks {
		config := *e.Config
		if c.plan.rehearses {
			config = c.plan.rehearsal(config)
		}
		for _, f := range folds {
			e.runs = append(e.runs, c.newRun(config, f, c.plan.keepsJudged))
		}
	}
	return stage, nil
}

func (c *contest) judgeNetworks(ctx context.Context, stage *session, label string, share float64) error {
	var runs []*run
	for _, e := range c.running() {
		runs = append(runs, e.runs...)
	}
	if err := stage.advance(ctx, label, runs, share); err != nil {
		return err
	}
	for _, e := range c.running() {
		e.evidence = tally.Table{}
		for _, r := range e.runs {
			c.record(e, r.evidence)
		}
	}
	return nil
}

func (c *contest) running() []*Entrant {
	return slices.DeleteFunc(slices.Clone(c.networks), func(e *Entrant) bool { return e.Stopped })
}

// record adds the next fold's evidence to e's, and scores e on the folds so far.
func (c *contest) record(e *Entrant, evidence tally.Table) {
	e.evidence = tally.Table{Width: evidence.Width, Slots: append(e.evidence.Slots, evidence.Slots...)}
	e.Accuracy = new(accuracy(e.evidence, c.held[:len(e.evidence.Slots)/evidence.Width], c.truth))
}

// stopStragglers keeps the networks that may yet be the best, as many as the
// plan can afford. One that the plan favours starts a standard error ahead.
func (c *contest) stopStragglers() {
	noise := 0.5 / math.Sqrt(float64(len(c.held)))
	standing := func(e *Entrant) float64 {
		if e.prior > 0 {
			return *e.Accuracy + noise + 0.01
		}
		return *e.Accuracy
	}
	order := slices.SortedStableFunc(slices.Values(c.networks), func(a, b *Entrant) int {
		return cmp.Compare(standing(b), standing(a))
	})
	finalists := c.plan.finalists
	if c.isDecisive(order[0]) {
		finalists = 1
	}
	for place, e := range order {
		if c.plan.rehearses && e == c.networks[0] {
			continue // it is slow to start, and a rehearsal's heat is short
		}
		if place >= finalists || standing(e) < standing(order[0])-2*noise-0.02 {
			e.Stopped, e.runs = true, nil
		}
	}
}

// finish trains the networks that have a say on all the seeds, and returns the
// run that gives the embeddings with the recipe.
func (c *contest) finish(ctx context.Context) (*Recipe, *run, error) {
	if favourite := c.networks[0]; c.twin != nil && favourite.Say > 0 {
		c.twin.Say = favourite.Say * c.twin.prior
		favourite.Say, c.twin.evidence = favourite.Say-c.twin.Say, favourite.evidence
		c.networks = slices.Insert(c.networks, 1, c.twin)
	}
	chosen := slices.DeleteFunc(slices.Clone(c.networks), func(e *Entrant) bool { return e.Say == 0 })
	slices.SortStableFunc(chosen, func(a, b *Entrant) int { return bySay(b, a) })
	var fresh []*run
	all := fold{train: c.task.Seeds}
	// A miniature lacks links that would smooth a network's answers, so the say
	// that suited them is rescaled by how loud the real network's are.
	if c.plan.miniature > 0 {
		all.held, all.unlabelled = c.task.probes(c.Seed), true
	}
	for _, e := range chosen {
		e.runs = slices.DeleteFunc(e.runs, func(r *run) bool { return !r.kept })
		// Copies from other random starts even out the luck of any one.
		copies := max(1, int(math.Round(float64(c.plan.copies)*e.Say/chosen[0].Say)))
		for len(e.runs) < copies {
			e.runs = append(e.runs, c.newRun(*e.Config, all, true))
			fresh = append(fresh, e.runs[len(e.runs)-1])
		}
	}
	if err := c.advance(ctx, "training on all seeds", fresh, 1); err != nil {
		return nil, nil, err
	}

	recipe := &Recipe{Rules: map[Rule]float64{}}
	for _, e := range chosen {
		for _, r := range e.runs {
			say := e.Say / float64(len(e.runs))
			if all.unlabelled {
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
