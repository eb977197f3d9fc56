package overlap_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/overlap"
)

func Example() {
	var b graph.Builder
	for _, clique := range [][]int32{{0, 1, 2, 3}, {3, 4, 5, 6}} {
		for i, u := range clique {
			for _, v := range clique[:i] {
				b.Add(u, v)
			}
		}
	}
	g, _ := b.Build(7, 0)
	seeds := cover.New(7, []string{"work", "home"}, []cover.Membership{
		{Node: 0, Community: 0, Strength: 1},
		{Node: 6, Community: 1, Strength: 1},
	})
	r, err := overlap.Find(context.Background(), g, seeds, overlap.Options{})
	if err != nil {
		panic(err)
	}
	bridge := r.TopBridges(1)[0]
	for _, side := range r.Sides(bridge) {
		fmt.Printf("%d is %.1f in %s, through %v\n", bridge, side.Membership, r.Cover.Names[side.Community], side.Neighbours)
	}
	// Output:
	// 3 is 0.5 in work, through [0 1 2]
	// 3 is 0.5 in home, through [4 5 6]
}

var methods = map[string]overlap.Options{"default": {}, "unrefined": {NoRefine: true}, "paper": {Paper: true}}

func find(t *testing.T, g *graph.Graph, seeds *cover.Cover, options overlap.Options) *overlap.Result {
	t.Helper()
	r, err := overlap.Find(t.Context(), g, seeds, options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// cliques links every two nodes of each set.
func cliques(sets ...[]int32) *graph.Graph {
	var b graph.Builder
	var nodes int32
	for _, set := range sets {
		for i, u := range set {
			nodes = max(nodes, u+1)
			for _, v := range set[:i] {
				b.Add(u, v)
			}
		}
	}
	g, _ := b.Build(int(nodes), 1)
	return g
}

func span(first, size int32) (nodes []int32) {
	for v := range size {
		nodes = append(nodes, first+v)
	}
	return nodes
}

// seedEach makes each node the seed of a community of its own.
func seedEach(g *graph.Graph, nodes ...int32) *cover.Cover {
	var members []cover.Membership
	for c, v := range nodes {
		members = append(members, cover.Membership{Node: v, Community: int32(c), Strength: 1})
	}
	return cover.New(g.Nodes(), make([]string, len(nodes)), members)
}

func TestUnequalCliquesThatShareSingleNodes(t *testing.T) {
	for _, sizes := range [][]int32{{3, 4, 5, 6}, {4, 12, 3, 8}, {20, 4, 10, 5, 30, 3}, {5, 8, 12}} {
		var sets [][]int32
		var seeds []int32
		first := int32(0)
		for _, size := range sizes {
			sets, seeds = append(sets, span(first, size)), append(seeds, first+1)
			first += size - 1
		}
		g := cliques(sets...)
		for name, options := range methods {
			r := find(t, g, seedEach(g, seeds...), options)
			if got := r.Cover.Members(); !reflect.DeepEqual(got, sets) {
				t.Errorf("%s on cliques of %v: %v", name, sizes, got)
			}
			for link, l := range slices.Collect(g.All()) {
				if set := sets[r.Links[link]]; !slices.Contains(set, l.Source) || !slices.Contains(set, l.Target) {
					t.Errorf("%s on cliques of %v: link %v has label %d", name, sizes, l, r.Links[link])
				}
			}
		}
	}
}

func TestResultsAreWellFormed(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 600 {
		nodes, labels := 1+rng.Int32N(40), 1+rng.Int32N(12)
		var b graph.Builder
		for range rng.Int32N(4 * nodes) {
			b.AddWeighted(rng.Int32N(nodes), rng.Int32N(nodes), float32(math.Pow(10, float64(trial%3*35)*(rng.Float64()-0.5))))
		}
		g, _ := b.Build(int(nodes), 1)
		var members []cover.Membership
		for range rng.IntN(4) * rng.IntN(8) {
			members = append(members, cover.Membership{Node: rng.Int32N(nodes), Community: rng.Int32N(labels), Strength: 1})
		}
		seeds := cover.New(int(nodes), make([]string, labels), members)
		options := overlap.Options{Paper: rng.IntN(4) == 0, NoRefine: rng.IntN(4) == 0, MaxCommunities: rng.IntN(9), IgnoreWeights: rng.IntN(2) == 0}
		if err := checkForm(g, seeds, find(t, g, seeds, options)); err != nil {
			t.Fatalf("trial %d, %+v: %v", trial, options, err)
		}
	}
}

func checkForm(g *graph.Graph, seeds *cover.Cover, r *overlap.Result) error {
	component, count := g.Components()
	reached := make([]bool, count)
	for v := range int32(g.Nodes()) {
		reached[component[v]] = reached[component[v]] || seeds.Has(v) || r.Seeds == nil && g.Degree(v) > 0
	}
	for v := range int32(g.Nodes()) {
		var sum float32
		for at := r.Cover.Offsets[v]; at < r.Cover.Offsets[v+1]; at++ {
			sum += r.Cover.Strength(at)
		}
		own, found := seeds.Of(v), r.Cover.Of(v)
		switch {
		case r.Cover.Has(v) != reached[component[v]]:
			return fmt.Errorf("node %d is in %v, though reached is %v", v, found, reached[component[v]])
		case r.Cover.Has(v) && !(math.Abs(float64(sum)-1) < 1e-5):
			return fmt.Errorf("node %d's strengths sum to %v", v, sum)
		case slices.ContainsFunc(own, func(c int32) bool { return !slices.Contains(found, c) }):
			return fmt.Errorf("seed %d of %v is in %v", v, own, found)
		case r.Summary.Cap > 0 && len(found) > max(r.Summary.Cap, len(own)):
			return fmt.Errorf("node %d is in %v, past the cap", v, found)
		case !(r.Bridges[v] >= 0 && r.Bridges[v] <= float32(g.Degree(v))):
			return fmt.Errorf("node %d has the bridge score %v", v, r.Bridges[v])
		}
	}
	for link, l := range slices.Collect(g.All()) {
		if (r.Links[link] != cover.None) != reached[component[l.Source]] {
			return fmt.Errorf("link %v has label %d", l, r.Links[link])
		}
	}
	return nil
}

func TestTiesAreSplitEvenly(t *testing.T) {
	g := cliques([]int32{0, 1}, []int32{1, 2}, []int32{2, 3}, []int32{3, 0})
	for name, options := range methods {
		r := find(t, g, seedEach(g, 0, 2), options)
		for _, v := range []int32{1, 3} {
			if strength := r.Cover.Strength(r.Cover.Offsets[v]); len(r.Cover.Of(v)) != 2 || strength > 0.505 || !r.Summary.Converged {
				t.Errorf("%s: node %d is in %v, first with %v; %+v", name, v, r.Cover.Of(v), strength, r.Summary)
			}
		}
	}
}

func TestWeightsDecideUnlessIgnored(t *testing.T) {
	var b graph.Builder
	for l := range cliques(span(0, 6), span(6, 6)).All() {
		b.AddWeighted(l.Source, l.Target, 100)
	}
	for v, weight := range map[int32]float32{1: 1, 2: 1, 3: 1, 7: 100, 8: 100} {
		b.AddWeighted(12, v, weight)
	}
	g, _ := b.Build(13, 1)
	for name, options := range methods {
		weighted := find(t, g, seedEach(g, 0, 6), options).Cover.Of(12)
		options.IgnoreWeights = true
		if plain := find(t, g, seedEach(g, 0, 6), options).Cover.Of(12); weighted[0] != 1 || plain[0] != 0 {
			t.Errorf("%s: in %v with weights and %v without", name, weighted, plain)
		}
	}
}

func TestTheCapIsAdjustable(t *testing.T) {
	const petals = 7
	var sets [][]int32
	var seeds []int32
	for i := range int32(petals) {
		sets, seeds = append(sets, append(span(1+8*i, 8), 0)), append(seeds, 1+8*i)
	}
	g := cliques(sets...)
	for limit, want := range map[int]int{0: 4, 1: 1, 2: 2, 6: 6, 10: petals, overlap.MaxCap: petals} {
		r := find(t, g, seedEach(g, seeds...), overlap.Options{MaxCommunities: limit})
		if got := len(r.Cover.Of(0)); got != want || limit != 1 && (r.Summary.AtCap == 1) != (want < petals) {
			t.Errorf("cap %d: the centre is in %d communities, want %d; %+v", limit, got, want, r.Summary)
		}
	}
}

func TestARegionWithoutSeedsIsReported(t *testing.T) {
	g := cliques(span(0, 8), span(8, 8), span(16, 8), span(24, 6), []int32{7, 8}, []int32{15, 16}, span(30, 2))
	missing := find(t, g, seedEach(g, 0, 9), overlap.Options{}).Summary.Missing
	for _, region := range missing {
		slices.Sort(region.Nodes)
	}
	want := []overlap.Region{{Nodes: span(16, 8), Inside: 1 - 1.0/57, Joined: 1}, {Nodes: span(24, 6), Inside: 1, Joined: cover.None}}
	if !reflect.DeepEqual(missing, want) {
		t.Errorf("got %v, want %v", missing, want)
	}
	if missing := find(t, g, seedEach(g, 0, 9, 17, 24), overlap.Options{}).Summary.Missing; len(missing) > 0 {
		t.Errorf("with every clique seeded: %v", missing)
	}
}

func TestALongChain(t *testing.T) {
	var b graph.Builder
	for v := range int32(4999) {
		b.Add(v, v+1)
	}
	g, _ := b.Build(5000, 1)
	r := find(t, g, seedEach(g, 0, 4999), overlap.Options{})
	if labels := r.Cover.Labels(); r.Summary.Unassigned > 0 || labels[2490] != 0 || labels[2510] != 1 {
		t.Errorf("the ends do not share the chain evenly: %+v", r.Summary)
	}
	if r := find(t, g, seedEach(g, 0), overlap.Options{Paper: true, Alpha: 0.9999}); r.Summary.Converged {
		t.Errorf("converged in %d steps", r.Summary.Steps)
	}
}

func TestMemoryFollowsTheLinks(t *testing.T) {
	const triangles = 10_000 // round one hub, each a community
	var sets [][]int32
	var seeds []int32
	for i := range int32(triangles) {
		sets, seeds = append(sets, []int32{0, 2*i + 1, 2*i + 2}), append(seeds, 2*i+1)
	}
	g := cliques(sets...)
	for name, options := range methods {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		options.Threads = 1
		r := find(t, g, seedEach(g, seeds...), options)
		runtime.ReadMemStats(&after)
		if perLink := (after.TotalAlloc - before.TotalAlloc) / uint64(g.Links()); perLink > 3000 || options.Paper != (r.Summary.SketchedHubs == 1) {
			t.Errorf("%s: %d bytes a link, %d hubs sketched", name, perLink, r.Summary.SketchedHubs)
		}
		labels := r.Cover.Labels()
		for c, seed := range seeds {
			if int(labels[seed+1]) != c {
				t.Fatalf("%s: node %d is in %d, not with its triangle", name, seed+1, labels[seed+1])
			}
		}
	}
}

func TestMemoryOnADenseGraph(t *testing.T) {
	g := cliques(span(0, 400), span(399, 400))
	options := overlap.Options{Threads: 1}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	find(t, g, seedEach(g, 0, 400), options)
	runtime.ReadMemStats(&after)
	if perLink := (after.TotalAlloc - before.TotalAlloc) / uint64(g.Links()); perLink > 50 {
		t.Errorf("%d bytes a link", perLink)
	}
	options.Memory = options.Bytes(g.Nodes(), g.Links(), false)
	find(t, g, seedEach(g, 0, 400), options)
	for _, refused := range []overlap.Options{{Threads: 1, Memory: options.Memory - 1}, {Threads: 1, Memory: options.Memory, Paper: true}} {
		if _, err := overlap.Find(t.Context(), g, seedEach(g, 0, 400), refused); err == nil || !strings.Contains(err.Error(), "MiB of memory") {
			t.Errorf("%+v: got %v", refused, err)
		}
	}
}

func TestLargestPutsTheBestLinkedFirst(t *testing.T) {
	g := cliques(span(0, 4), span(3, 5), []int32{7, 8}, []int32{9})
	seeds := cover.FromLabels([]int32{0, -1, -1, -1, 2, -1, -1, -1, -1, -1}, []string{"small", "unused", "large"})
	want := []overlap.Community{{Name: "large", Members: []int32{7, 3, 4, 5, 6, 8}, Shared: 1}, {Name: "small", Members: span(0, 4), Shared: 1}}
	if got := find(t, g, seeds, overlap.Options{}).Largest(5); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRefusals(t *testing.T) {
	g := cliques(span(0, 3))
	for _, options := range []overlap.Options{{Alpha: 1}, {Alpha: -1}, {Alpha: math.NaN()}, {MaxCommunities: -1}, {MaxCommunities: 65}, {Resolution: 2}} {
		if _, err := overlap.Find(t.Context(), g, seedEach(g, 0), options); err == nil {
			t.Errorf("accepted %+v with seeds", options)
		}
	}
	if _, err := overlap.Find(t.Context(), g, seedEach(cliques(span(0, 4)), 0), overlap.Options{}); err == nil {
		t.Error("accepted another graph's seeds")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, seeds := range []*cover.Cover{nil, seedEach(g, 0)} {
		if _, err := overlap.Find(ctx, g, seeds, overlap.Options{}); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
	}
}
