// Package spread is label spreading (Zhou et al., 2004), keeping only each
// node's few largest labels so that their number costs nothing.
package spread

import (
	"context"
	"math"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
)

// Walk spreads labels over one graph. Rows are kept divided by the root of their
// node's strength, which makes the symmetric normalisation one division a step.
type Walk struct {
	*graph.Graph
	Strengths []float32 // of each node, in mean link weights
	unit      float32   // 1 / the mean link weight
	tallies   []tally.Tally
}

// New makes a walk for labels below the given count.
func New(g *graph.Graph, labels, threads int) *Walk {
	w := &Walk{g, make([]float32, g.Nodes()), kernel.Unit(g.MeanWeight()), tally.ForWorkers(parallel.Workers(threads), labels)}
	for v := range w.Strengths {
		w.Strengths[v] = float32(g.Strength(int32(v)) * float64(w.unit))
	}
	return w
}

// block is how many nodes to hand a thread at once: about 4,096 link ends.
func (w *Walk) block() int { return w.Nodes()<<12/(len(w.Targets)+1) + 1 }

// Gather hands finish, for each node, the weighted sum of its neighbours' rows,
// which it must empty. It returns the sum of what finish does.
func (w *Walk) Gather(ctx context.Context, rows tally.Table, finish func(v int32, sums *tally.Tally) float64) (total float64, err error) {
	block := w.block()
	totals := make([]float64, parallel.Blocks(w.Nodes(), block))
	err = parallel.Try(ctx, len(w.tallies), w.Nodes(), block, func(worker, lo, hi int) error {
		sums, sum := &w.tallies[worker], 0.0
		for v := int32(lo); v < int32(hi); v++ {
			if rows.Slots != nil {
				sums.AddRows(rows, w.Neighbours(v), w.WeightsOf(v), w.unit)
			}
			sum += finish(v, sums)
		}
		totals[lo/block] = sum
		return nil
	})
	for _, sum := range totals {
		total += sum
	}
	return total, err
}

// Step sets next to the share carry of what flows in from rows, which may be the
// zero Table, and from the seeds, which may be nil. A seed gives out the dose of
// each of its labels. Step returns the amount that the nodes then hold in all.
// Their rows are in no order.
func (w *Walk) Step(ctx context.Context, next, rows tally.Table, seeds *cover.Cover, doses []float32, carry float32) (total float64, err error) {
	return w.Gather(ctx, rows, func(v int32, sums *tally.Tally) (amount float64) {
		strength := max(w.Strengths[v], 1e-9)
		if seeds != nil {
			for _, label := range seeds.Of(v) {
				sums.Add(label, doses[label]*float32(math.Sqrt(float64(strength))))
			}
		}
		row, scale := next.Row(int(v)), carry/strength
		sums.DrainUnranked(row)
		for i, s := range row {
			row[i].Amount, amount = s.Amount*scale, amount+float64(s.Amount*carry)
		}
		return amount
	})
}

// Flood gives each empty row the labels of the nearest node that has any. It
// finishes in one pass what would take a step for each link of a chain.
func Flood(g *graph.Graph, rows tally.Table) {
	reached := make([]bool, g.Nodes())
	queue := make([]int32, 0, g.Nodes())
	for v := range reached {
		if reached[v] = !tally.Largest(rows.Row(v)).IsEmpty(); reached[v] {
			queue = append(queue, int32(v))
		}
	}
	for i := 0; i < len(queue) && len(queue) < g.Nodes(); i++ {
		for _, u := range g.Neighbours(queue[i]) {
			if !reached[u] {
				copy(rows.Row(int(u)), rows.Row(int(queue[i])))
				reached[u], queue = true, append(queue, u)
			}
		}
	}
}
