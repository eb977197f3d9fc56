package graph_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/kith/kith/graph"
)

// randomArcs also gives the weight of each arc and of each mutual link, counted by brute force.
func randomArcs(seed uint64, nodes, links int) (arcs *graph.Arcs, g *graph.Graph, wantArcs, wantLinks map[[2]int32]float32) {
	rng := rand.New(rand.NewPCG(seed, 0))
	wantArcs, wantLinks = map[[2]int32]float32{}, map[[2]int32]float32{}
	b, numbers := graph.Builder{CountRepeats: true}, make([]int32, nodes)
	for i, v := range rng.Perm(nodes) {
		numbers[i] = int32(v)
	}
	for range links {
		u, v, weight, mutual := rng.Int32N(int32(nodes)/2), rng.Int32N(int32(nodes)), float32(1), rng.IntN(4) == 0
		if b.SetMutual(mutual); seed%2 == 0 {
			b.Add(u, v)
		} else {
			weight = float32(1 + rng.IntN(5))
			b.AddWeighted(u, v, weight)
		}
		if u, v = numbers[u], numbers[v]; u != v {
			wantLinks[[2]int32{min(u, v), max(u, v)}] += weight
			if wantArcs[[2]int32{u, v}] += weight; mutual {
				wantArcs[[2]int32{v, u}] += weight
			}
		}
	}
	b.Renumber(numbers)
	g, arcs, _ = b.BuildDirected(nodes, 2)
	return arcs, g, wantArcs, wantLinks
}

func TestArcsAndRepeatsAddUp(t *testing.T) {
	for seed := range uint64(4) {
		arcs, g, wantArcs, wantLinks := randomArcs(seed, 300, []int{400, 150_000}[seed/2]) // the larger fills a block
		gotArcs, gotLinks := map[[2]int32]float32{}, map[[2]int32]float32{}
		for l := range arcs.All() {
			gotArcs[[2]int32{l.Source, l.Target}] = l.Weight
		}
		for l := range g.All() {
			gotLinks[[2]int32{l.Source, l.Target}] = l.Weight
		}
		if !arcs.Valid() || !g.Valid() || !maps.Equal(gotArcs, wantArcs) || !maps.Equal(gotLinks, wantLinks) {
			t.Errorf("seed %d: the arcs or links differ from a count by brute force", seed)
		}
	}
}

func TestPageRankOfArcsIsWhereAWalkerStays(t *testing.T) {
	const nodes = 60
	arcs, _, weights, _ := randomArcs(1, nodes, 90)
	restart, out := make([]float32, nodes), make([]float64, nodes)
	restart[3], restart[7], restart[11], restart[40] = 0.25, 0.25, 0.25, 0.25
	for ends, weight := range weights {
		out[ends[0]] += float64(weight)
	}
	ranks, err := arcs.PageRank(t.Context(), restart, 1)
	if err != nil {
		t.Fatal(err)
	}
	next, restarting := make([]float64, nodes), 1.0
	for ends, weight := range weights {
		flow := graph.Damping * ranks[ends[0]] * float64(weight) / out[ends[0]]
		next[ends[1]] += flow
		restarting -= flow
	}
	for v, rank := range ranks {
		if want := next[v] + restarting*float64(restart[v]); math.Abs(rank-want) > 1e-7 {
			t.Errorf("node %d has %v, and after one more step %v", v, rank, want)
		}
	}
}
