package learn

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/tally"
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
	// The cheaper side goes first, and may spare the other some work.
	sides := []func(context.Context) error{c.judgeRules, c.race}
	if c.plan.miniature > 0 {
		slices.Reverse(sides)
	}
	for _, judge := range sides {
		if err := judge(ctx); err != nil {
			return err
		}
	}
	c.weigh()
	return nil
}

// race trains the networks on the folds, and stops those that fall behind.
func (c *contest) race(ctx context.Context) error {
	if slices.ContainsFunc(c.rules, c.isDecisive) {
		c.networks = c.networks[:1]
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
	if err := c.judgeNetworks(ctx, stage, "training", 1); err != nil || !c.plan.rejudges {
		return err
	}
	return c.rejudge(ctx, c.networks[0])
}

// isDecisive reports whether e is two standard errors above decisiveAccuracy.
func (c *contest) isDecisive(e *Entrant) bool {
	return e.Accuracy != nil && *e.Accuracy > decisiveAccuracy+2*math.Sqrt(decisiveAccuracy*(1-decisiveAccuracy)/float64(len(c.held)))
}

// isHopeless reports whether a rule, on the folds so far, is surely behind the
// favourite network and has under a third of its lead over chance.
func (c *contest) isHopeless(rule *Entrant) bool {
	favourite, judged := c.networks[0].Accuracy, len(rule.evidence.Slots)/rule.evidence.Width
	return favourite != nil && *rule.Accuracy < min(*favourite-3*noise(judged), c.chance()+(*favourite-c.chance())/3)
}

func (c *contest) chance() float64 { return 1 / float64(len(c.truth.Names)) }

// noise bounds the standard error of an accuracy on so many nodes.
func noise(nodes int) float64 { return 0.5 / math.Sqrt(float64(nodes)) }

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
		err := judge.judge(ctx, f.train, func(rule Rule) bool { return entrants[rule] != nil && !entrants[rule].Stopped }, func(rule Rule, shares tally.Table) {
			e := entrants[rule]
			c.record(e, evidenceOn(f.held, shares, len(c.truth.Names)))
			e.Stopped = i+1 < len(c.folds) && c.isHopeless(e)
			if rule == Spread && *e.Accuracy >= alikeAccuracy {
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
		if stage, folds, err = c.shrink(ctx, c.plan.miniature, folds, c.plan.rejudges); err != nil {
			return nil, err
		}
	}
	for _, e := range c.networks {
		config := *e.Config
		if c.plan.rehearses {
			config = c.plan.rehearsal(config)
		}
		for _, f := range folds {
			e.runs = append(e.runs, c.newRun(config, f, c.plan.keepsJudged || c.plan.rejudges && e == c.networks[0]))
		}
	}
	return stage, nil
}

func (c *contest) judgeNetworks(ctx context.Context, stage *session, label string, share float64) error {
	var runs []*run
	for _, e := range running(c.networks) {
		runs = append(runs, e.runs...)
	}
	if err := stage.advance(ctx, label, runs, share); err != nil {
		return err
	}
	for _, e := range running(c.networks) {
		e.evidence = tally.Table{}
		for _, r := range e.runs {
			c.record(e, r.evidence)
		}
	}
	return nil
}

func running(entrants []*Entrant) []*Entrant {
	return slices.DeleteFunc(slices.Clone(entrants), func(e *Entrant) bool { return e.Stopped })
}

// record adds the next fold's evidence to e's, and scores e on the folds so far.
func (c *contest) record(e *Entrant, evidence tally.Table) {
	e.evidence = tally.Table{Width: evidence.Width, Slots: append(e.evidence.Slots, evidence.Slots...)}
	e.Accuracy = new(accuracy(e.evidence, c.held[:len(e.evidence.Slots)/evidence.Width], c.truth))
}

// stopStragglers keeps the networks that may yet be the best, as many as the
// plan can afford. One that the plan favours starts a standard error ahead.
func (c *contest) stopStragglers() {
	noise := noise(len(c.held))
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
