package overlap

import (
	"context"
	"math"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/parallel"
	"github.com/kith/kith/internal/tally"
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
	alpha   float32
	rowSums []float32
	yStarts []int64 // link e's row of Y is y[yStarts[e]:yStarts[e+1]]
	y       []share
}

func (p *propagation) yRow(link int) []share { return p.y[p.yStarts[link]:p.yStarts[link+1]] }

// field holds F, and the two halves of its product with the weight matrix.
type field interface {
	set(link int, row []share)
	multiply(ctx context.Context, l *lineGraph) error
	// join makes the new rows of F for a range of links from their halves.
	join(p *propagation, t *tally.Tally, lo, hi int) change
	largest(link int) share
	first(end int) float32 // the first amount in a half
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
	f, width := s.field(l, len(seeds.Names))
	p.plant(seeds, width, !s.Paper)
	for link := range net.Links() {
		f.set(link, p.yRow(link))
	}

	for summary.Steps < maxSteps && !summary.Converged {
		s.Progress.Report("spreading labels", summary.Steps, 0)
		change, err := p.step(ctx, f)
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
		labels[link] = f.largest(link)
	}
	if !s.Paper || len(l.sketches) > 0 {
		flood(net, labels)
	}
	return labels, nil
}

// sumRows takes the row sums from a product with ones, so that they are those
// of the sketches where there are any.
func (p *propagation) sumRows(ctx context.Context) error {
	p.rowSums = make([]float32, p.Links())
	var ones field = newDense(p.Links(), 1)
	if len(p.sketches) > 0 {
		ones = newSparse(p.Links(), 1)
	}
	one := []share{{Amount: 1}}
	for link := range p.rowSums {
		ones.set(link, one)
	}
	err := ones.multiply(ctx, p.lineGraph)
	for link := range p.rowSums {
		p.rowSums[link] = ones.first(2*link) + ones.first(2*link+1)
	}
	return err
}

// plant sets Y, with up to width labels a link. Balanced, it evens out most of the advantage that a
// label has from seeds with more or heavier links. Evening out all of it would
// let a tiny community overrun a large one.
func (p *propagation) plant(seeds *cover.Cover, width int, balanced bool) {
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
	p.yStarts = make([]int64, 1, p.Links()+1)
	t, row := p.workers[0].tally, make([]share, width)
	for l := range p.All() {
		for _, v := range [2]int32{l.Source, l.Target} {
			for _, label := range seeds.Of(v) {
				t.Add(label, amounts[label])
			}
		}
		if len(t.Seen()) > 0 {
			p.y = append(p.y, t.Drain(row[:min(len(t.Seen()), width)])...)
		}
		p.yStarts = append(p.yStarts, int64(len(p.y)))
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

func (p *propagation) step(ctx context.Context, f field) (change, error) {
	if err := f.multiply(ctx, p.lineGraph); err != nil {
		return change{}, err
	}
	changes := make([]change, parallel.Blocks(p.Links(), linkBlock))
	err := parallel.Try(ctx, len(p.workers), p.Links(), linkBlock, func(worker, lo, hi int) error {
		changes[lo/linkBlock] = f.join(p, p.workers[worker].tally, lo, hi)
		return nil
	})
	var all change
	for _, c := range changes {
		all = change{all.moved + c.moved, all.total + c.total, all.reached || c.reached}
	}
	return all, err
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
			if gaps = gaps || s.Amount == 0; s.Outranks(best) {
				best = s
			}
		}
		return best, gaps
	}
	for v := range int32(net.Nodes()) {
		if best, gaps := strongest(v); gaps && best.Amount > 0 {
			queue, queued[v] = append(queue, v), true
		}
	}
	for head := 0; head < len(queue); head++ {
		v := queue[head]
		best, _ := strongest(v)
		for at := net.Offsets[v]; at < net.Offsets[v+1]; at++ {
			if s := &labels[net.link(at)]; s.Amount == 0 {
				*s = share{Label: best.Label, Amount: max(best.Amount/2, 1e-30)}
				if u := net.Targets[at]; !queued[u] {
					queue, queued[u] = append(queue, u), true
				}
			}
		}
	}
}
