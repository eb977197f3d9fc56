package learn

import (
	"math"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/tally"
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
	truth    []float64   // by source, for the true communities on average
}

// Few held-back seeds cannot tell sources apart, so the weights are drawn to
// the prior: firmly in their mix, and loosely in their overall scale.
const (
	mixPull   = 20
	scalePull = 1
)

// fitPool weighs sources, each with a row for each of nodes. The loss is the
// mean negative log-likelihood, with the prior's pull.
func fitPool(sources []tally.Table, prior []float64, nodes []int32, truth *cover.Cover) (weights []float64, loss float64) {
	p := &pool{prior: prior, classes: len(truth.Names)}
	for i, v := range nodes {
		p.cases = append(p.cases, newPoolCase(sources, i, truth.Of(v)))
	}
	weights = slices.Clone(prior)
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
	return weights, at.loss / float64(len(nodes))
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
			}
			c.evidence[i][source] = float64(s.Amount)
			if slices.Contains(labels, s.Label) {
				c.truth[source] += float64(s.Amount) / float64(len(labels))
			}
		}
	}
	return c
}

// quadratic is the penalised loss at some weights, with its two derivatives.
type quadratic struct {
	loss      float64
	slope     []float64
	curvature [][]float64
}

func (p *pool) measure(weights []float64) *quadratic {
	q := p.penalty(weights)
	var odds []float64
	mean := make([]float64, len(weights))
	for _, c := range p.cases {
		odds = odds[:0]
		top := 0.0
		for _, x := range c.evidence {
			odds = append(odds, dot(x, weights))
			top = max(top, odds[len(odds)-1])
		}
		total := float64(p.classes-len(odds)) * math.Exp(-top)
		for i := range odds {
			odds[i] = math.Exp(odds[i] - top)
			total += odds[i]
		}
		q.loss += top + math.Log(total) - dot(c.truth, weights)
		clear(mean)
		for i, x := range c.evidence {
			q.addOuter(x, odds[i]/total)
			for s := range mean {
				mean[s] += x[s] * odds[i] / total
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
