package kith_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/kith/kith"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/generate"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/fixture"
	"github.com/kith/kith/matrix"
)

// labelled is a directed graph in which every other node is a seed.
func labelled(links *graph.Builder, labels []int32) *dataset.Dataset {
	d := &dataset.Dataset{Labels: cover.FromLabels(labels, nil)}
	for v := range labels {
		d.IDs.Append(fmt.Sprint("n", v))
	}
	d.Graph, d.Arcs, _ = links.BuildDirected(len(labels), 1)
	d.Train = generate.Seeds(d.Labels, 0.5, 1)
	return d
}

func source(t *testing.T, s *kith.Summary, name string) kith.Source {
	t.Helper()
	at := slices.IndexFunc(s.Sources, func(s kith.Source) bool { return s.Name == name })
	if at < 0 {
		t.Fatalf("%s was not tried", name)
	}
	return s.Sources[at]
}

func probabilities(t *testing.T, m *kith.Model) *matrix.Dense {
	t.Helper()
	rows, err := m.Probabilities(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	loaded, _ := matrix.Load(rows)
	return loaded
}

// minefield is a grid whose cells know only how many of their neighbours are mines.
func minefield(side int) *dataset.Dataset {
	rng, mines, counts := rand.New(rand.NewPCG(1, 2)), make([]int32, side*side), matrix.NewDense(side*side, 1)
	for v := range mines {
		mines[v] = int32(rng.IntN(10) / 7)
	}
	var links graph.Builder
	for v := range mines {
		for _, u := range []int{v + 1, v + side} {
			u %= len(mines)
			links.Add(int32(v), int32(u))
			counts.Data[v] += float32(mines[u])
			counts.Data[u] += float32(mines[v])
		}
	}
	d := labelled(&links, mines)
	d.Dense, d.Arcs = counts, nil
	return d
}

func TestTrainingGoesOnWhileHeldBackLossFalls(t *testing.T) {
	d, err := minefield(40).Split(0.5, 0.3, 0.2, 1)
	if err != nil {
		t.Fatal(err)
	}
	s := fit(t, d, kith.FitOptions{Settings: kith.Settings{Layers: 4, Hidden: 16, LR: 0.004}}).Summary()
	if deep, flat := source(t, s, "residual"), source(t, s, "appnp-near"); deep.Config.Epochs <= 80 || flat.Config.Epochs > 80 || s.Accuracy < 0.93 {
		t.Errorf("accuracy %.3f after %d epochs; a network that cannot learn took %d", s.Accuracy, deep.Config.Epochs, flat.Config.Epochs)
	}
	s = fit(t, d, kith.FitOptions{Settings: kith.Settings{Layers: 12, Hidden: 16, Epochs: 60}}).Summary()
	if deep := source(t, s, "residual"); deep.Config.Epochs != 60 || deep.Config.Layers != 12 || s.Accuracy < 0.85 {
		t.Errorf("accuracy %.3f with %+v", s.Accuracy, deep.Config)
	}
}

// Every node has about as many links, and only their direction tells its class.
func TestAProfileSeesDirectionAndSurvivesSaving(t *testing.T) {
	const nodes = 300
	rng, links, labels := rand.New(rand.NewPCG(3, 4)), graph.Builder{}, make([]int32, nodes)
	for v := range int32(nodes) {
		labels[v] = v % 2
		for range 8 {
			if u := rng.Int32N(nodes); v%2 == 0 {
				links.Add(v, u)
			} else {
				links.Add(u, v)
			}
		}
	}
	d := labelled(&links, labels)
	d.Train = generate.Seeds(d.Labels, 0.2, 1)
	m := fit(t, d, kith.FitOptions{})
	if s := m.Summary(); s.Accuracy < 0.9 || source(t, s, "profile").Say == 0 {
		t.Errorf("accuracy %.3f from %+v", s.Accuracy, s.Sources)
	}
	path, _ := saved(t, m)
	opened, err := kith.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	if !slices.Equal(probabilities(t, opened).Data, probabilities(t, m).Data) {
		t.Error("the saved model has other probabilities")
	}
	d.Arcs = nil
	if s := fit(t, d, kith.FitOptions{}).Summary(); s.Accuracy > 0.85 {
		t.Errorf("accuracy %.3f without direction, so the test shows nothing", s.Accuracy)
	}
}

func TestProbabilitiesSumToOneAndAgreeWithConfidence(t *testing.T) {
	d := planted(t, generate.AttributedOptions{Nodes: 600, Degree: 8, Topics: 12, TeamSize: 50, Mixing: 0.4, Features: 20}, 0.1)
	m := fit(t, d, quick)
	chances := probabilities(t, m)
	view(t, m, func(c *kith.Contents) {
		for v := range chances.Rows {
			var sum float64
			for _, p := range chances.Row(v) {
				sum += float64(p)
			}
			if own := chances.Row(v)[c.Communities.Of(int32(v))[0]]; math.Abs(sum-1) > 1e-5 || own != c.Confidence[v] || own != slices.Max(chances.Row(v)) {
				t.Fatalf("node %d has confidence %g and probabilities %v", v, c.Confidence[v], chances.Row(v))
			}
		}
	})
}

func TestSeedsWithSeveralLabelsYieldNodesWithSeveral(t *testing.T) {
	const nodes, groups = 600, 4
	rng, members, links := rand.New(rand.NewPCG(5, 6)), make([][]int32, groups), graph.Builder{}
	var memberships []cover.Membership
	for v := range int32(nodes) {
		for _, c := range rng.Perm(groups)[:1+v%3/2] {
			members[c], memberships = append(members[c], v), append(memberships, cover.Membership{Node: v, Community: int32(c), Strength: 1})
		}
	}
	for _, m := range memberships {
		for range 12 {
			links.Add(m.Node, members[m.Community][rng.IntN(len(members[m.Community]))])
		}
	}
	d := labelled(&links, make([]int32, nodes))
	d.Labels, d.Arcs = cover.New(nodes, []string{"a", "b", "c", "d"}, memberships), nil
	d.Train = d.Labels.Filter(func(v int32) bool { return v%4 == 0 })
	path, _ := saved(t, fit(t, d, kith.FitOptions{}))
	m, err := kith.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	view(t, m, func(c *kith.Contents) {
		var exact, all [3]float64 // by the number of true communities
		for v := range int32(nodes) {
			if want := d.Labels.Of(v); !d.Train.Has(v) {
				if all[len(want)]++; slices.Equal(slices.Sorted(slices.Values(c.Memberships.Of(v))), want) {
					exact[len(want)]++
				}
			}
		}
		if exact[1] < 0.8*all[1] || exact[2] < 0.6*all[2] {
			t.Errorf("%v of %v have just their own communities", exact, all)
		}
	})
}

func TestACommunityWithNoSeedIsNamedAndDoubted(t *testing.T) {
	cora := fixture.Data(t, "cora")
	d, err := formats.Read(t.Context(), cora, formats.Options{Seeds: filepath.Join(cora, "..", "..", "cases", "missing-community", "seeds.csv")})
	if err != nil {
		t.Fatal(err)
	}
	d.Val, d.Test = nil, nil
	m := fit(t, d, kith.FitOptions{})
	s := m.Summary()
	if len(s.Unseeded) == 0 || s.Unseeded[0].Name == "" || s.Unseeded[0].Size < 300 || *s.ExpectedAccuracy > s.Accuracy+0.1 {
		t.Fatalf("accuracy %.3f, expected %.3f; regions %+v", s.Accuracy, *s.ExpectedAccuracy, s.Unseeded)
	}
	if leader, _ := d.Find(s.Unseeded[0].Leaders[0]); d.Labels.Names[d.Labels.Of(leader)[0]] != "Neural_Networks" {
		t.Errorf("the first region is led by %s", s.Unseeded[0].Leaders[0])
	}
	view(t, m, func(c *kith.Contents) {
		truth, rash := d.Labels.Rename(c.Communities.Names), 0
		for v, confidence := range c.Confidence {
			if confidence > 0.9 && !slices.Equal(truth.Of(int32(v)), c.Communities.Of(int32(v))) {
				rash++
			}
		}
		if rash > 80 {
			t.Errorf("%d nodes are wrong with a confidence above 0.9", rash)
		}
	})
}

func TestRegionsAreFoundOnlyWhereSeedsAreLacking(t *testing.T) {
	d := planted(t, generate.AttributedOptions{Nodes: 1000, Degree: 8, Topics: 4, TeamSize: 250, Mixing: 0.2, Words: 8, Signal: 0.5}, 0.08)
	if regions := fit(t, d, quick).Summary().Unseeded; regions != nil {
		t.Errorf("with seeds everywhere: %+v", regions)
	}
	d.Train = d.Train.Filter(func(v int32) bool { return d.Labels.Of(v)[0] != 2 })
	size := 0
	for _, region := range fit(t, d, quick).Summary().Unseeded {
		size += region.Size
	}
	if size < 220 || size > 280 {
		t.Errorf("%d nodes resemble no seed, of a community of 250", size)
	}
}

func TestWhatOnlySeedsHaveIsLeftOut(t *testing.T) {
	type cells func(seed bool, label, v int32) string
	either := func(ofSeeds, ofOthers string) cells {
		return func(seed bool, label, _ int32) string {
			if seed {
				return fmt.Sprintf(ofSeeds, 'a'+label)
			}
			return ofOthers
		}
	}
	for name, c := range map[string]struct {
		cell cells
		want []string
	}{
		"empty elsewhere": {either("team%c", ""), []string{"extra"}},
		"a placeholder":   {either("team%c", "unknown"), []string{"extra"}},
		"a word among others": {func(seed bool, label, v int32) string {
			return fmt.Sprintf("room%c ", 'a'+v%7) + either("team%c", "")(seed, label, v)
		}, []string{"teama", "teamb", "teamc"}},
		"everyone has it": {func(_ bool, label, _ int32) string { return fmt.Sprintf("team%c", 'a'+label) }, nil},
		"a rare mark": {func(seed bool, label, v int32) string {
			if label == 0 && (seed || v%20 == 0) {
				return "flagged"
			}
			return "clean"
		}, nil},
	} {
		d := small(t)
		column := dataset.Column{Name: "extra", Role: dataset.Text}
		for v := range int32(d.Nodes()) {
			column.Cells.Append(c.cell(d.Train.Has(v), d.Labels.Of(v)[0], v))
		}
		d.Columns = append(d.Columns, column)
		if s := fit(t, d, quick).Summary(); !slices.Equal(s.LeftOut, c.want) || s.Accuracy < 0.9 {
			t.Errorf("%s: left out %q, with accuracy %.3f", name, s.LeftOut, s.Accuracy)
		}
	}
}
