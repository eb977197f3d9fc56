package learn

import (
	"context"
	"errors"
	"fmt"

	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
	"github.com/kith/kith/matrix"
)

// Recipe is what Fit learns: sources of evidence, each with the weight of its say.
type Recipe struct {
	Networks []Network // the first gives the embeddings
	Rules    map[Rule]float64
	// Several gives each community its own chance, and is nil unless seeds have several labels.
	Several []float64
	// Wary has Apply doubt the nodes that resemble no seed.
	Wary bool
}

// Network is a trained network in a Recipe.
type Network struct {
	gnn.Network
	View View
	Say  float64
}

const networkWidth = 8

// Apply assigns task's nodes, which need not be those that r was learned on,
// and hands their embeddings to embed by row range. Seeds keep their labels.
func (r *Recipe) Apply(ctx context.Context, task *Task, embed func(lo int, rows *matrix.Dense) error, options gnn.Options) (*Assignment, error) {
	options.Memory = max(0, options.Memory-r.LeastMemory(task.Size(options.Threads)))
	nodes, classes := task.Graph.Nodes(), len(task.Seeds.Names)
	sum := tally.NewTable(nodes, min(classes, networkWidth))
	tallies := tally.ForWorkers(parallel.Workers(options.Threads), classes)
	add := func(worker, v int, evidence []tally.Share, say float64) {
		tallies[worker].AddRow(sum.Row(v), 1)
		tallies[worker].AddRow(evidence, float32(say))
		tallies[worker].Drain(sum.Row(v))
	}

	for _, network := range r.Networks {
		output := gnn.Output{Embeddings: embed, Logits: func(first int, logits *matrix.Dense) error {
			parallel.For(options.Threads, logits.Rows, 256, func(worker, lo, hi int) {
				var evidence [networkWidth]tally.Share
				for i := lo; i < hi; i++ {
					logitsToEvidence(evidence[:], logits.Row(i))
					add(worker, first+i, evidence[:], network.Say)
				}
			})
			return nil
		}}
		if err := task.infer(ctx, network, output, options); err != nil {
			return nil, err
		}
		embed = nil
	}
	wanted := func(rule Rule) bool { return r.Rules[rule] > 0 }
	err := newLinkJudge(task.Graph, classes, options.Threads).judge(ctx, task.Seeds, wanted, func(rule Rule, shares tally.Table) {
		parallel.For(options.Threads, nodes, nodeBlock, func(worker, lo, hi int) {
			evidence := make([]tally.Share, shares.Width)
			for v := lo; v < hi; v++ {
				copy(evidence, shares.Row(v))
				sharesToEvidence(evidence, classes)
				add(worker, v, evidence, r.Rules[rule])
			}
		})
	})
	if err != nil {
		return nil, err
	}
	return r.assign(ctx, task, sum, options.Threads)
}

// Validate checks a stored recipe against the input and classes it will meet.
func (r *Recipe) Validate(classes int) error {
	if len(r.Networks) == 0 {
		return errors.New("it has no network")
	}
	if r.Several != nil && len(r.Several) != len(severalPrior) {
		return fmt.Errorf("it has %d weights for several labels", len(r.Several))
	}
	for _, network := range r.Networks {
		if err := network.Config.Validate(); err != nil {
			return err
		}
		if network.Classes != classes || classes < 1 || classes > gnn.MaxClasses {
			return fmt.Errorf("a network has %d classes for %d communities", network.Classes, classes)
		}
	}
	return nil
}
