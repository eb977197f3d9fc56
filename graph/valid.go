package graph

import (
	"math"

	"github.com/kith/kith/internal/base/mapped"
)

// Valid reports whether g, perhaps read from a file, keeps the promises of [Graph].
func (g *Graph) Valid() bool {
	balance, ok := g.checkRows()
	return ok && balance == 0
}

// Valid reports whether a, perhaps read from a file, keeps the promises of [Arcs].
func (a *Arcs) Valid() bool {
	_, ok := a.rows().checkRows()
	return ok
}

// checkRows also sums the tilt of each stored link, which spares looking one
// end up from the other.
func (g *Graph) checkRows() (balance uint64, ok bool) {
	nodes := g.Nodes()
	if nodes < 0 || g.Offsets[0] != 0 || !mapped.AscendsTo(g.Offsets, len(g.Targets)) ||
		g.Weights != nil && len(g.Weights) != len(g.Targets) {
		return 0, false
	}
	for weights := range mapped.Chunks(g.Weights) {
		for _, w := range weights {
			if !(w > 0 && w <= math.MaxFloat32) {
				return 0, false
			}
		}
	}
	for v := range int32(nodes) {
		last := int32(-1)
		for _, u := range g.Neighbours(v) {
			if u <= last || u == v {
				return 0, false
			}
			last = u
			balance += tilt(v, u)
		}
		if mapped.Done(g.Neighbours(v)); int(last) >= nodes {
			return 0, false
		}
	}
	return balance, true
}

// tilt is a hash of a link that the same link the other way round cancels.
func tilt(u, v int32) uint64 { return scramble(u)*uint64(v+1) - scramble(v)*uint64(u+1) }

func scramble(v int32) uint64 {
	x := (uint64(v) + 1) * 0x9e3779b97f4a7c15
	return x ^ x>>29
}
