package layout

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kith/kith/generate"
	"github.com/kith/kith/graph"
)

func shape(nodes, links int, link func(i int32) (u, v int32)) *graph.Graph {
	var b graph.Builder
	for i := range int32(links) {
		b.Add(link(i))
	}
	g, _ := b.Build(nodes, 1)
	return g
}

func shapes(n int) map[string]*graph.Graph {
	planted, _ := generate.LFR(context.Background(), generate.LFROptions{Nodes: n, Mixing: 0.2})
	return map[string]*graph.Graph{
		"empty":    shape(0, 0, nil),
		"isolated": shape(n, 0, nil),
		"pairs":    shape(n, n/2, func(i int32) (u, v int32) { return 2 * i, 2*i + 1 }),
		"star":     shape(n, n, func(i int32) (u, v int32) { return 0, i }),
		"chain":    shape(n, n-1, func(i int32) (u, v int32) { return i, i + 1 }),
		"clique":   shape(100, 100*100, func(i int32) (u, v int32) { return i / 100, i % 100 }),
		"planted":  planted.Dataset().Graph,
	}
}

func TestDiscsAreCompactAndNeverOverlap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for name, g := range shapes(600) {
		radii, area := make([]float64, g.Nodes()), 0.0
		for v := range radii {
			radii[v] = math.Exp(rng.NormFloat64() / 2)
			area += radii[v] * radii[v]
		}
		points, _ := Place(t.Context(), g, Options{Radii: radii, Threads: 1})
		for v, p := range points {
			if !(p.squared() < 40*area) {
				t.Fatalf("%s: node %d is far out, at %v", name, v, p)
			}
			for u, q := range points[:v] {
				if p.minus(q).length() < radii[u]+radii[v] {
					t.Fatalf("%s: nodes %d and %d overlap", name, u, v)
				}
			}
		}
		if again, _ := Place(t.Context(), g, Options{Radii: radii, Threads: 4}); !slices.Equal(points, again) {
			t.Errorf("%s: threads changed the layout", name)
		}
	}
}

func TestCommunitiesStayTogether(t *testing.T) {
	planted, _ := generate.LFR(t.Context(), generate.LFROptions{Nodes: 500, Mixing: 0.2})
	labels := planted.Truth.Labels()
	for _, groups := range [][]int32{nil, labels} {
		points, _ := Place(t.Context(), planted.Dataset().Graph, Options{Groups: groups})
		beside := 0
		for v, p := range points {
			nearest := (v + 1) % len(points)
			for u, q := range points {
				if u != v && p.minus(q).squared() < p.minus(points[nearest]).squared() {
					nearest = u
				}
			}
			if labels[nearest] == labels[v] {
				beside++
			}
		}
		if beside < 460 {
			t.Errorf("only %d of 500 nodes are nearest to one of their own community", beside)
		}
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Place(ctx, shapes(200)["chain"], Options{}); err == nil {
		t.Error("no error")
	}
}

func BenchmarkPlace(b *testing.B) {
	for size, n := range map[string]int{"small": 500, "large": 5000} {
		for name, g := range shapes(n) {
			b.Run(size+"/"+name, func(b *testing.B) {
				for b.Loop() {
					_, _ = Place(b.Context(), g, Options{Threads: 1})
				}
			})
		}
	}
}

func TestTetherJoinsEachGroupAndNoOthers(t *testing.T) {
	var b graph.Builder
	b.Add(0, 1)
	b.Add(2, 3)
	g, _ := b.Build(8, 1)
	groups := []int32{0, 0, 0, 0, 1, 0, 1, -1}
	of, count := Tether(g, groups).Components()
	for v, group := range groups {
		if first := slices.Index(groups, group); count != 3 || of[v] != of[first] {
			t.Fatalf("components %v of groups %v", of, groups)
		}
	}
}
