package score

import (
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
)

// Quality says how well communities fit a graph's links, counting weights.
type Quality struct {
	// Modularity is that of each node's strongest community; see [Modularity].
	Modularity float64
	// OverlappingModularity splits each node among its communities in
	// proportion to their strengths. With equal strengths it is the EQ of Shen,
	// Cheng, Cai and Hu (2009), and on a partition it is Modularity.
	OverlappingModularity float64
	// Conductance is the mean, over the communities with a link, of the weight
	// that leaves one over the smaller of the volumes in and outside it.
	// Lower is better.
	Conductance float64
	// Coverage is the share of link weight whose ends have a community in common.
	Coverage float64
}

// Assess scores a cover of g's nodes, with no need of a truth.
func Assess(g *graph.Graph, c *cover.Cover) Quality {
	t := sumLinks(g, c)
	var conductance, linked float64
	for community, volume := range t.volume {
		if volume > 0 {
			conductance += ratio(t.cut[community], min(volume, t.total-volume))
			linked++
		}
	}
	return Quality{Modularity(g, c), t.modularity(), ratio(conductance, linked), ratio(t.covered, t.total)}
}

// Modularity is Newman and Girvan's (2004), at resolution 1. Each node counts
// in its strongest community, and an unassigned one as a community of its own.
func Modularity(g *graph.Graph, c *cover.Cover) float64 {
	return sumLinks(g, cover.FromLabels(c.Labels(), c.Names)).modularity()
}

// linkSums sums link weight, each link from both its ends.
type linkSums struct {
	total, covered float64
	inside         float64   // weighted by the two ends' shares of each common community
	lone           float64   // the squared strengths of unassigned nodes
	volume, cut    []float64 // for each community
	shareOfVolume  []float64 // volume, weighted by each member's share
}

func sumLinks(g *graph.Graph, c *cover.Cover) *linkSums {
	k := len(c.Names)
	t := &linkSums{volume: make([]float64, k), cut: make([]float64, k), shareOfVolume: make([]float64, k)}
	shares := normalised(c)
	slot := make([]int64, k) // 1 + where the current node's membership is stored
	for v := range int32(g.Nodes()) {
		strength := g.Strength(v)
		t.total += strength
		if !c.Has(v) {
			t.lone += strength * strength
			continue
		}
		for at := c.Offsets[v]; at < c.Offsets[v+1]; at++ {
			community := c.Communities[at]
			slot[community] = at + 1
			t.volume[community] += strength
			t.cut[community] += strength
			t.shareOfVolume[community] += strength * shares[at]
		}
		for link := g.Offsets[v]; link < g.Offsets[v+1]; link++ {
			u, weight, covered := g.Targets[link], float64(g.Weight(link)), false
			for at := c.Offsets[u]; at < c.Offsets[u+1]; at++ {
				if own := slot[c.Communities[at]]; own > c.Offsets[v] {
					covered = true
					t.cut[c.Communities[at]] -= weight
					t.inside += weight * shares[at] * shares[own-1]
				}
			}
			if covered {
				t.covered += weight
			}
		}
	}
	return t
}

func (t *linkSums) modularity() float64 {
	squares := t.lone
	for _, volume := range t.shareOfVolume {
		squares += volume * volume
	}
	return ratio(t.inside-ratio(squares, t.total), t.total)
}

// normalised scales each node's strengths to sum to 1.
func normalised(c *cover.Cover) []float64 {
	shares := make([]float64, len(c.Communities))
	for v := range c.Nodes() {
		lo, hi := c.Offsets[v], c.Offsets[v+1]
		sum := 0.0
		for at := lo; at < hi; at++ {
			sum += float64(c.Strength(at))
		}
		for at := lo; at < hi; at++ {
			shares[at] = 1 / float64(hi-lo)
			if sum > 0 {
				shares[at] = float64(c.Strength(at)) / sum
			}
		}
	}
	return shares
}
