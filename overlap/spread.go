package overlap

import (
	"context"
	"math"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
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
	w := walk{
		network: alike, seeds: seeds, alpha: float32(s.Alpha), doses: seedDoses(alike, seeds),
		tallies: tally.ForWorkers(s.Threads, len(seeds.Names)),
	}
	width := min(len(seeds.Names), keptLabels)
	rows, next := tally.NewTable(net.Nodes(), width), tally.NewTable(net.Nodes(), width)
	for before := 0.0; summary.Steps < maxSteps && !summary.Converged; summary.Steps++ {
		s.Progress.Report("spreading labels", summary.Steps, 0)
		total, err := w.step(ctx, next, rows)
		if err != nil {
			return nil, err
		}
		rows, next = next, rows
		summary.Converged, before = total-before <= leastGrowth*total, total
	}
	flood(net, rows)
	return labelLinksByEnds(net, rows), nil
}

// walk iterates X ← αPX + (1-α)Y. X has a row for each node, P is the matrix of
// affinities with rows that sum to 1, and Y marks the seeds.
type walk struct {
	network
	seeds   *cover.Cover
	alpha   float32
	doses   []float32 // of each label: a seed gives out that times the root of its strength
	tallies []tally.Tally
}

// seedDoses evens out part of the advantage that a label has from more seeds or
// better linked ones. Evening out all of it would let a tiny community overrun
// a large one.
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

// step sets next from rows, and returns its total. Each row counts by its node's
// strength there, which makes the total the amount that the seeds have given out.
func (w *walk) step(ctx context.Context, next, rows table) (total float64, err error) {
	block := w.block()
	totals := make([]float64, parallel.Blocks(w.Nodes(), block))
	err = parallel.Try(ctx, len(w.tallies), w.Nodes(), block, func(worker, lo, hi int) error {
		t, sum := &w.tallies[worker], 0.0
		for v := int32(lo); v < int32(hi); v++ {
			if w.Degree(v) == 0 {
				continue
			}
			strength := float32(w.Strength(v))
			t.AddRows(rows, w.Neighbours(v), w.WeightsOf(v), w.alpha/strength)
			for _, label := range w.seeds.Of(v) {
				t.Add(label, (1-w.alpha)*w.doses[label]/float32(math.Sqrt(float64(strength))))
			}
			t.DrainUnranked(next.Row(int(v)))
			sum += float64(strength) * amountIn(next.Row(int(v)))
		}
		totals[lo/block] = sum
		return nil
	})
	for _, sum := range totals {
		total += sum
	}
	return total, err
}

// flood gives each empty row the labels of the nearest node that has any. It
// finishes in one pass what would take a step for each link of a chain.
func flood(net network, rows table) {
	isEmpty := func(v int32) bool { return tally.Largest(rows.Row(int(v))).IsEmpty() }
	var queue, sources []int32 // the empty nodes next to full ones, and their fullest neighbours
	for v := range int32(net.Nodes()) {
		if !isEmpty(v) {
			continue
		}
		var best share
		var source int32
		for _, u := range net.Neighbours(v) {
			if s := tally.Largest(rows.Row(int(u))); s.Outranks(best) {
				best, source = s, u
			}
		}
		if !best.IsEmpty() {
			queue, sources = append(queue, v), append(sources, source)
		}
	}
	for i, v := range queue {
		copy(rows.Row(int(v)), rows.Row(int(sources[i])))
	}
	for head := 0; head < len(queue); head++ {
		v := queue[head]
		for _, u := range net.Neighbours(v) {
			if isEmpty(u) {
				copy(rows.Row(int(u)), rows.Row(int(v)))
				queue = append(queue, u)
			}
		}
	}
}

// labelLinksByEnds gives each link the label with the largest sum, over its two
// ends, of the cube root of the label's share there. The root favours a label
// that both ends hold, so a node's links can tell its communities apart. It
// takes over rows.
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
