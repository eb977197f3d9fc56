package learn

import (
	"context"
	"math"
	"slices"

	"github.com/kith/kith/gnn"
)

// Networks train in rounds, each as long as all before it. After a round a network
// stops if it has no say and is not catching up. At the end of its epochs it
// takes as many again if the last half of them lowered its held-back loss.

const (
	// firstRound is the share of its epochs after which a network is first judged.
	firstRound = 0.25
	// A change in the loss counts once it is this share of it, and this much over
	// all the held-back nodes. So the more is held back, the more patient a fit is.
	notableShare, notableTotal = 0.02, 25
	// A training is doubled at most three times. minesweeper gains from three more,
	// but only from an AUC of 99.
	mostGrowth = 8
	// No training is lengthened past this; see epochWork for the unit.
	mostWork = 200e9
)

// race trains the networks on the folds.
func (c *contest) race(ctx context.Context) error {
	if slices.ContainsFunc(c.rules, c.isDecisive) {
		c.networks = c.networks[:1]
	}
	stage, err := c.enterRuns(ctx)
	if err != nil {
		return err
	}
	share := 1.0
	if c.plan.adapts {
		share = firstRound
	}
	for training := c.networks; len(training) > 0; share = min(1, 2*share) {
		var runs []*run
		for _, e := range training {
			runs = append(runs, e.runs...)
		}
		if err := stage.advance(ctx, "training", runs, share); err != nil {
			return err
		}
		for _, e := range training {
			c.review(e)
		}
		training = c.goingOn(training, share == 1)
	}
	return nil
}

// enterRuns gives each network a run for each fold, and returns the session
// that trains them: the contest's own, or that of a miniature.
func (c *contest) enterRuns(ctx context.Context) (stage *session, err error) {
	stage, folds := c.session, c.folds
	if c.plan.miniature > 0 {
		if stage, folds, err = c.shrink(ctx, c.plan.miniature, folds, false); err != nil {
			return nil, err
		}
	}
	for _, e := range c.networks {
		config := *e.Config
		if c.plan.rehearses {
			config = c.plan.rehearsal(config)
		}
		for _, f := range folds {
			r := c.newRun(config, e.View, f, c.plan.keepsJudged)
			e.runs, r.races = append(e.runs, r), c.plan.adapts
		}
		e.loss = c.guess.loss
	}
	return stage, nil
}

// review scores e after a round. If that made it worse, e goes back to where it was,
// unless it has a consistency loss: that raises the held-back loss and the accuracy
// together, and to go back costs pubmed a point.
func (c *contest) review(e *Entrant) {
	before := *e
	e.evidence.Slots, e.judged = nil, nil
	for _, r := range e.runs {
		c.record(e, r.evidence)
		e.judged = append(e.judged, judged{r.network, r.History})
	}
	c.measure(e)
	if e.gain = before.loss - e.loss; -e.gain > c.notable(e) && before.judged != nil && !c.FixedEpochs && e.Config.Consistency == 0 {
		*e = before
		e.gain = math.Inf(-1)
	}
}

func (c *contest) notable(e *Entrant) float64 {
	return max(notableShare*e.loss, notableTotal/float64(len(c.held)))
}

// judged is a network as it was when it gave its evidence.
type judged struct {
	gnn.Network
	history []gnn.Epoch
}

// goingOn is those of the networks that are to train for another round.
func (c *contest) goingOn(training []*Entrant, finished bool) (next []*Entrant) {
	if !c.plan.adapts {
		return nil
	}
	entrants := running(slices.Concat(c.networks, c.rules))
	useful, best, embedder := c.useful(entrants, nil), slices.MinFunc(entrants, byLoss), slices.MinFunc(c.embedders(), byLoss)
	for _, e := range training {
		// Its next round is taken to gain no more than its last.
		matters := slices.Contains(useful, e) || e.loss-e.gain < best.loss
		if c.isDecisive(best) {
			matters = e == best || e == embedder
		}
		switch {
		case !matters || math.IsInf(e.gain, -1):
			e.Stopped = !matters && !finished && e != embedder
		case !finished || !c.isDecisive(best) && c.lengthen(e):
			next = append(next, e)
			continue
		}
		for _, r := range e.runs {
			r.State = nil
		}
	}
	return next
}

// lengthen doubles e's epochs, if that promises to be worth it. Its learning
// rate, which had fallen to nothing, starts again.
func (c *contest) lengthen(e *Entrant) bool {
	epochs := 2 * e.runs[0].config.Epochs
	work := float64(epochs) * epochWork(*e.Config, c.size.seenBy(e.View))
	if c.FixedEpochs || !c.size.hasUnknowns() || e.gain < c.notable(e) || work > mostWork || epochs > mostGrowth*e.runs[0].planned {
		return false
	}
	for _, r := range e.runs {
		r.config.Epochs = epochs
	}
	return true
}
