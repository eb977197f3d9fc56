package leiden_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/leiden"
)

func build(nodes int, links ...[2]int32) *graph.Graph {
	var b graph.Builder
	for _, l := range links {
		b.Add(l[0], l[1])
	}
	g, _ := b.Build(nodes, 1)
	return g
}

func Example() {
	var b graph.Builder
	for _, l := range [][2]int32{{0, 1}, {1, 2}, {2, 0}, {2, 3}, {3, 4}, {4, 5}, {5, 3}} {
		b.Add(l[0], l[1])
	}
	g, _ := b.Build(7, 0)
	labels, count, err := leiden.Find(context.Background(), g, leiden.Options{})
	fmt.Println(labels, count, err)
	// Output: [0 0 0 1 1 1 2] 3 <nil>
}

// clumpy draws links that mostly stay within runs of 20 nodes.
func clumpy(rng *rand.Rand, nodes, links int, weighted bool) *graph.Graph {
	var b graph.Builder
	for range links {
		u, v := rng.IntN(nodes), rng.IntN(nodes)
		if rng.IntN(3) > 0 {
			v = min(u/20*20+rng.IntN(20), nodes-1)
		}
		if weighted {
			b.AddWeighted(int32(u), int32(v), float32(math.Exp(rng.NormFloat64())))
		} else {
			b.Add(int32(u), int32(v))
		}
	}
	g, _ := b.Build(nodes, 1)
	return g
}

func modularity(g *graph.Graph, labels []int32) float64 {
	var inside, total, expected float64
	volumes := make([]float64, len(labels))
	for l := range g.All() {
		w := float64(l.Weight)
		total += 2 * w
		volumes[labels[l.Source]] += w
		volumes[labels[l.Target]] += w
		if labels[l.Source] == labels[l.Target] {
			inside += 2 * w
		}
	}
	for _, v := range volumes {
		expected += v * v
	}
	return inside/total - expected/total/total
}

func find(t *testing.T, g *graph.Graph, options leiden.Options) ([]int32, int) {
	t.Helper()
	labels, count, err := leiden.Find(t.Context(), g, options)
	if err != nil {
		t.Fatal(err)
	}
	return labels, count
}

func checkConnectedAndOrdered(t *testing.T, g *graph.Graph, labels []int32, count int) {
	t.Helper()
	members := make([][]int32, count)
	for v, c := range labels {
		members[c] = append(members[c], int32(v))
	}
	for c, nodes := range members {
		if _, parts := g.Induced(nodes).Components(); parts != 1 {
			t.Fatalf("community %d has %d components", c, parts)
		}
		if c > 0 && len(nodes) > len(members[c-1]) {
			t.Fatalf("community %d is larger than the one before", c)
		}
	}
}

func TestCommunitiesAreConnectedAndOrdered(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 200 {
		nodes := 1 + rng.IntN(300)
		g := clumpy(rng, nodes, rng.IntN(5*nodes), trial%2 == 0)
		labels, count := find(t, g, leiden.Options{Seed: uint64(trial), Resolution: math.Exp(2 * rng.NormFloat64())})
		checkConnectedAndOrdered(t, g, labels, count)
	}
}

func TestNearTheBruteForceOptimum(t *testing.T) {
	const nodes, trials = 8, 60
	rng := rand.New(rand.NewPCG(2, 2))
	optimal := 0
	for trial := range trials {
		g := clumpy(rng, nodes, 30, trial%2 == 0)
		labels, best := make([]int32, nodes), -1.0
		var enumerate func(v int, used int32)
		enumerate = func(v int, used int32) {
			if v == nodes {
				best = max(best, modularity(g, labels))
				return
			}
			for labels[v] = 0; labels[v] <= used; labels[v]++ {
				enumerate(v+1, max(used, labels[v]+1))
			}
		}
		enumerate(0, 0)
		if found, _ := find(t, g, leiden.Options{}); modularity(g, found) > best-1e-6 {
			optimal++
		}
	}
	if optimal < trials*8/10 {
		t.Errorf("optimal on %d of %d graphs", optimal, trials)
	}
}

