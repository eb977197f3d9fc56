package learn

import (
	"math"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/tally"
)

// pool fits the weights by which sources' evidence is added, to make the
// held-back seeds' labels as likely as can be. That chooses among the sources
// and calibrates their sum at once.
type pool struct {
	cases   []poolCase
	prior   []float64
	classes int
}

// poolCase is what every source says of one held-back seed.
type poolCase struct {
	evidence [][]float64 // by source, for each community that any of them lists
	isTrue   []bool      // beside evidence
	truth    []float64   // by source, for the true communities on average
}

// Few held-back seeds cannot tell sources apart, so the weights are drawn to
// the prior: firmly in their mix, and loosely in their overall scale.
const (
	mixPull   = 20
	scalePull = 1
)

// newPool takes sources that each have a row for each of nodes.
func newPool(sources []tally.Table, prior []float64, nodes []int32, truth *cover.Cover) *pool {
	p := &pool{prior: prior, classes: len(truth.Names)}
	for i, v := range nodes {
		p.cases = append(p.cases, newPoolCase(sources, i, truth.Of(v)))
	}
	return p
}

// fit weighs the sources. The loss is the mean negative log-likelihood, with
// the prior's pull.
func (p *pool) fit() (weights []float64, loss float64) {
	weights = slices.Clone(p.prior)
	at := p.measure(weights)
	for range 25 {
		next := at.minimum(weights)
		there := p.measure(next)
		for halvings := 0; there.loss > at.loss && halvings < 20; halvings++ {
			for s := range next {
				next[s] = (next[s] + weights[s]) / 2
			}
			there = p.measure(next)
		}
		if !(at.loss-there.loss > 1e-4) {
			break
		}
		weights, at = next, there
	}
	return weights, at.loss / float64(len(p.cases))
}

func newPoolCase(sources []tally.Table, row int, labels []int32) poolCase {
	c := poolCase{truth: make([]float64, len(sources))}
	var listed []int32
	for source, r := range sources {
		for _, s := range r.Row(row) {
			if s.Amount == 0 {
				break
			}
			i := slices.Index(listed, s.Label)
			if i < 0 {
				i, listed = len(listed), append(listed, s.Label)
				c.evidence = append(c.evidence, make([]float64, len(sources)))
				c.isTrue = append(c.isTrue, slices.Contains(labels, s.Label))
			}
			c.evidence[i][source] = float64(s.Amount)
			if c.isTrue[i] {
				c.truth[source] += float64(s.Amount) / float64(len(labels))
			}
		}
	}
	return c
}

// chances gives the probability of each community that c lists, in buffer, and
// the log of the sum of the odds of all.
func (p *pool) chances(c poolCase, weights, buffer []float64) (chances []float64, logTotal float64) {
	chances, top := buffer[:0], 0.0
	for _, x := range c.evidence {
		chances = append(chances, dot(x, weights))
		top = max(top, chances[len(chances)-1])
	}
	total := float64(p.classes-len(chances)) * math.Exp(-top)
	for i := range chances {
		chances[i] = math.Exp(chances[i] - top)
		total += chances[i]
	}
	for i := range chances {
		chances[i] /= total
	}
	return chances, top + math.Log(total)
}

// crossCheck is the accuracy of the weighted sum. Each case is scored by weights
// that were fitted to others, since those fitted to itself would flatter it.
func (p *pool) crossCheck() float64 {
	hits := 0
	for group := range foldCount {
		others := &pool{prior: p.prior, classes: p.classes}
		for i, c := range p.cases {
			if i%foldCount != group {
				others.cases = append(others.cases, c)
			}
		}
		weights, _ := others.fit()
		for i := group; i < len(p.cases); i += foldCount {
			chances, _ := p.chances(p.cases[i], weights, nil)
			if len(chances) > 0 && p.cases[i].isTrue[slices.Index(chances, slices.Max(chances))] {
				hits++
			}
		}
	}
	return float64(hits) / float64(len(p.cases))
}

// quadratic is the penalised loss at some weights, with its two derivatives.
type quadratic struct {
	loss      float64
	slope     []float64
	curvature [][]float64
}

func (p *pool) measure(weights []float64) *quadratic {
	q := p.penalty(weights)
	var chances []float64
	mean := make([]float64, len(weights))
	for _, c := range p.cases {
		var logTotal float64
		chances, logTotal = p.chances(c, weights, chances)
		q.loss += logTotal - dot(c.truth, weights)
		clear(mean)
		for i, x := range c.evidence {
			q.addOuter(x, chances[i])
			for s := range mean {
				mean[s] += x[s] * chances[i]
			}
		}
		q.addOuter(mean, -1)
		for s := range mean {
			q.slope[s] += mean[s] - c.truth[s]
		}
	}
	return q
}

func (p *pool) penalty(weights []float64) *quadratic {
	q := &quadratic{slope: make([]float64, len(weights)), curvature: make([][]float64, len(weights))}
	offset := make([]float64, len(weights))
	for s := range weights {
		q.curvature[s] = make([]float64, len(weights))
		q.curvature[s][s] = mixPull
		offset[s] = weights[s] - p.prior[s]
	}
	q.addOuter(p.prior, (scalePull-mixPull)/dot(p.prior, p.prior))
	for s := range weights {
		q.slope[s] = dot(q.curvature[s], offset)
	}
	q.loss = dot(q.slope, offset) / 2
	return q
}

func (q *quadratic) addOuter(x []float64, factor float64) {
	for s, row := range q.curvature {
		if f := factor * x[s]; f != 0 {
			for t := range row {
				row[t] += f * x[t]
			}
		}
	}
}

// minimum is Newton's step from weights, among weights that are not negative.
func (q *quadratic) minimum(weights []float64) []float64 {
	next, step := slices.Clone(weights), make([]float64, len(weights))
	for range 500 {
		for s, row := range q.curvature {
			next[s] = max(0, next[s]-(q.slope[s]+dot(row, step))/row[s])
			step[s] = next[s] - weights[s]
		}
	}
	return next
}

func dot(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}
