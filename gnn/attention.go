package gnn

import (
	"math"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
)

// leak is the slope of LeakyReLU below zero.
const leak = 0.2

// attended is what an attention layer keeps for each head and link.
type attended struct {
	share, slope []float32 // the link's share of its row; the gradient of its score
	links        int
}

func (a *attended) resize(heads, links int) {
	a.share, a.slope, a.links = list.Resize(a.share, heads*links), list.Resize(a.slope, heads*links), links
}

// shares is links with a head's shares as its values.
func (a *attended) shares(links kernel.Sparse, head int) kernel.Sparse {
	links.Value = a.share[head*a.links:][:a.links]
	return links
}

// slopes is links with the gradients of a head's scores as its values.
func (a *attended) slopes(links kernel.Sparse, head int) kernel.Sparse {
	links.Value = a.slope[head*a.links:][:a.links]
	return links
}

// attend sets each row of shares to the softmax, weighted by the links' weights,
// of LeakyReLU(receiver's score + sender's score). Row 0 is row first of scores.
func attend(shares kernel.Sparse, weights []float32, scores kernel.Mat, first, head int) {
	senders := scores.Data[scores.Cols/2+head:]
	for i := range shares.Start {
		index, values := entries(shares, i)
		own, top := scores.Row(first + i)[head], float32(-math.MaxFloat32)
		for k, j := range index {
			score := own + senders[int(j)*scores.Stride]
			values[k] = max(score, leak*score)
			top = max(top, values[k])
		}
		for k, score := range values {
			values[k] = max(score-top, -40) // as in kernel.Softmax
		}
	}
	kernel.Exp(shares.Value[shares.Start[0]:shares.End[len(shares.End)-1]])
	for i, start := range shares.Start {
		_, values := entries(shares, i)
		var total float32
		for k, weight := range weights[start:][:len(values)] {
			values[k] *= weight
			total += values[k]
		}
		scale := 1 / total
		for k := range values {
			values[k] *= scale
		}
	}
}

// head is the columns of m, which is as wide as t, that belong to a head.
func (t *tensor) head(m kernel.Mat, head int) kernel.Mat {
	width := t.width / t.heads()
	return m.Columns(head*width, (head+1)*width)
}

// spreadHead is SpMM on the columns of one head.
func (t *tensor) spreadHead(out kernel.Mat, shares kernel.Sparse, source kernel.Mat, blend kernel.Blend, head int) {
	blend.Base = t.head(blend.Base, head)
	kernel.SpMM(t.head(out, head), shares, t.head(source, head), blend)
}

// scoreSlopes finds the gradient of the score of each link into a tile of t.
func (l *learner) scoreSlopes(t *tensor, r rowRange) {
	links, kept, scores := l.batch.links.Slice(r.lo, r.hi), &l.attention[t.stage], l.mats[t.scores.id]
	for head := range t.heads() {
		slopes, senders := kept.slopes(links, head), scores.Data[t.heads()+head:]
		kernel.Dots(slopes, t.head(r.of(t), head), t.head(l.mats[t.source.id], head))
		for i := range links.Start {
			index, slope := entries(slopes, i)
			_, share := entries(kept.shares(links, head), i)
			var expected float32
			for k := range slope {
				expected += share[k] * slope[k]
			}
			own := scores.Row(r.lo + i)[head]
			for k, j := range index {
				negative := math.Float32bits(own+senders[int(j)*scores.Stride]) >> 31
				slope[k] = share[k] * (slope[k] - expected) * [2]float32{1, leak}[negative]
			}
		}
	}
}

// pullAttended adds to dst, a tile of the source of t, what flows back to it
// over the links in back.
func (l *learner) pullAttended(dst kernel.Mat, back kernel.Sparse, t *tensor, blend kernel.Blend) {
	for head := range t.heads() {
		shares := l.attention[t.stage].shares(back, head).Value
		for i := range back.Start {
			lo, hi := back.Start[i], back.End[i]
			for k, origin := range l.back.origin[lo:hi] {
				back.Value[lo+int64(k)] = shares[origin]
			}
		}
		t.spreadHead(dst, back, l.mats[t.id], blend, head)
	}
}

// pullScores sets dst, the tile of t's scores that starts at row first, to its
// gradient: each node's sum over the links it receives on, and those it sends on.
func (l *learner) pullScores(dst kernel.Mat, first int, back kernel.Sparse, t *tensor) {
	for head := range t.heads() {
		slopes := l.attention[t.stage].slopes(l.batch.links, head)
		for i := range dst.Rows {
			var received, sent float32
			if first+i < l.batch.rows(t.stage) {
				_, values := entries(slopes, first+i)
				received = sum(values)
			}
			for _, origin := range l.back.origin[back.Start[i]:back.End[i]] {
				sent += slopes.Value[origin]
			}
			dst.Row(i)[head], dst.Row(i)[t.heads()+head] = received, sent
		}
	}
}
