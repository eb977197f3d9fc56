package overlap

import (
	"context"
	"math"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/tally"
	spreading "github.com/kith/kith/internal/spread"
)

const (
	keptLabels = 4 // for each node; more score no better

	// Spreading ends when a step adds less than this share to the labels' total,
	// which it does within some 35 steps whatever alpha is.
	leastGrowth = 0.03
	maxSteps    = 200
)

// spread is the default's stand-in for the line graph. There a link takes its
// labels from the two stars that it is in, so a row for each star, which is to
// say each node, holds nearly as much as a row for each link.
func spread(ctx context.Context, net network, seeds *cover.Cover, s settings, summary *Summary) (starLabels, error) {
	s.Progress.Report("comparing links", 0, 0)
	alike, err := net.withAffinities(ctx, s.Threads)
	if err != nil {
		return nil, err
	}
	walk, doses := spreading.New(alike.Graph, len(seeds.Names), s.Threads), seedDoses(alike, seeds)
	width := min(len(seeds.Names), keptLabels)
	rows, next := tally.NewTable(net.Nodes(), width), tally.NewTable(net.Nodes(), width)
	for before := 0.0; summary.Steps < maxSteps && !summary.Converged; summary.Steps++ {
		s.Progress.Report("spreading labels", summary.Steps, 0)
		total, err := walk.Step(ctx, next, rows, seeds, doses, float32(s.Alpha))
		if err != nil {
			return nil, err
		}
		rows, next = next, rows
		summary.Converged, before = total-before <= leastGrowth*total, total
	}
	spreading.Flood(net.Graph, rows)
	return labelLinksByEnds(net, rows), nil
}

// seedDoses evens out part of the advantage that a label has from more seeds or
// better linked ones. Evening out all of it would let a tiny community overrun
// a large one. It gains up to 4 points of overlapping NMI on Facebook's circles.
func seedDoses(net network, seeds *cover.Cover) []float32 {
	counts, roots := make([]float64, len(seeds.Names)), make([]float64, len(seeds.Names))
	for _, v := range seeds.Assigned() {
		root := math.Sqrt(net.Strength(v))
		for _, label := range seeds.Of(v) {
			counts[label] += float64(min(net.Degree(v), 1))
			roots[label] += root
		}
	}
	doses := make([]float32, len(counts))
	for label, count := range counts {
		if count > 0 {
			doses[label] = float32(math.Sqrt(math.Sqrt(count) / roots[label]))
		}
	}
	return doses
}

// labelLinksByEnds gives each link the label with the largest sum, over its two
// ends, of the cube root of the label's share there. The root favours a label
// that both ends hold, so a node's links can tell its communities apart, which
// gains a point on e-mail and Facebook graphs. It takes over rows.
func labelLinksByEnds(net network, rows table) starLabels {
	for v := range net.Nodes() {
		row := rows.Row(v)
		total := amountIn(row)
		for i, s := range row {
			if !s.IsEmpty() {
				row[i].Amount = float32(math.Cbrt(float64(s.Amount) / total))
			}
		}
	}
	return func(v int32, t *tally.Tally, room []share) []share {
		star, own := list.Resize(room, net.Degree(v)), rows.Row(int(v))
		t.Warm(rows, net.Neighbours(v))
		t.AddRow(own, 1)
		ours := tally.Largest(own)
		for i, u := range net.Neighbours(v) {
			best := ours
			for _, s := range rows.Row(int(u)) {
				s.Amount += t.Sums[s.Label]
				best = tally.Larger(best, s)
			}
			star[i] = best
		}
		t.Clear()
		return star
	}
}
