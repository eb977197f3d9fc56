package community

import (
	"slices"

	"github.com/kith/kith/community/internal/likeness"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/tally"
	"github.com/kith/kith/matrix"
)

// placer gives the nodes that are in no part the one that their neighbours are
// in and that their attributes resemble. It changes labels and confidence in place.
type placer struct {
	g          *graph.Graph
	labels     []int32
	confidence []float32
	count      int
	// Each node's point and each part's mean one; both may be nil.
	points, centres *matrix.Dense

	tally *tally.Tally
	odds  []float32
}

func (p *placer) place() {
	if p.count == 0 {
		clear(p.confidence)
		return
	}
	p.tally, p.odds = &tally.ForWorkers(1, p.count)[0], make([]float32, p.count)
	p.followLinks()
	p.followPoints()
}

func (p *placer) isPlaced(v int32) bool { return p.labels[v] != cover.None }

// followLinks places nodes in waves, from those next to placed ones outward.
func (p *placer) followLinks() {
	var wave, next []int32
	queued := make([]bool, len(p.labels))
	for v := range int32(len(p.labels)) {
		if !p.isPlaced(v) && slices.ContainsFunc(p.g.Neighbours(v), p.isPlaced) {
			wave, queued[v] = append(wave, v), true
		}
	}
	var choices []tally.Share
	for ; len(wave) > 0; wave, next = next, wave[:0] {
		choices = choices[:0]
		for _, v := range wave {
			choices = append(choices, p.choose(v))
		}
		for i, v := range wave {
			p.labels[v], p.confidence[v] = choices[i].Label, choices[i].Amount
			for _, u := range p.g.Neighbours(v) {
				if !p.isPlaced(u) && !queued[u] {
					next, queued[u] = append(next, u), true
				}
			}
		}
	}
}

// choose gives v's part, and its share of the votes of v's placed neighbours. Each
// casts the confidence that it has, and v's own point counts as one more.
func (p *placer) choose(v int32) tally.Share {
	var votes float32
	unit := float64(p.g.Degree(v)) / p.g.Strength(v)
	for at := p.g.Offsets[v]; at < p.g.Offsets[v+1]; at++ {
		if u, vote := p.g.Targets[at], float32(unit*float64(p.g.Weight(at))); p.isPlaced(u) {
			p.tally.Add(p.labels[u], max(vote*p.confidence[u], 1e-9))
			votes += vote
		}
	}
	if p.points != nil && p.resemble(p.points.Row(int(v))) {
		for label, chance := range p.odds {
			p.tally.Add(int32(label), chance)
		}
		votes++
	}
	best := p.tally.Drain(make([]tally.Share, 1))[0]
	best.Amount = min(1, best.Amount/max(votes, 1e-9))
	return best
}

// followPoints places each component that is left, whole, by its mean point.
func (p *placer) followPoints() {
	left := slices.DeleteFunc(list.Indices[int32](len(p.labels)), p.isPlaced)
	for _, v := range left {
		p.confidence[v] = 0
	}
	if p.points == nil || len(left) == 0 {
		return
	}
	components, count := p.g.Induced(left).Components()
	means, choices := likeness.Centres(likeness.Pick(p.points, left), components, count), make([]tally.Share, count)
	for c := range choices {
		if choices[c].Label = cover.None; p.resemble(means.Row(c)) {
			best := list.Largest(p.odds)
			choices[c] = tally.Share{Label: best, Amount: p.odds[best]}
		}
	}
	for i, v := range left {
		p.labels[v], p.confidence[v] = choices[components[i]].Label, choices[components[i]].Amount
	}
}

// resemble sets the odds to the chance that a point is of each part, unless it is blank.
func (p *placer) resemble(point []float32) bool {
	const sharpness = 10 // as if a part's points had a variance of a tenth in each direction
	if likeness.IsBlank(point) {
		return false
	}
	for label := range p.odds {
		centre := p.centres.Row(label)
		p.odds[label] = sharpness * (kernel.Dot(point, centre) - kernel.Dot(centre, centre)/2)
	}
	kernel.Softmax(kernel.View(p.odds, 1, len(p.odds)))
	return true
}
