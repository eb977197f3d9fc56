package graph_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kith/kith/graph"
)

func scatteredGraph(rng *rand.Rand, nodes, links int, weighted bool) *graph.Graph {
	var b graph.Builder
	for range links {
		u, v := rng.Int32N(int32(nodes)), rng.Int32N(int32(nodes))
		if weighted {
			b.AddWeighted(u, v, float32(math.Exp(4*rng.NormFloat64())))
		} else {
			b.Add(u, v)
		}
	}
	g, _ := b.Build(nodes, 1)
	return g
}

func TestCorenessAgreesWithRepeatedRemoval(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		g := scatteredGraph(rng, 1+rng.IntN(30), rng.IntN(120), false)
		want := make([]int32, g.Nodes())
		for k := int32(1); int(k) < g.Nodes(); k++ {
			gone := map[int32]bool{}
			for before := -1; before != len(gone); {
				before = len(gone)
				for v := range int32(g.Nodes()) {
					if len(slices.DeleteFunc(slices.Clone(g.Neighbours(v)), func(u int32) bool { return gone[u] })) < int(k) {
						gone[v] = true
					}
				}
			}
			for v := range want {
				if !gone[int32(v)] {
					want[v] = k
				}
			}
		}
		got, order := g.Coreness()
		if !slices.Equal(got, want) {
			t.Fatalf("coreness is %v, want %v", got, want)
		}
		ascending := slices.IsSortedFunc(order, func(a, b int32) int { return int(got[a] - got[b]) })
		if !ascending || len(slices.Compact(slices.Sorted(slices.Values(order)))) != g.Nodes() {
			t.Fatalf("%v is not an order of peeling for %v", order, got)
		}
	}
}

func TestPageRankAgreesWithTheWalk(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for trial := range 100 {
		g := scatteredGraph(rng, 1+rng.IntN(40), rng.IntN(80), trial%2 == 0)
		restart, total := make([]float32, g.Nodes()), 0.0
		for v := range restart {
			if v == 0 || rng.IntN(3) > 0 {
				restart[v] = 0.1 + rng.Float32()
			}
			total += float64(restart[v])
		}
		want := make([]float64, g.Nodes())
		for range 300 {
			next, restarting := make([]float64, g.Nodes()), 1.0
			for v := range int32(g.Nodes()) {
				for at := g.Offsets[v]; at < g.Offsets[v+1]; at++ {
					flow := graph.Damping * want[v] * float64(g.Weight(at)) / g.Strength(v)
					next[g.Targets[at]] += flow
					restarting -= flow
				}
			}
			for v := range next {
				next[v] += restarting * float64(restart[v]) / total
			}
			want = next
		}
		got, err := g.PageRank(t.Context(), restart, 1)
		if err != nil {
			t.Fatal(err)
		}
		for v := range want {
			if !(math.Abs(got[v]-want[v]) < 1e-6) {
				t.Fatalf("trial %d: node %d has rank %g, want %g", trial, v, got[v], want[v])
			}
		}
	}
}

func TestPageRankIsTheSameOnAnyThreads(t *testing.T) {
	g := scatteredGraph(rand.New(rand.NewPCG(5, 6)), 30000, 60000, false)
	one, _ := g.PageRank(t.Context(), nil, 1)
	if four, _ := g.PageRank(t.Context(), nil, 4); !slices.Equal(one, four) {
		t.Error("4 threads give other ranks than 1")
	}
}
