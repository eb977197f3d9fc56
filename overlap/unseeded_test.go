package overlap_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/overlap"
)

func TestSmallGraphsGetNoTwinsNoLonersAndNoUnlinkedMembers(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for trial := range 150 {
		var b graph.Builder
		nodes := 4 + rng.IntN(16)
		for range nodes + rng.IntN(nodes) {
			b.Add(rng.Int32N(int32(nodes)), rng.Int32N(int32(nodes)))
		}
		g, _ := b.Build(nodes, 1)
		c := find(t, g, nil, overlap.Options{Resolution: float64(trial % 2)}).Cover
		members := c.Members()
		for label, nodes := range members {
			if len(nodes) == 1 || len(nodes) > 1 && slices.ContainsFunc(members[:label], func(other []int32) bool { return slices.Equal(other, nodes) }) {
				t.Fatalf("trial %d: communities %v", trial, members)
			}
			for _, v := range nodes {
				if !slices.ContainsFunc(g.Neighbours(v), func(u int32) bool { return slices.Contains(nodes, u) }) {
					t.Fatalf("trial %d: %d has no link into %v", trial, v, nodes)
				}
			}
		}
	}
}

func TestHeavyLinksMakeTeamsWhereAllAreLinked(t *testing.T) {
	var b graph.Builder
	for u := range int32(8) {
		for v := range u {
			if b.AddWeighted(u, v, 1); u/4 == v/4 {
				b.AddWeighted(u, v, 20)
			}
		}
	}
	g, _ := b.Build(8, 1)
	if s := find(t, g, nil, overlap.Options{}).Summary; s.Communities != 2 || s.Overlapping != 0 {
		t.Errorf("%+v", s)
	}
}