func TestWeightsCountAtAnyScale(t *testing.T) {
	for _, scale := range []float32{1e-30, 1, 3e37} {
		var b graph.Builder
		for v := range int32(4) {
			b.AddWeighted(v, (v+1)%4, scale*float32(1+v%2*9))
		}
		g, _ := b.Build(4, 1)
		if labels, _ := find(t, g, leiden.Options{}); !slices.Equal(labels, []int32{0, 1, 1, 0}) {
			t.Errorf("scale %v: %v", scale, labels)
		}
	}
}

func TestAFeatherOfALinkStillPlacesItsNode(t *testing.T) {
	var b graph.Builder
	for _, l := range [][2]int32{{0, 1}, {1, 2}, {2, 0}, {3, 4}, {4, 5}, {5, 3}} {
		b.AddWeighted(l[0], l[1], 1)
	}
	b.AddWeighted(6, 0, 1e-25)
	g, _ := b.Build(7, 1)
	if labels, _ := find(t, g, leiden.Options{}); !slices.Equal(labels, []int32{0, 0, 0, 1, 1, 1, 0}) {
		t.Error(labels)
	}
}

func TestALargeGraphIsTheSameOnAnyThreadCount(t *testing.T) {
	g := clumpy(rand.New(rand.NewPCG(3, 3)), 40_000, 250_000, true)
	one, count := find(t, g, leiden.Options{Threads: 1, Resolution: 50})
	for _, threads := range []int{3, 8} {
		if many, _ := find(t, g, leiden.Options{Threads: threads, Resolution: 50}); !slices.Equal(one, many) {
			t.Errorf("labels differ on %d threads", threads)
		}
	}
	checkConnectedAndOrdered(t, g, one, count)
}

func TestFindAutoPassesTheResolutionLimit(t *testing.T) {
	const cliques, size = 100, 5
	var links [][2]int32
	for v := range int32(cliques * size) {
		for u := v / size * size; u < v; u++ {
			links = append(links, [2]int32{u, v})
		}
		if v%size == 0 {
			links = append(links, [2]int32{v, (v + size + 1) % (cliques * size)})
		}
	}
	g := build(cliques*size, links...)
	if _, count := find(t, g, leiden.Options{}); count >= cliques {
		t.Errorf("plain modularity should merge cliques in a ring; it gave %d", count)
	}
	labels, count, resolution, err := leiden.FindAuto(t.Context(), g, leiden.Options{})
	if err != nil || count != cliques || resolution <= 1 {
		t.Fatal(count, resolution, err)
	}
	for v, c := range labels {
		if int(c) != v/size {
			t.Fatalf("node %d is in %d", v, c)
		}
	}
}

func TestFindAutoOnAGraphLargeEnoughForItsShortcuts(t *testing.T) {
	const cliques, size = 1200, 60
	var b graph.Builder
	for v := range int32(cliques * size) {
		if v%4 == 0 {
			b.Add(v, v*7919%(cliques*size))
		}
		for u := v / size * size; u < v; u++ {
			b.Add(u, v)
		}
	}
	g, _ := b.Build(cliques*size, 1)
	labels, count, _, err := leiden.FindAuto(t.Context(), g, leiden.Options{})
	if err != nil || count != cliques {
		t.Fatal(count, err)
	}
	for v, c := range labels {
		if c != labels[v/size*size] {
			t.Fatalf("node %d is not with its clique", v)
		}
	}
}

func TestDegenerateGraphs(t *testing.T) {
	for want, g := range map[int]*graph.Graph{0: build(0), 3: build(3), 1: build(4, [2]int32{0, 1}, [2]int32{0, 2}, [2]int32{0, 3})} {
		_, count := find(t, g, leiden.Options{})
		_, auto, resolution, err := leiden.FindAuto(t.Context(), g, leiden.Options{})
		if count != want || auto != want || resolution != 1 || err != nil {
			t.Errorf("want %d communities at resolution 1: %d, %d at %v, %v", want, count, auto, resolution, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	g := build(2, [2]int32{0, 1})
	for _, resolution := range []float64{-1, math.NaN(), math.Inf(1)} {
		if _, _, err := leiden.Find(t.Context(), g, leiden.Options{Resolution: resolution}); err == nil {
			t.Error("accepted resolution", resolution)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := leiden.Find(ctx, g, leiden.Options{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
