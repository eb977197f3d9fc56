package layout

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// sketch is a first, untangled layout by pivot MDS: a projection of each
// node's distances to a few far-apart ones.
// Forces alone, from a random start, leave chains and grids in knots.
func (c *component) sketch(rng *rand.Rand) []Point {
	n := len(c.nodes)
	columns := make([][]float64, min(n, 24))
	toPivots := slices.Repeat([]float64{math.Inf(1)}, n)
	means := make([]float64, n)
	pivot := 0
	for k := range columns {
		columns[k] = c.hopsFrom(pivot)
		sum := 0.0
		for v, hops := range columns[k] {
			toPivots[v] = min(toPivots[v], hops)
			sum += hops * hops
		}
		for v, hops := range columns[k] {
			columns[k][v] = hops*hops - sum/float64(n)
			means[v] += columns[k][v] / float64(len(columns))
		}
		// Far pivots find the outline, and random ones weigh it by where the nodes are.
		if pivot = slices.Index(toPivots, slices.Max(toPivots)); k%2 == 1 {
			pivot = rng.IntN(n)
		}
	}
	centred := mat.NewDense(len(columns), n, nil)
	for k, column := range columns {
		floats.SubTo(centred.RawRowView(k), column, means)
	}
	points := project(centred)
	jitter := 0.05 / math.Sqrt(float64(n)) // parts nodes with the same neighbours
	for v := range points {
		points[v] = points[v].plus(Point{rng.NormFloat64(), rng.NormFloat64()}.times(jitter))
	}
	return points
}

func (c *component) hopsFrom(start int) []float64 {
	hops := make([]float64, len(c.nodes))
	queue := append(make([]int32, 0, len(hops)), int32(start))
	for i := 0; i < len(queue); i++ {
		for _, s := range c.springs[queue[i]] {
			if hops[s.to] == 0 && int(s.to) != start {
				hops[s.to] = hops[queue[i]] + 1
				queue = append(queue, s.to)
			}
		}
	}
	return hops
}
