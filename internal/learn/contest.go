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
	rules    []*Entrant
	accuracy *float64 // of the weighted sum
}

// Entrant is a network or a rule in a contest.
type Entrant struct {
	Name     string
	Config   *gnn.Config // nil for a rule
	Accuracy *float64    // nil if nothing was held back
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
	// A source with less than this share of the say is not worth running.
	leastSay = 0.08
	// Nor is one that lowers the held-back loss by less than this.
	leastGain = 0.005
)

func (s *session) newContest() *contest {
	c := &contest{session: s}
	c.folds, s.truth = s.task.folds(s.Seed)
	if !c.judgedOnVal() {
		c.folds = c.folds[:min(len(c.folds), s.plan.folds)]
	}
	for _, f := range c.folds {
		c.held = append(c.held, f.held...)
	}
	for _, candidate := range s.plan.networks {
		c.networks = append(c.networks, &Entrant{Name: candidate.name, Config: &candidate.config, prior: candidate.prior})
	}
	for _, rule := range Rules {
		if prior, entered := s.plan.rules[rule]; entered {
			c.rules = append(c.rules, &Entrant{Name: string(rule), prior: prior})
		}
	}
	return c
}

// judgedOnVal reports that the judged runs have learned from every seed.
func (c *contest) judgedOnVal() bool { return len(c.folds) == 1 && c.folds[0].train == c.task.Seeds }

// needsRetraining reports whether the seeds held back would teach anything:
// not if they are anchors, or a sliver of the rest.
func (c *contest) needsRetraining() bool {
	return !c.judgedOnVal() && !c.task.Anchored && 20*len(c.held) > len(c.task.Seeds.Communities)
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
	for _, e := range c.networks {
		for _, f := range c.folds {
			e.runs = append(e.runs, c.newRun(*e.Config, f))
		}
	}
	if len(c.networks) > 1 {
		if err := c.judgeNetworks(ctx, "comparing models", heatShare); err != nil {
			return err
		}
		c.stopStragglers()
	}
	if err := c.judgeNetworks(ctx, "training", 1); err != nil {
		return err
	}
	c.weigh()
	return nil
}

func (c *contest) judgeRules(ctx context.Context) error {
	if len(c.rules) == 0 {
		return nil
	}
	judge := newLinkJudge(c.task.Graph, c.Threads)
	byFold := map[Rule][]tally.Table{}
	wanted := func(rule Rule) bool {
		_, entered := c.plan.rules[rule]
		return entered
	}
	for i, f := range c.folds {
		c.Progress.Report("following links", i, len(c.folds))
		err := judge.judge(ctx, f.train, wanted, func(rule Rule, evidence tally.Table) {
			byFold[rule] = append(byFold[rule], pick(evidence, f.held))
		})
		if err != nil {
			return err
		}
	}
	for _, e := range c.rules {
		c.record(e, byFold[Rule(e.Name)])
	}
	return nil
}

func (c *contest) judgeNetworks(ctx context.Context, stage string, share float64) error {
	var runs []*run
	for _, e := range c.running() {
		runs = append(runs, e.runs...)
	}
	if err := c.advance(ctx, stage, runs, share); err != nil {
		return err
	}
	for _, e := range c.running() {
		var byFold []tally.Table
		for _, r := range e.runs {
			byFold = append(byFold, r.evidence)
		}
		c.record(e, byFold)
	}
	return nil
}

func (c *contest) running() []*Entrant {
	return slices.DeleteFunc(slices.Clone(c.networks), func(e *Entrant) bool { return e.Stopped })
}

func (c *contest) record(e *Entrant, byFold []tally.Table) {
	e.evidence = tally.Table{Width: byFold[0].Width}
	for _, r := range byFold {
		e.evidence.Slots = append(e.evidence.Slots, r.Slots...)
	}
	e.Accuracy = c.score(e.evidence)
}

