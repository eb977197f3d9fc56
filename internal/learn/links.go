package learn

import (
	"context"
	"math"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
	"github.com/kith/kith/internal/spread"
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

// linkJudge applies the rules to one graph. Its steps do nothing once the
// context is done, which judge then reports.
type linkJudge struct {
	*spread.Walk
	threads int

	seeds         *cover.Cover
	shares, spare tally.Table
}

func newLinkJudge(g *graph.Graph, classes, threads int) linkJudge {
	return linkJudge{Walk: spread.New(g, classes, threads), threads: threads}
}

// judge gives use each wanted rule's shares for every node. They are valid only
// during the call, and must not be changed.
func (w linkJudge) judge(ctx context.Context, seeds *cover.Cover, wanted func(Rule) bool, use func(Rule, tally.Table)) error {
	if !slices.ContainsFunc(Rules, wanted) {
		return nil
	}
	width := min(len(seeds.Names), linkWidth)
	w.seeds, w.shares, w.spare = seeds, tally.NewTable(w.Nodes(), width), tally.NewTable(w.Nodes(), width)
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

func (w *linkJudge) eachNode(visit func(v int)) {
	parallel.For(w.threads, w.Nodes(), nodeBlock, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			visit(v)
		}
	})
}

// spread walks out from the seeds, starting afresh every stride links.
func (w *linkJudge) spread(ctx context.Context, stride int) {
	// Half-way between counting every seed alike and every community alike.
	doses := make([]float32, len(w.seeds.Names))
	for c, members := range w.seeds.Sizes() {
		doses[c] = float32(1 / math.Sqrt(float64(max(1, members))))
	}
	var from tally.Table
	for step := range w.steps() + 1 {
		var seeds *cover.Cover
		if step%stride == 0 {
			seeds = w.seeds
		}
		_, _ = w.Step(ctx, w.spare, from, seeds, doses, spreadCarry)
		from, w.shares, w.spare = w.spare, w.spare, w.shares
	}
	w.eachNode(func(v int) { toShares(w.shares.Row(v)) })
	spread.Flood(w.Graph, w.shares)
}

// steps is how far to spread: twice as far as it takes the seeds to reach most
// nodes. It is even, as Alternate needs.
func (w *linkJudge) steps() int {
	nodes, seeds := float64(w.Nodes()), float64(len(w.seeds.Communities))
	fanOut := 1 + float64(w.Links())/nodes
	return 2 * int(min(mostSpreadSteps/2, 1+math.Ceil(math.Log(max(1, nodes/max(1, seeds)))/math.Log(max(fanOut, 1.1)))))
}

// settle moves each node's shares half-way to what its neighbours' make
// likely, if half of all links stay inside a community and the rest fall at
// random. A whole step would swing to and fro on trees.
func (w *linkJudge) settle(ctx context.Context) {
	volume := make([]float64, len(w.seeds.Names))
	labels := make([]int32, w.Nodes())
	for sweep := range settleSweeps {
		clear(volume)
		total, moved := 0.0, 0
		for v, strength := range w.Strengths {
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
		_, _ = w.Gather(ctx, w.spare, func(v int32, sums *tally.Tally) float64 {
			var likely [linkWidth]tally.Share
			sums.Drain(likely[:])
			softmax(likely[:], len(volume))
			sums.AddRow(likely[:], 0.5)
			sums.AddRow(w.shares.Row(int(v)), 0.5)
			sums.Drain(w.shares.Row(int(v)))
			return 0
		})
	}
}

func (w *linkJudge) holdSeed(v int) {
	if labels := w.seeds.Of(int32(v)); len(labels) > 0 {
		row := w.shares.Row(v)
		clear(row)
		for _, c := range labels {
			tally.Offer(row, tally.Share{Label: c, Amount: 1 / float32(len(labels))})
		}
	}
}
