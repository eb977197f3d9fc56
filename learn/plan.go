package learn

import (
	"cmp"

	"github.com/kith/kith/gnn"
)

// plan is what a fit will try. It follows from the sizes of the task, never
// from the clock, so that a fit can be repeated.
type plan struct {
	parts    int
	networks []candidate
	rules    map[Rule]float64 // each rule's prior say

	folds       int // to judge on, if there is no Val
	finalists   int // networks that may train to the end
	copies      int // of the leading network
	curvePoints int
	small       bool
}

func newPlan(task *Task, options Options) plan {
	nodes, classes, seeds := task.Graph.Nodes(), len(task.Seeds.Names), len(task.Seeds.Assigned())
	if model := options.Named(); model != "" {
		p := plan{parts: 1, copies: 1, curvePoints: 50}
		if options.Paper {
			p.parts = paperParts
		}
		p.parts = min(nodes, cmp.Or(options.Parts, max(p.parts, options.LeastParts)))
		p.networks = []candidate{{string(model), options.pin(options.start(model)), 1}}
		return p
	}
	p := plan{parts: cmp.Or(options.Parts, 1), folds: 5, finalists: 2, copies: 1, curvePoints: 10, small: true}
	a := gnn.Default(gnn.APPNP)
	a.Decay = 0.28 / float64(max(seeds, 20*classes))
	p.networks = []candidate{{"appnp", options.pin(a), 1}}
	p.rules = map[Rule]float64{Spread: 0, Settle: 0, Alternate: 0}
	return p
}
