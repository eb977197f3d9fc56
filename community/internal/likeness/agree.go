package likeness

import (
	"math"
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/matrix"
)

// Agreement says how well points tell links from random pairs.
type Agreement struct {
	// AUC is the chance that the ends of a link are more alike than a random pair: 0.5 for noise.
	AUC float64
	// Links is how many links that was measured on.
	Links int
	// Columns counts the attributes behind the points, where that is known.
	Columns int
}

// Exceeds reports whether the AUC is above the given one, and beyond what chance gives so few links.
func (a Agreement) Exceeds(auc float64) bool {
	const deviations = 3
	return a.AUC > auc && a.AUC > 0.5+deviations*math.Sqrt(1/(6*float64(a.Links)))
}

// Agree compares a sample of g's links with pairs of the same ends, dealt anew.
// It passes over blank points.
func Agree(g *graph.Graph, points *matrix.Dense) Agreement {
	const mostLinks = 1 << 14
	var ends [][]float32
	share := min(1, mostLinks/float64(g.Links()+1))
	for l := range g.All() {
		if parallel.Drawn(1, l.Source, l.Target, share) {
			if u, v := points.Row(int(l.Source)), points.Row(int(l.Target)); !IsBlank(u) && !IsBlank(v) {
				ends = append(ends, u, v)
			}
		}
	}
	links := len(ends) / 2
	linked, random := make([]float32, links), make([]float32, 0, 2*links)
	for i := range linked {
		linked[i] = cosine(ends[2*i], ends[2*i+1])
	}
	for i, end := range ends {
		if other := ends[parallel.Random(uint64(i))%uint64(len(ends))]; &other[0] != &end[0] {
			random = append(random, cosine(end, other))
		}
	}
	slices.Sort(random)
	var wins float64
	for _, alike := range linked {
		const tie = 1e-5
		below, _ := slices.BinarySearch(random, alike-tie)
		notAbove, _ := slices.BinarySearch(random, alike+tie)
		wins += float64(below+notAbove) / 2
	}
	return Agreement{AUC: wins / float64(max(links*len(random), 1)), Links: links}
}

func cosine(a, b []float32) float32 {
	return float32(float64(kernel.Dot(a, b)) / math.Sqrt(float64(kernel.Dot(a, a))*float64(kernel.Dot(b, b))))
}
