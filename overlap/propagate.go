package overlap

import (
	"context"
	"math"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/parallel"
)

const (
	maxSteps  = 200
	linkBlock = 4096
)

// propagation iterates F ← αPF + (1-α)Y. F has a row for each link, P is the
// line graph's weight matrix with rows that sum to 1, and Y marks the links of
// seeds.
type propagation struct {
	*lineGraph
	alpha     float32
	f, halves table
	rowSums   []float32
	y         table   // a row for each link of a seed
	yRow      []int32 // 1 + a link's row in y, or 0
}

// propagate spreads the seeds' labels and gives each link's largest share.
func propagate(ctx context.Context, net network, seeds *cover.Cover, s settings, summary *Summary) ([]share, error) {
	s.Progress.Report("comparing links", 0, 0)
	l, err := newLineGraph(ctx, net, len(seeds.Names), s)
	if err != nil {
		return nil, err
	}
	p := propagation{lineGraph: l, alpha: float32(s.Alpha)}
	if err := p.sumRows(ctx); err != nil {
		return nil, err
	}
	width := s.labelsPerLink(net, len(seeds.Names))
	p.f, p.halves = newTable(net.Links(), width), newTable(2*net.Links(), width)
	p.plant(seeds, !s.Paper)

	for summary.Steps < maxSteps && !summary.Converged {
		s.Progress.Report("spreading labels", summary.Steps, 0)
		change, err := p.step(ctx)
		if err != nil {
			return nil, err
		}
		summary.Steps++
		summary.Converged = change.settled(s.Paper)
	}
	summary.SketchedHubs = len(l.sketches)
	if s.Paper && width < len(seeds.Names) {
		summary.LabelsPerLink = width
	}
	labels := make([]share, net.Links())
	for link := range labels {
		labels[link] = largest(p.f.row(link))
	}
	if !s.Paper || len(l.sketches) > 0 {
		flood(net, labels)
	}
	return labels, nil
}

// sumRows takes the row sums from a product with ones, so that they are those
// of the sketches where there are any.
func (p *propagation) sumRows(ctx context.Context) error {
	ones, halves := newTable(p.Links(), 1), newTable(2*p.Links(), 1)
	for link := range ones.slots {
		ones.slots[link].amount = 1
	}
	err := p.multiply(ctx, halves, ones)
	p.rowSums = make([]float32, p.Links())
	for end, half := range halves.slots {
		p.rowSums[end/2] += half.amount
	}
	return err
}

// plant sets Y, and F to Y. Balanced, it evens out most of the advantage that a
// label has from seeds with more or heavier links. Evening out all of it would
// let a tiny community overrun a large one.
func (p *propagation) plant(seeds *cover.Cover, balanced bool) {
	count, flow := make([]float64, len(seeds.Names)), make([]float64, len(seeds.Names))
	for _, v := range seeds.Assigned() {
		var sum float64
		for at := p.Offsets[v]; at < p.Offsets[v+1]; at++ {
			sum += float64(p.rowSums[p.link(at)] * p.Weight(at))
		}
		for _, label := range seeds.Of(v) {
			count[label] += float64(bit(p.Degree(v) > 0))
			flow[label] += sum
		}
	}
	amounts := make([]float32, len(flow))
	for label := range amounts {
		amounts[label] = 1
		if balanced && flow[label] > 0 {
			amounts[label] = float32(math.Sqrt(count[label]) / math.Pow(flow[label], 0.75))
		}
	}
	p.yRow = make([]int32, p.Links())
	t, link, rows := p.workers[0].tally, 0, 0
	for l := range p.All() {
		for _, v := range [2]int32{l.Source, l.Target} {
			for _, label := range seeds.Of(v) {
				t.add(label, amounts[label])
			}
		}
		if t.seen > 0 {
			t.drain(p.f.row(link))
			rows++
			p.yRow[link] = int32(rows)
		}
		link++
	}
	p.y = newTable(rows, p.f.width)
	for link, row := range p.yRow {
		if row > 0 {
			copy(p.y.row(int(row-1)), p.f.row(link))
		}
	}
}

// change is what one step did to F.
type change struct {
	moved, total float64
	reached      bool // some link got its first label
}

