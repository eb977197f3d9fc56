package likeness

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/leiden"
	"github.com/kith/kith/matrix"
)

// Cloud is a graph's nodes as smoothed points. It is safe for concurrent use.
type Cloud struct {
	Points    *matrix.Dense
	g         *graph.Graph
	moments   *mat.SymDense
	isBlank   []bool // by node
	strengths []float64
}

func newCloud(g *graph.Graph, points *matrix.Dense, threads int) *Cloud {
	c := &Cloud{Points: points, g: g, moments: moments(points, points, threads), isBlank: make([]bool, g.Nodes()), strengths: make([]float64, g.Nodes())}
	for v := range g.Nodes() {
		c.isBlank[v], c.strengths[v] = IsBlank(points.Row(v)), g.Strength(int32(v))
	}
	return c
}

// Sharpen moves each node to the likeliest of the parts below count, in a model
// where a part's points scatter about its centre as those of the others do
// (linear discriminants), and links tend to stay inside. It repeats that a few
// times, and empties no part. A node with a blank point stays. On seven graphs
// it gains 1 to 2 points of NMI.
func (c *Cloud) Sharpen(labels []int32, count int) {
	const rounds = 8
	pull := c.pull(labels)
	next, scores := slices.Clone(labels), matrix.NewDense(min(nodeBlock, len(labels)), count)
	for range rounds {
		slopes, heights, volumes := c.discriminants(labels, count)
		if slopes == nil {
			return
		}
		sizes, moved := make([]int, count), 0
		for lo := 0; lo < len(labels); lo += nodeBlock {
			hi := min(lo+nodeBlock, len(labels))
			kernel.Mul(kernel.Of(scores).Slice(0, hi-lo), kernel.Of(c.Points).Slice(lo, hi), kernel.Of(slopes), kernel.Onto(kernel.Repeat(heights, hi-lo)))
			for v := lo; v < hi; v++ {
				if c.isBlank[v] {
					continue
				}
				row := scores.Row(v - lo)
				if pull > 0 {
					c.addLinks(row, int32(v), labels, pull, volumes)
				}
				next[v] = list.Largest(row)
				sizes[next[v]]++
				moved += list.OneIf(next[v] != labels[v])
			}
		}
		if moved == 0 || slices.Contains(sizes, 0) {
			return
		}
		copy(labels, next)
	}
}

// addLinks adds to each part's score the pull of v's links into it, less what its share of all links would give.
func (c *Cloud) addLinks(scores []float32, v int32, labels []int32, pull float32, shares []float32) {
	var strength float32
	first := c.g.Offsets[v]
	for i, u := range c.g.Neighbours(v) {
		if label, w := labels[u], pull*c.g.Weight(first+int64(i)); int(label) < len(scores) {
			scores[label], strength = scores[label]+w, strength+w
		}
	}
	kernel.AddScaled(scores, -strength, shares)
}

// pull is what a link into a part adds to its log-likelihood. The points have heard
// the links already, so only links that keep to parts very strictly count again.
func (c *Cloud) pull(labels []int32) float32 {
	const heard, say = 1.5, 0.4 // blogcatalog, at 1.2, loses 9 points of NMI to an even pull; planted graphs need one
	within, between := leiden.Densities(c.g, labels)
	if !(within > between) {
		return 0
	}
	return float32(say * max(0, math.Log(within/between)-heard) / c.g.MeanWeight())
}

// discriminants gives each part's log-odds as a linear function of a point, and its share of the links.
func (c *Cloud) discriminants(labels []int32, count int) (slopes *matrix.Dense, heights, volumes []float32) {
	const ridge = 0.4 // from 0.1 to 1, within 0.6 points of NMI on seven graphs
	centres, sizes := Centres(c.Points, labels, count), make([]float64, count)
	strengths, total := make([]float64, count), 1e-300
	for v, label := range labels {
		if strength := c.strengths[v]; int(label) < count {
			sizes[label] += float64(list.OneIf(!c.isBlank[v]))
			strengths[label], total = strengths[label]+strength, total+strength
		}
	}
	means, scatter := mat.NewDense(Width, count, nil), mat.NewSymDense(Width, nil)
	scatter.CopySym(c.moments)
	for label, size := range sizes {
		for i, x := range centres.Row(label) {
			means.Set(i, label, float64(x))
		}
		scatter.SymRankOne(scatter, -size/float64(len(labels)), means.ColView(label))
	}
	var solved mat.Dense
	if factors, ok := ridged(scatter, ridge); !ok || factors.SolveTo(&solved, means) != nil {
		return nil, nil, nil
	}
	slopes = matrix.NewDense(Width, count)
	for label := range count {
		for i := range Width {
			slopes.Row(i)[label] = float32(solved.At(i, label))
		}
		prior := math.Log(sizes[label] + 1)
		heights = append(heights, float32(prior-mat.Dot(means.ColView(label), solved.ColView(label))/2))
		volumes = append(volumes, float32(strengths[label]/total))
	}
	return slopes, heights, volumes
}

// ridged factorises a covariance with so many mean variances added to each of its own.
func ridged(covariance *mat.SymDense, ridge float64) (factors *mat.Cholesky, ok bool) {
	width := covariance.SymmetricDim()
	sum, more := mat.NewSymDense(width, nil), ridge*covariance.Trace()/float64(width)+1e-6
	sum.CopySym(covariance)
	for i := range width {
		sum.SetSym(i, i, sum.At(i, i)+more)
	}
	factors = &mat.Cholesky{}
	return factors, factors.Factorize(sum)
}
