package learn

import (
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

	// guess is how one would do by the sizes of the communities alone.
	guess struct{ loss, errors float64 }
}

// Entrant is a network or a rule in a contest.
type Entrant struct {
	Name     string
	Config   *gnn.Config // nil for a rule
	View     View
	Accuracy *float64 // nil if it was not judged
	Stopped  bool
	Say      float64

	prior    float64     // its say if the held-back seeds tell nothing
	runs     []*run      // a network's, one for each fold
	judged   []judged    // beside runs
	evidence tally.Table // on contest.held

	loss float64 // there, once it is calibrated
	gain float64 // how far the loss fell in the last round
}

func (s *session) newContest() *contest {
	c := &contest{session: s}
	c.folds, s.truth = s.task.folds(s.Seed, s.plan.folds, s.plan.mostHeld)
	for _, f := range c.folds {
		c.held = append(c.held, f.held...)
	}
	held := s.truth.Pick(c.held)
	c.guess.errors = 1
	for _, members := range held.Sizes() {
		if share := float64(members) / float64(len(held.Communities)); members > 0 {
			c.guess.loss, c.guess.errors = c.guess.loss-share*math.Log(share), min(c.guess.errors, 1-share)
		}
	}
	for _, candidate := range s.plan.networks {
		e := &Entrant{Name: candidate.name, Config: &candidate.config, View: candidate.view, prior: candidate.prior}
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
	if err := c.race(ctx); err != nil {
		return err
	}
	c.weigh()
	return nil
}

// decisiveErrors is the share of a guess's errors that leaves no rival worth its
// training: it could gain no more than that.
const decisiveErrors = 0.025

// isDecisive reports whether e's errors are two standard errors below that share.
func (c *contest) isDecisive(e *Entrant) bool {
	allowed := decisiveErrors * c.guess.errors
	return 1-*e.Accuracy < allowed-2*math.Sqrt(allowed/float64(len(c.held)))
}

func (c *contest) judgeRules(ctx context.Context) error {
	if len(c.rules) == 0 {
		return nil
	}
	judge, entrants := newLinkJudge(c.task.Graph, c.size.Classes, c.Threads), map[Rule]*Entrant{}
	for _, e := range c.rules {
		entrants[Rule(e.Name)] = e
	}
	for i, f := range c.folds {
		c.Progress.Report("following links", i, len(c.folds))
		err := judge.judge(ctx, f.train, func(rule Rule) bool { return entrants[rule] != nil }, func(rule Rule, shares tally.Table) {
			e := entrants[rule]
			if c.record(e, evidenceOn(f.held, shares, len(c.truth.Names))); rule == Spread && *e.Accuracy >= alikeAccuracy {
				delete(entrants, Alternate)
			}
		})
		if err != nil {
			return err
		}
	}
	c.rules = slices.DeleteFunc(c.rules, func(e *Entrant) bool { return entrants[Rule(e.Name)] == nil })
	for _, e := range c.rules {
		c.measure(e)
	}
	return nil
}

// Where Spread is this accurate, linked nodes do not tend to differ, and Alternate is
// not tried. That saves a third of the rules' time.
const alikeAccuracy = 0.75

func running(entrants []*Entrant) []*Entrant {
	return slices.DeleteFunc(slices.Clone(entrants), func(e *Entrant) bool { return e.Stopped })
}

// embedders are the networks that could give the embeddings. A search needs
// nodes with like attributes to lie together, which a profile does not show.
func (c *contest) embedders() []*Entrant {
	return slices.DeleteFunc(running(c.networks), func(e *Entrant) bool { return e.View == Profile })
}

// record adds the next fold's evidence to e's, and scores e on the folds so far.
func (c *contest) record(e *Entrant, evidence tally.Table) {
	e.evidence = tally.Table{Width: evidence.Width, Slots: append(e.evidence.Slots, evidence.Slots...)}
	e.Accuracy = new(accuracy(e.evidence, c.held[:len(e.evidence.Slots)/evidence.Width], c.truth))
}

// measure sets e's loss, at the say that suits it alone. A network that grows
// too sure of itself as it grows more accurate is then seen to improve.
func (c *contest) measure(e *Entrant) {
	_, e.loss = newPool([]tally.Table{e.evidence}, []float64{1}, c.held, c.truth).fit()
}
