package graph

import (
	"math"

	"github.com/kith/kith/internal/base/mapped"
)

// Valid reports whether g, perhaps read from a file, keeps the promises of [Graph].
func (g *Graph) Valid() bool {
	nodes := g.Nodes()
	if nodes < 0 || g.Offsets[0] != 0 || !mapped.AscendsTo(g.Offsets, len(g.Targets)) ||
		g.Weights != nil && len(g.Weights) != len(g.Targets) {
		return false
	}
	for weights := range mapped.Chunks(g.Weights) {
		for _, w := range weights {
			if !(w > 0 && w <= math.MaxFloat32) {
				return false
			}
		}
	}
	// Each link's two ends cancel in this sum, which spares looking one up from the other.
	var balance uint64
	for v := range int32(nodes) {
		last, own := int32(-1), scramble(v)
		for _, u := range g.Neighbours(v) {
			if u <= last || u == v {
				return false
			}
			last = u
			balance += own*uint64(u) - scramble(u)*uint64(v)
		}
		if mapped.Done(g.Neighbours(v)); int(last) >= nodes {
			return false
		}
	}
	return balance == 0
}

func scramble(v int32) uint64 {
	x := (uint64(v) + 1) * 0x9e3779b97f4a7c15
	return x ^ x>>29
}
