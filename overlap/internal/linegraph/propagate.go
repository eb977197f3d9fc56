package linegraph

import (
	"context"
	"math"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
)

const linkBlock = 4096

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

// plant sets Y, with up to width labels a link, and starts f at it.
func (p *propagation) plant(seeds *cover.Cover, width int, f field) {
	p.yStarts = make([]int64, 1, p.Links()+1)
	t, row := p.workers[0].tally, make([]share, width)
	for l := range p.All() {
		for _, v := range [2]int32{l.Source, l.Target} {
			for _, label := range seeds.Of(v) {
				t.Add(label, 1)
			}
		}
		if len(t.Seen()) > 0 {
			p.y = append(p.y, t.Drain(row[:min(len(t.Seen()), width)])...)
		}
		link := len(p.yStarts) - 1
		p.yStarts = append(p.yStarts, int64(len(p.y)))
		f.set(link, p.yRow(link))
	}
}

// change is what one step did to F.
type change struct {
	moved, total float64
	reached      bool // some link got its first label
}

func (c change) settled() bool { return c.moved <= 1e-3*c.total && !c.reached }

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
