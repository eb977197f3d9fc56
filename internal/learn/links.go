package learn

import (
	"context"
	"math"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
)

// Rule is a way to tell a node's community from links and seeds alone.
type Rule string

// The rules.
const (
	// Spread is label spreading (Zhou et al., 2004): nodes are like their neighbours.
	Spread Rule = "spread"
	// Settle goes on from Spread with mean-field steps of a degree-corrected
	// block model, which recovers dense groups from few seeds.
	Settle Rule = "settle"
	// Alternate spreads two links at a time: nodes are like their neighbours'
	// neighbours, as holds where linked nodes tend to differ.
	Alternate Rule = "alternate"
)

// Rules lists every rule.
var Rules = []Rule{Spread, Settle, Alternate}

const (
	linkWidth       = 4
	mostSpreadSteps = 12
	spreadCarry     = 0.9
	settleSweeps    = 6
	nodeBlock       = 1024
)

// linkJudge applies the rules to one graph.
type linkJudge struct {
	g        *graph.Graph
	strength []float32 // of each node, in mean link weights
	unit     float32   // 1 / the mean link weight
	threads  int
}

func newLinkJudge(g *graph.Graph, threads int) *linkJudge {
	j := &linkJudge{g: g, strength: make([]float32, g.Nodes()), unit: kernel.Unit(g.MeanWeight()), threads: threads}
	for v := range j.strength {
		j.strength[v] = float32(g.Strength(int32(v)) * float64(j.unit))
	}
	return j
}

// judge gives use each wanted rule's shares for every node. They are valid only
// during the call, and must not be changed.
func (j *linkJudge) judge(ctx context.Context, seeds *cover.Cover, wanted func(Rule) bool, use func(Rule, tally.Table)) error {
	classes := len(seeds.Names)
	if !slices.ContainsFunc(Rules, wanted) {
		return nil
	}
	w := &linkWalk{linkJudge: j, seeds: seeds, tallies: tally.ForWorkers(parallel.Workers(j.threads), classes)}
	w.shares, w.spare = tally.NewTable(j.g.Nodes(), min(classes, linkWidth)), tally.NewTable(j.g.Nodes(), min(classes, linkWidth))
	if wanted(Spread) || wanted(Settle) {
		w.spread(ctx, 1)
	}
	if wanted(Spread) {
		use(Spread, w.shares)
	}
	if wanted(Settle) {
		w.settle(ctx)
		use(Settle, w.shares)
	}
	if wanted(Alternate) {
		w.spread(ctx, 2)
		use(Alternate, w.shares)
	}
	return ctx.Err()
}

// linkWalk is the state of the rules for one set of seeds. Its steps do
// nothing once ctx is done, which judge then reports.
type linkWalk struct {
	*linkJudge
	seeds         *cover.Cover
	shares, spare tally.Table
	tallies       []tally.Tally
}

func (w *linkWalk) eachNode(visit func(v int)) {
	parallel.For(w.threads, w.g.Nodes(), nodeBlock, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			visit(v)
		}
	})
}

// gather hands finish, for each node, the weighted sum of its neighbours' rows, if there are any.
func (w *linkWalk) gather(ctx context.Context, rows tally.Table, finish func(v int, sums *tally.Tally)) {
	_ = parallel.Try(ctx, w.threads, w.g.Nodes(), nodeBlock, func(worker, lo, hi int) error {
		sums := &w.tallies[worker]
		for v := lo; v < hi; v++ {
			if rows.Slots != nil {
				sums.AddRows(rows, w.g.Neighbours(int32(v)), w.g.WeightsOf(int32(v)), w.unit)
			}
			finish(v, sums)
		}
		return nil
	})
}

