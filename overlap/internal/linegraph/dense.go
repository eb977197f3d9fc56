package linegraph

import (
	"context"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/tally"
)

// dense is a field with a column for every label. It is exact, and the faster
// kind when labels are few, but cannot use sketches.
type dense struct {
	labels    int
	f, halves []float32
}

func newDense(links, labels int) *dense {
	return &dense{labels, make([]float32, links*labels), make([]float32, 2*links*labels)}
}

func (d *dense) set(link int, row []share) {
	for _, s := range row {
		d.f[link*d.labels+int(s.Label)] = s.Amount
	}
}

func (d *dense) largest(link int) (best share) {
	for label, amount := range d.f[link*d.labels:][:d.labels] {
		if amount > best.Amount {
			best = share{Label: int32(label), Amount: amount}
		}
	}
	return best
}

func (d *dense) first(end int) float32 { return d.halves[end*d.labels] }

// multiply copies in the rows of a whole block of stars, and copies out their
// products, so that the processor can wait for many scattered rows at once.
func (d *dense) multiply(ctx context.Context, l *lineGraph) error {
	k := d.labels
	return parallel.Try(ctx, len(l.workers), l.Nodes(), l.block()/(1+k/16)+1, func(worker, lo, hi int) error {
		w, ends := &l.workers[worker], l.ends[l.Offsets[lo]:l.Offsets[hi]]
		w.sums = list.Resize(w.sums, 2*len(ends)*k)
		in, out := w.sums[:len(ends)*k], w.sums[len(ends)*k:]
		for i, end := range ends {
			copy(in[i*k:][:k], d.f[int(end>>1)*k:][:k])
		}
		for v := int32(lo); v < int32(hi); v++ {
			st, at := l.star(v), int(l.Offsets[v]-l.Offsets[lo])*k
			degree := len(st.ends)
			rows, product := kernel.View(in[at:][:degree*k], degree, k), kernel.View(out[at:][:degree*k], degree, k)
			if degree < 2 {
				clear(product.Data)
				continue
			}
			for place, weight := range st.weights {
				kernel.Scale(rows.Row(place), weight, rows.Row(place))
			}
			kernel.Mul(product, kernel.View(l.exact.of(v)[:degree*degree], degree, degree), rows, kernel.Blend{Alpha: st.scale})
		}
		for i, end := range ends {
			copy(d.halves[int(end)*k:][:k], out[i*k:][:k])
		}
		return nil
	})
}

func (d *dense) join(p *propagation, t *tally.Tally, lo, hi int) (c change) {
	k := d.labels
	y := t.Sums[:k]
	for link := lo; link < hi; link++ {
		var scale, before, moved, after float32
		if sum := p.rowSums[link]; sum > 0 {
			scale = p.alpha / sum
		}
		seeded := p.yRow(link)
		for _, s := range seeded {
			y[s.Label] = (1 - p.alpha) * s.Amount
		}
		row, a, b := d.f[link*k:][:k], d.halves[2*link*k:][:k], d.halves[(2*link+1)*k:][:k]
		for label, was := range row {
			now := scale*(a[label]+b[label]) + y[label]
			row[label] = now
			before, moved, after = before+was, moved+abs(now-was), after+now
		}
		for _, s := range seeded {
			y[s.Label] = 0
		}
		c.moved += float64(moved)
		c.total += float64(after)
		c.reached = c.reached || before == 0 && after > 0
	}
	return c
}
