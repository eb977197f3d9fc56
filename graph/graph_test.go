package graph

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBuildAgreesWithAMapOfLinks(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 200 {
		n, weighted := 1+rng.IntN(12), trial%2 == 0
		var b Builder
		var cleanup Cleanup
		want := map[[2]int32]float32{}
		for range rng.IntN(40) {
			u, v, w := rng.Int32N(int32(n)), rng.Int32N(int32(n)), float32(1+rng.IntN(4))
			key := [2]int32{min(u, v), max(u, v)}
			if weighted {
				b.AddWeighted(u, v, w)
				w += want[key]
			} else {
				b.Add(u, v)
				w = 1
			}
			if u == v {
				cleanup.Loops++
				continue
			}
			if want[key] > 0 {
				cleanup.Repeats++
			}
			want[key] = w
		}
		g, gotCleanup := b.Build(n, 2)
		got := map[[2]int32]float32{}
		for l := range g.All() {
			got[[2]int32{l.Source, l.Target}] = l.Weight
			back, found := slices.BinarySearch(g.Neighbours(l.Target), l.Source)
			if !found || g.Weight(g.Offsets[l.Target]+int64(back)) != l.Weight {
				t.Fatalf("link %v is not stored at its other end", l)
			}
		}
		if !maps.Equal(got, want) || gotCleanup != cleanup || g.Links() != len(want) || g.Nodes() != n {
			t.Fatalf("got %v %+v, want %v %+v", got, gotCleanup, want, cleanup)
		}
	}
}

func TestInducedAndComponents(t *testing.T) {
	var b Builder
	for v := range int32(5) {
		b.AddWeighted(v, v+1, float32(v+1))
	}
	path, _ := b.Build(6, 1)
	sub := path.Induced([]int32{0, 1, 3, 4, 5})
	if got, want := slices.Collect(sub.All()), []Link{{0, 1, 1}, {2, 3, 4}, {3, 4, 5}}; !slices.Equal(got, want) {
		t.Errorf("links %v, want %v", got, want)
	}
	if component, count := sub.Components(); count != 2 || !slices.Equal(component, []int32{0, 0, 1, 1, 1}) {
		t.Errorf("%d components: %v", count, component)
	}
}