// spread walks out from the seeds, starting afresh every stride links. Rows
// are kept divided by the root of their node's strength, which makes the
// symmetric normalisation one division a step.
func (w *linkWalk) spread(ctx context.Context, stride int) {
	// Half-way between counting every seed alike and every community alike.
	pull := make([]float32, len(w.seeds.Names))
	for c, members := range w.seeds.Sizes() {
		pull[c] = float32(1 / math.Sqrt(float64(max(1, members))))
	}
	for step := range w.steps() + 1 {
		from := w.shares
		if step == 0 {
			from = tally.Table{}
		}
		w.gather(ctx, from, func(v int, sums *tally.Tally) {
			strength := max(w.strength[v], 1e-9)
			if step%stride == 0 {
				for _, c := range w.seeds.Of(int32(v)) {
					sums.Add(c, pull[c]*float32(math.Sqrt(float64(strength))))
				}
			}
			row := w.spare.Row(v)
			sums.Drain(row)
			scale(row, spreadCarry/strength)
		})
		w.shares, w.spare = w.spare, w.shares
	}
	w.eachNode(func(v int) { toShares(w.shares.Row(v)) })
	w.reachTheRest()
}

// steps is how far to spread: twice as far as it takes the seeds to reach most
// nodes. It is even, as Alternate needs.
func (w *linkWalk) steps() int {
	nodes, seeds := float64(w.g.Nodes()), float64(len(w.seeds.Communities))
	fanOut := 1 + float64(w.g.Links())/nodes
	return 2 * int(min(mostSpreadSteps/2, 1+math.Ceil(math.Log(max(1, nodes/max(1, seeds)))/math.Log(max(fanOut, 1.1)))))
}

// reachTheRest gives the nodes beyond the walk's reach the shares of the
// nearest node within it.
func (w *linkWalk) reachTheRest() {
	reached := func(v int32) bool { return w.shares.Row(int(v))[0].Amount > 0 }
	var queue []int32
	for v := range int32(w.g.Nodes()) {
		if reached(v) {
			queue = append(queue, v)
		}
	}
	for i := 0; i < len(queue) && len(queue) < w.g.Nodes(); i++ {
		for _, u := range w.g.Neighbours(queue[i]) {
			if !reached(u) {
				copy(w.shares.Row(int(u)), w.shares.Row(int(queue[i])))
				queue = append(queue, u)
			}
		}
	}
}

// settle moves each node's shares half-way to what its neighbours' make
// likely, if half of all links stay inside a community and the rest fall at
// random. A whole step would swing to and fro on trees.
func (w *linkWalk) settle(ctx context.Context) {
	volume := make([]float64, len(w.seeds.Names))
	labels := make([]int32, w.g.Nodes())
	for sweep := range settleSweeps {
		clear(volume)
		total, moved := 0.0, 0
		for v, strength := range w.strength {
			w.holdSeed(v)
			if label := w.shares.Row(v)[0].Label; label != labels[v] {
				labels[v], moved = label, moved+1
			}
			for _, s := range w.shares.Row(v) {
				volume[s.Label] += float64(s.Amount * strength)
				total += float64(s.Amount * strength)
			}
		}
		if sweep > 1 && moved < len(labels)/200 {
			return
		}
		w.eachNode(func(v int) {
			for i, s := range w.shares.Row(v) {
				gain := math.Log1p(float64(s.Amount) * total / max(volume[s.Label], 1e-9))
				w.spare.Row(v)[i] = tally.Share{Label: s.Label, Amount: float32(gain)}
			}
		})
		w.gather(ctx, w.spare, func(v int, sums *tally.Tally) {
			var likely [linkWidth]tally.Share
			sums.Drain(likely[:])
			softmax(likely[:], len(volume))
			sums.AddRow(likely[:], 0.5)
			sums.AddRow(w.shares.Row(v), 0.5)
			sums.Drain(w.shares.Row(v))
		})
	}
}

func (w *linkWalk) holdSeed(v int) {
	if labels := w.seeds.Of(int32(v)); len(labels) > 0 {
		row := w.shares.Row(v)
		clear(row)
		for _, c := range labels {
			tally.Offer(row, tally.Share{Label: c, Amount: 1 / float32(len(labels))})
		}
	}
}
