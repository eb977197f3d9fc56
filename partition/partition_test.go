package partition_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/partition"
)

var coarsenings = map[string]partition.Coarsening{
	"propagation": partition.LabelPropagation,
	"matching":    partition.Matching,
}

// build makes a graph on n nodes, asking each node to add its links.
func build(n int32, links func(b *graph.Builder, v int32)) *graph.Graph {
	var b graph.Builder
	for v := range n {
		links(&b, v)
	}
	g, _ := b.Build(int(n), 1)
	return g
}

func chain(n int32) *graph.Graph {
	return build(n, func(b *graph.Builder, v int32) { b.Add(v, max(v-1, 0)) })
}

// planted puts node v in group v%groups, with 5 links inside it and 1 anywhere.
func planted(n, groups int32) *graph.Graph {
	rng := rand.New(rand.NewPCG(1, 2))
	return build(n, func(b *graph.Builder, v int32) {
		for range 5 {
			b.Add(v, rng.Int32N(n/groups)*groups+v%groups)
		}
		b.Add(v, rng.Int32N(n))
	})
}

// split also checks the promises about part sizes.
func split(t *testing.T, g *graph.Graph, k int, opts partition.Options) []int32 {
	t.Helper()
	part, err := partition.Split(t.Context(), g, k, opts)
	if err != nil || len(part) != g.Nodes() {
		t.Fatalf("got %d parts for %d nodes, error %v", len(part), g.Nodes(), err)
	}
	sizes := make([]float64, k)
	for _, p := range part {
		sizes[p]++
	}
	if least, most := slices.Min(sizes), slices.Max(sizes); least == 0 || most > 1.03*math.Ceil(float64(len(part))/float64(k)) {
		t.Fatalf("%d nodes in %d parts: sizes run from %v to %v", len(part), k, least, most)
	}
	return part
}

func TestCutsNearKnownOptimum(t *testing.T) {
	const side = 60
	grid := func(across float32) *graph.Graph {
		return build(side*side, func(b *graph.Builder, v int32) {
			if v%side > 0 {
				b.AddWeighted(v, v-1, across)
			}
			if v >= side {
				b.AddWeighted(v, v-side, 1)
			}
		})
	}
	groups := planted(8000, 8)
	truth := make([]int32, groups.Nodes())
	for v := range truth {
		truth[v] = int32(v % 8)
	}
	cases := []struct {
		name string
		g    *graph.Graph
		k    int
		most float64
	}{
		{"one part", chain(3), 1, 0},
		{"a part for each node", chain(50), 50, 49},
		{"chain", chain(10000), 10, 12},
		{"star", build(10000, func(b *graph.Builder, v int32) { b.Add(0, v) }), 10, 10000 - 1030},
		{"ten stars", build(10000, func(b *graph.Builder, v int32) { b.Add(v%10, v) }), 10, 0},
		{"pairs", build(10000, func(b *graph.Builder, v int32) { b.Add(v&^1, v) }), 7, 0},
		{"no links", build(5000, func(*graph.Builder, int32) {}), 64, 0},
		{"grid", grid(1), 4, 2 * side * 1.3},
		{"grid with heavy rows", grid(100), 4, 2000}, // ignoring weights cuts 6,060, and METIS 880 to 1,980
		{"grid with vast weights", grid(math.MaxFloat32), 4, 20 * math.MaxFloat32},
		{"planted", groups, 8, partition.Cut(groups, truth) * 1.01},
	}
	for _, c := range cases {
		for name, coarsening := range coarsenings {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				part := split(t, c.g, c.k, partition.Options{Coarsening: coarsening})
				if cut := partition.Cut(c.g, part); cut > c.most {
					t.Errorf("cut %v, want at most %v", cut, c.most)
				}
			})
		}
	}
}

// TestTinyGraphsAgainstBruteForce compares with the best of all even bisections.
func TestTinyGraphsAgainstBruteForce(t *testing.T) {
	const n = 10
	rng := rand.New(rand.NewPCG(3, 4))
	var found, optimal float64
	for range 100 {
		g := build(n, func(b *graph.Builder, v int32) {
			b.AddWeighted(v, rng.Int32N(n), 1+rng.Float32())
			b.AddWeighted(v, rng.Int32N(n), 1+rng.Float32())
		})
		best, part := math.Inf(1), make([]int32, n)
		for mask := range int32(1 << n) {
			for v := range part {
				part[v] = mask >> v & 1
			}
			if partition.Imbalance(part, 2) == 1 {
				best = min(best, partition.Cut(g, part))
			}
		}
		optimal += best
		found += partition.Cut(g, split(t, g, 2, partition.Options{}))
	}
	if found > optimal*1.01 {
		t.Errorf("cuts add up to %v, the best possible to %v", found, optimal)
	}
}

func TestSizesHoldOnRandomGraphs(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for trial := range 400 {
		n, degree := 1+rng.Int32N(1<<rng.IntN(12)), rng.IntN(6)
		g := build(n, func(b *graph.Builder, v int32) {
			for range rng.IntN(degree + 1) {
				hub := rng.Int32N(1 + rng.Int32N(1+rng.Int32N(n)))
				b.AddWeighted(v, hub, float32(math.Pow(10, float64(trial%4*10)*(2*rng.Float64()-1))))
			}
		})
		k := 1 + rng.IntN(1+rng.IntN(int(n)))
		split(t, g, k, partition.Options{Seed: uint64(trial), Coarsening: partition.Coarsening(rng.IntN(2))})
	}
}

func TestThreadsDoNotChangeTheParts(t *testing.T) {
	g := planted(30000, 20)
	for name, coarsening := range coarsenings {
		one := split(t, g, 33, partition.Options{Coarsening: coarsening, Threads: 1})
		if four := split(t, g, 33, partition.Options{Coarsening: coarsening, Threads: 4}); !slices.Equal(one, four) {
			t.Errorf("%s: 1 and 4 threads differ", name)
		}
	}
}

func TestImpossiblePartCounts(t *testing.T) {
	for _, k := range []int{-1, 0, 4} {
		if _, err := partition.Split(t.Context(), chain(3), k, partition.Options{}); err == nil {
			t.Errorf("3 nodes went into %d parts", k)
		}
	}
}

func TestCancel(t *testing.T) {
	for stopAt := range 2 {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := partition.Split(ctx, planted(4000, 4), 4, partition.Options{Progress: func(_ string, done, _ int) {
			if done == stopAt {
				cancel()
			}
		}})
		cancel()
		if !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled at step %d: error %v", stopAt, err)
		}
	}
}

func ExampleSplit() {
	var b graph.Builder // two triangles, joined by the link 2-3
	for _, link := range [][2]int32{{0, 1}, {1, 2}, {2, 0}, {2, 3}, {3, 4}, {4, 5}, {5, 3}} {
		b.Add(link[0], link[1])
	}
	g, _ := b.Build(6, 0)

	part, err := partition.Split(context.Background(), g, 2, partition.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println("cut", partition.Cut(g, part), "imbalance", partition.Imbalance(part, 2))
	// Output: cut 1 imbalance 1
}
