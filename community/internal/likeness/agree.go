package likeness

import (
	"math"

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
	share := min(1, mostLinks/float64(g.Links()+1))
	ends, lengths := make([]int32, 0, 2*min(g.Links(), mostLinks)), make([]float64, points.Rows)
	length := func(v int32) float64 {
		if row := points.Row(int(v)); lengths[v] == 0 {
			lengths[v] = math.Sqrt(float64(kernel.Dot(row, row)))
		}
		return lengths[v]
	}
	cosine := func(u, v int32) float32 {
		return float32(float64(kernel.Dot(points.Row(int(u)), points.Row(int(v)))) / (lengths[u] * lengths[v]))
	}
	for l := range g.All() {
		if parallel.Drawn(1, l.Source, l.Target, share) && length(l.Source) > 0 && length(l.Target) > 0 {
			ends = append(ends, l.Source, l.Target)
		}
	}
	var linked, random histogram
	for i, end := range ends {
		if i%2 == 1 {
			linked.add(cosine(ends[i-1], end))
		}
		if other := ends[parallel.Random(uint64(i))%uint64(len(ends))]; other != end {
			random.add(cosine(end, other))
		}
	}
	var wins, below float64
	for bin, ties := range random {
		wins, below = wins+float64(linked[bin])*(below+float64(ties)/2), below+float64(ties)
	}
	links := len(ends) / 2
	return Agreement{AUC: wins / max(float64(links)*below, 1), Links: links}
}

// histogram counts cosines. Its bins are centred on -1, 0 and 1, so that rounding does not part those that are equal.
type histogram [2*binsPerUnit + 1]int32

const binsPerUnit = 4096

func (h *histogram) add(cosine float32) {
	h[min(max(int((cosine+1)*binsPerUnit+0.5), 0), len(h)-1)]++
}