func (c *contest) score(evidence tally.Table) *float64 {
	return new(accuracy(evidence, c.held, c.truth))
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
	for place, e := range order {
		if place >= c.plan.finalists || standing(e) < standing(order[0])-2*noise-0.02 {
			e.Stopped, e.runs = true, nil
		}
	}
}

// weigh fits the entrants' say, leaves out those with little, and fits again.
func (c *contest) weigh() {
	networks := c.running()
	if !slices.ContainsFunc(networks, func(e *Entrant) bool { return e.prior > 0 }) {
		slices.MaxFunc(networks, func(a, b *Entrant) int { return cmp.Compare(*a.Accuracy, *b.Accuracy) }).prior = 1
	}
	entrants := slices.Concat(networks, c.rules)
	total, loss := c.fitSay(entrants)
	leader := slices.MaxFunc(networks, bySay)
	leader.prior = max(leader.prior, 0.1)
	kept := slices.DeleteFunc(slices.Clone(entrants), func(e *Entrant) bool { return e != leader && e.Say < leastSay*total })
	// Every source costs a pass over the graph, so one that was not expected to help must show that it does.
	for _, e := range slices.SortedStableFunc(slices.Values(kept), bySay) {
		if e != leader && e.prior == 0 {
			others := slices.DeleteFunc(slices.Clone(kept), func(other *Entrant) bool { return other == e })
			if _, without := c.fitSay(others); without < loss+leastGain {
				kept = others
			}
		}
	}
	for _, e := range entrants {
		e.Say = 0
	}
	total, _ = c.fitSay(kept)
	// However little it is trusted, a network speaks for nodes that no link reaches.
	leader.Say = max(leader.Say, 0.01*total, 0.01)

	sum, tallies := tally.NewTable(len(c.held), 1), tally.ForWorkers(1, len(c.truth.Names))
	for i := range c.held {
		for _, e := range kept {
			tallies[0].AddRow(e.evidence.Row(i), float32(e.Say))
		}
		tallies[0].Drain(sum.Row(i))
	}
	c.accuracy = c.score(sum)
}

func bySay(a, b *Entrant) int { return cmp.Compare(a.Say, b.Say) }

func (c *contest) fitSay(entrants []*Entrant) (total, loss float64) {
	var sources []tally.Table
	var prior []float64
	for _, e := range entrants {
		sources, prior = append(sources, e.evidence), append(prior, e.prior)
	}
	says, loss := fitPool(sources, prior, c.held, c.truth)
	for i, say := range says {
		entrants[i].Say, total = say, total+say
	}
	return total, loss
}

// finish trains the networks that have a say on all the seeds, and returns the
// run that gives the embeddings with the recipe.
func (c *contest) finish(ctx context.Context) (*Recipe, *run, error) {
	chosen := slices.DeleteFunc(slices.Clone(c.networks), func(e *Entrant) bool { return e.Say == 0 })
	slices.SortStableFunc(chosen, func(a, b *Entrant) int { return bySay(b, a) })
	var fresh []*run
	for _, e := range chosen {
		if c.needsRetraining() {
			e.runs = nil
		}
		// Copies from other random starts even out the luck of any one.
		copies := max(1, int(math.Round(float64(c.plan.copies)*e.Say/chosen[0].Say)))
		for len(e.runs) < copies {
			e.runs = append(e.runs, c.newRun(*e.Config, fold{train: c.task.Seeds}))
			fresh = append(fresh, e.runs[len(e.runs)-1])
		}
	}
	if err := c.advance(ctx, "training on all seeds", fresh, 1); err != nil {
		return nil, nil, err
	}

	recipe := &Recipe{Rules: map[Rule]float64{}}
	for _, e := range chosen {
		for _, r := range e.runs {
			recipe.Networks = append(recipe.Networks, Network{r.network, e.Say / float64(len(e.runs))})
		}
	}
	for _, e := range c.rules {
		if e.Say > 0 {
			recipe.Rules[Rule(e.Name)] = e.Say
		}
	}
	return recipe, chosen[0].runs[0], nil
}