// settled is the test of convergence. The default's is looser, since its scores
// are the same and flood takes care of the links not yet reached.
func (c change) settled(paper bool) bool {
	if paper {
		return c.moved <= 1e-3*c.total && !c.reached
	}
	return c.moved <= 1e-2*c.total
}

func (p *propagation) step(ctx context.Context) (change, error) {
	if err := p.multiply(ctx, p.halves, p.f); err != nil {
		return change{}, err
	}
	changes := make([]change, parallel.Blocks(p.Links(), linkBlock))
	err := parallel.Try(ctx, len(p.workers), p.Links(), linkBlock, func(worker, lo, hi int) error {
		if t := p.workers[worker].tally; p.f.width < len(t.sums) {
			changes[lo/linkBlock] = p.join(t, lo, hi)
		} else {
			changes[lo/linkBlock] = p.joinComplete(lo, hi)
		}
		return nil
	})
	var all change
	for _, c := range changes {
		all = change{all.moved + c.moved, all.total + c.total, all.reached || c.reached}
	}
	return all, err
}

// join makes the new rows of F for a range of links from their halves.
func (p *propagation) join(t *tally, lo, hi int) (c change) {
	both := table{2 * p.f.width, p.halves.slots}
	for link := lo; link < hi; link++ {
		if sum := p.rowSums[link]; sum > 0 {
			t.addRow(both.row(link), p.alpha/sum)
		}
		if row := p.yRow[link]; row > 0 {
			t.addRow(p.y.row(int(row-1)), 1-p.alpha)
		}
		if t.seen == 0 {
			continue
		}
		// Only the labels held before count as moved, so that two which take
		// turns in the last slot do not put off convergence for ever.
		row := p.f.row(link)
		var before, kept, moved, after float32
		for _, s := range row {
			if s.amount > 0 {
				now := t.sums[s.label]
				before, kept, moved = before+s.amount, kept+now, moved+abs(now-s.amount)
			}
		}
		t.drain(row)
		for _, s := range row {
			after += s.amount
		}
		c.moved += float64(moved + max(after-kept, 0))
		c.total += float64(after)
		c.reached = c.reached || before == 0
	}
	return c
}

// joinComplete is join for complete tables, which need no tally.
func (p *propagation) joinComplete(lo, hi int) (c change) {
	unseeded := make([]share, p.f.width)
	for link := lo; link < hi; link++ {
		row, y, scale := p.f.row(link), unseeded, float32(0)
		if sum := p.rowSums[link]; sum > 0 {
			scale = p.alpha / sum
		}
		if seeded := p.yRow[link]; seeded > 0 {
			y = p.y.row(int(seeded - 1))
		}
		a, b := p.halves.row(2 * link)[:len(row)], p.halves.row(2*link + 1)[:len(row)]
		var before, moved, after float32
		for label, s := range y[:len(row)] {
			was, now := row[label].amount, scale*(a[label].amount+b[label].amount)+(1-p.alpha)*s.amount
			row[label] = share{int32(label), now}
			before, moved, after = before+was, moved+abs(now-was), after+now
		}
		c.moved += float64(moved)
		c.total += float64(after)
		c.reached = c.reached || before == 0 && after > 0
	}
	return c
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// flood gives each link that has no label yet that of the nearest link with
// one. It finishes in one pass what would take a step for each link of a chain.
func flood(net network, labels []share) {
	var queue []int32
	queued := make([]bool, net.Nodes())
	strongest := func(v int32) (best share, gaps bool) {
		for at := net.Offsets[v]; at < net.Offsets[v+1]; at++ {
			s := labels[net.link(at)]
			if gaps = gaps || s.amount == 0; s.outranks(best) {
				best = s
			}
		}
		return best, gaps
	}
	for v := range int32(net.Nodes()) {
		if best, gaps := strongest(v); gaps && best.amount > 0 {
			queue, queued[v] = append(queue, v), true
		}
	}
	for head := 0; head < len(queue); head++ {
		v := queue[head]
		best, _ := strongest(v)
		for at := net.Offsets[v]; at < net.Offsets[v+1]; at++ {
			if s := &labels[net.link(at)]; s.amount == 0 {
				*s = share{best.label, max(best.amount/2, 1e-30)}
				if u := net.Targets[at]; !queued[u] {
					queue, queued[u] = append(queue, u), true
				}
			}
		}
	}
}
