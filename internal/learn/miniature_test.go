package learn

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/matrix"
)

func linked(nodes int, other func(v int32) int32) *graph.Graph {
	var b graph.Builder
	for v := range int32(nodes) {
		b.Add(v, other(v))
	}
	g, _ := b.Build(nodes, 1)
	return g
}

func TestSurroundingsAreTheNearestNodesAndNotTheFirst(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	chain := linked(100, func(v int32) int32 { return max(0, v-1) })
	if got, want := surroundings(chain, []int32{10, 50}, 10, rng), []int32{8, 9, 10, 11, 12, 48, 49, 50, 51, 52}; !slices.Equal(got, want) {
		t.Errorf("on a chain: %v", got)
	}
	for name, other := range map[string]func(int32) int32{"a star": func(int32) int32 { return 0 }, "no links": func(v int32) int32 { return v }} {
		got := surroundings(linked(1000, other), []int32{1, 2}, 200, rng)
		if median := got[100]; len(slices.Compact(got)) != 200 || median < 400 || median > 600 {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestAMiniatureKeepsOnlySharedWords(t *testing.T) {
	task := plantedTask(t, 300, 0.1)
	nodes := task.Graph.Nodes()
	words := &matrix.Sparse{Cols: 2 * nodes, Offsets: []int64{0}}
	for v := range int32(nodes) { // a word for each pair of nodes, and one for each node
		words.Indices, words.Values = append(words.Indices, v/2, int32(nodes)+v), append(words.Values, float32(v), -1)
		words.Offsets = append(words.Offsets, int64(len(words.Values)))
	}
	task.Features.Sparse = words
	m, err := task.miniature([]int32{2, 3, 4, 8, 9})
	if err != nil {
		t.Fatal(err)
	}
	keepSharedColumns(m.Features.Sparse)
	want := &matrix.Sparse{Cols: 2, Offsets: []int64{0, 1, 2, 2, 3, 4}, Indices: []int32{0, 0, 1, 1}, Values: []float32{2, 3, 8, 9}}
	if !reflect.DeepEqual(m.Features.Sparse, want) {
		t.Errorf("got %+v", m.Features.Sparse)
	}
	whole, _ := matrix.Load(task.Features.Dense)
	if small, _ := matrix.Load(m.Features.Dense); !slices.Equal(small.Row(3), whole.Row(8)) {
		t.Errorf("node 8 has the vector %v", small.Row(3))
	}
}

func TestRehearsalsDoNotGrowWithTheGraph(t *testing.T) {
	for _, nodes := range []int{20_000, 300_000, 5_000_000} {
		size := Size{Size: gnn.Size{Nodes: nodes, Links: 5 * nodes, Classes: 5, SparseCols: 5000, SparseEntries: 20 * nodes}, Seeds: 100}
		p := newPlan(size, Pins{}, 0)
		if sampled := nodes > 100_000; (p.sample > 0) != sampled {
			t.Errorf("%d nodes: a sample of %d", nodes, p.sample)
		}
		for _, network := range p.networks {
			if steps := p.rehearsal(network.config).Epochs; p.miniature != 2500 || steps > rehearsalSteps {
				t.Errorf("%d nodes: %s takes %d steps on %d", nodes, network.name, steps, p.miniature)
			}
		}
	}
}

func TestWithoutLinksNothingThatNeedsThemIsTried(t *testing.T) {
	task := plantedTask(t, 300, 0.1)
	task.Graph = linked(300, func(v int32) int32 { return v })
	_, outcome, err := Fit(t.Context(), task, Options{Pins: epochs(20)})
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range outcome.Entrants {
		if e.Config == nil || e.Config.Model != gnn.APPNP || e.Config.Steps > 0 {
			t.Errorf("%s was tried", e.Name)
		}
	}
}

func TestAKeptNetworkFromASampleServesTheWholeGraph(t *testing.T) {
	task := plantedTask(t, 4000, 0.01)
	vectors, _ := matrix.Load(task.Features.Dense)
	words := &matrix.Sparse{Cols: 4000, Offsets: list.Indices[int64](4001), Indices: list.Indices[int32](4000), Values: make([]float32, 4000)}
	task.Features = gnn.Features{Sparse: words, Dense: vectors}
	s, err := newSession(t.Context(), task, Options{Pins: epochs(20)})
	if err != nil {
		t.Fatal(err)
	}
	s.plan.miniature, s.plan.sample = 500, 1000
	c := s.newContest()
	c.networks[0].Say = 1
	c.twin = nil
	recipe, _, err := c.finish(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	got, err := recipe.Apply(t.Context(), task, nil, gnn.Options{})
	if err != nil || slices.Contains(got.Communities, cover.None) {
		t.Errorf("some nodes are unassigned: %v", err)
	}
}
