package generate

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/parallel"
)

// linkPlan lets each node draw its own links to the nodes numbered above it.
// No link can then be drawn twice, and none has to be remembered.
type linkPlan struct {
	AttributedOptions
	team          []int32
	teams, topics []pool
	everyone      pool
}

// pool is a set of nodes, in ascending order, to draw neighbours from in
// proportion to their weights.
type pool struct {
	nodes   []int32
	weights totals
	// scale turns the product of two members' weights into expected links.
	scale float64
}

// newPool makes a pool whose members have the given mean degree within it.
// Hubs are trimmed so that a small pool can still hold all their links.
func newPool(nodes []int32, activity []float32, degree float64) pool {
	n := float64(len(nodes))
	if degree == 0 {
		return pool{}
	}
	most, stretch := (degree+n-1)/2, degree
	weight := func(i int) float64 { return min(most, stretch*float64(activity[nodes[i]])) }
	stretch = bisect(degree, degree*n, func(s float64) (sum float64) {
		for _, v := range nodes {
			sum += min(most, s*float64(activity[v]))
		}
		return sum
	})
	p := pool{nodes: nodes, weights: newTotals(len(nodes), weight)}
	squares := 0.0
	for i := range nodes {
		squares += weight(i) * weight(i)
	}
	p.scale = p.weights.sum() / (p.weights.sum()*p.weights.sum() - squares)
	return p
}

func planLinks(rng *rand.Rand, o AttributedOptions, p *Planted, team []int32) *linkPlan {
	activity := make([]float32, o.Nodes)
	for v := range activity {
		// A Pareto law from 1, cut off at the square root of the number of nodes.
		activity[v] = float32(min(math.Exp(rng.ExpFloat64()/1.6), math.Sqrt(float64(o.Nodes))))
	}
	pools := func(groups [][]int32, degree float64) []pool {
		pools := make([]pool, len(groups))
		parallel.For(o.Threads, len(groups), 1, func(_, i, _ int) { pools[i] = newPool(groups[i], activity, degree) })
		return pools
	}
	leaving := o.Degree * o.Mixing
	return &linkPlan{
		AttributedOptions: o,
		team:              team,
		teams:             pools(p.Teams.Members(), o.Degree-leaving),
		topics:            pools(p.Truth.Members(), leaving*o.Affinity),
		everyone:          newPool(list.Indices[int32](o.Nodes), activity, leaving*(1-o.Affinity)),
	}
}

// all yields the links, drawing a wave of nodes' at a time on every thread.
func (p *linkPlan) all(yield func(u, v int32) bool) {
	const block = 256
	drawers := make([]*drawer, parallel.Workers(p.Threads))
	wave := make([][]int32, 16*len(drawers)) // for each block, its links as pairs
	for start := 0; start < p.Nodes; start += block * len(wave) {
		count := min(p.Nodes-start, block*len(wave))
		parallel.For(p.Threads, count, block, func(worker, lo, hi int) {
			if drawers[worker] == nil {
				drawers[worker] = &drawer{linkPlan: p, rng: newNodeRand(p.Seed, linkStream), taken: make([]uint64, p.Nodes/64+1)}
			}
			links := wave[lo/block][:0]
			for u := int32(start + lo); u < int32(start+hi); u++ {
				for _, v := range drawers[worker].neighboursAbove(u) {
					links = append(links, u, v)
				}
			}
			wave[lo/block] = links
		})
		for _, links := range wave[:parallel.Blocks(count, block)] {
			for i := 0; i < len(links); i += 2 {
				if !yield(links[i], links[i+1]) {
					return
				}
			}
		}
	}
}

// drawer is one thread's scratch space.
type drawer struct {
	*linkPlan
	rng   *nodeRand
	taken []uint64 // a bit for each node in found
	found []int32
}

func (d *drawer) neighboursAbove(u int32) []int32 {
	d.rng.at(int(u))
	d.found = d.found[:0]
	team := d.team[u]
	home := team
	if d.Heterophily {
		home ^= 1
	}
	topic := &d.topics[int(team)%d.Topics]
	d.draw(u, &d.teams[team], &d.teams[home], -1)
	d.draw(u, topic, topic, home)
	d.draw(u, &d.everyone, &d.everyone, home)
	for _, v := range d.found {
		d.taken[v/64] = 0
	}
	slices.Sort(d.found)
	return d.found
}

// draw takes the neighbours that u, by its weight in one pool, is due among the
// higher nodes of another, none of them in the barred team.
func (d *drawer) draw(u int32, own, from *pool, barred int32) {
	if own.nodes == nil {
		return
	}
	at, _ := slices.BinarySearch(own.nodes, u)
	first, scale := at+1, own.scale
	if from != own {
		first, _ = slices.BinarySearch(from.nodes, u)
		scale = 1 / from.weights.sum()
	}
	nodes, weights := from.nodes[first:], from.weights[first:]
	due := min(len(nodes), roundAtRandom(d.rng.Rand, own.weights[at:at+2].sum()*weights.sum()*scale))
	for tries := 50 * due; due > 0 && tries > 0; tries-- {
		v := nodes[weights.draw(d.rng.Rand)]
		if bit := uint64(1) << (v % 64); d.taken[v/64]&bit == 0 && (barred < 0 || d.team[v] != barred) {
			d.taken[v/64] |= bit
			d.found = append(d.found, v)
			due--
		}
	}
}
