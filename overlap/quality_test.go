package overlap_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/generate"
	"github.com/kith/kith/internal/base/fixture"
	"github.com/kith/kith/overlap"
	"github.com/kith/kith/score"
)

func TestPlantedCommunitiesAreRecovered(t *testing.T) {
	ctx := t.Context()
	for name, c := range map[string]struct {
		make          func(seed uint64) (*generate.Planted, error)
		score         func(*score.Comparison) float64
		runs          uint64
		seeded, alone float64
	}{
		"Girvan-Newman": {func(seed uint64) (*generate.Planted, error) {
			return generate.GN(ctx, generate.GNOptions{ZOut: 5.5, Seed: seed})
		}, (*score.Comparison).NMI, 50, 0.98, 0.98},
		"LFR": {func(seed uint64) (*generate.Planted, error) {
			return generate.LFR(ctx, generate.LFROptions{Mixing: 0.55, Seed: seed})
		}, (*score.Comparison).NMI, 3, 0.99, 0.99},
		"half in two": {func(seed uint64) (*generate.Planted, error) {
			return generate.Overlapping(ctx, generate.OverlappingOptions{Mixing: 0.3, Overlap: 0.5, Seed: seed})
		}, (*score.Comparison).ONMI, 5, 0.88, 0.88},
	} {
		var seeded, alone float64
		for seed := range c.runs {
			p, err := c.make(seed)
			if err != nil {
				t.Fatal(err)
			}
			g := p.Dataset().Graph
			seeded += c.score(score.Compare(find(t, g, generate.Seeds(p.Truth, 0.1, seed), overlap.Options{}).Cover, p.Truth)) / float64(c.runs)
			alone += c.score(score.Compare(find(t, g, nil, overlap.Options{Seed: seed}).Cover, p.Truth)) / float64(c.runs)
		}
		if seeded < c.seeded || alone < c.alone {
			t.Errorf("%s: %.3f with seeds and %.3f without", name, seeded, alone)
		}
	}
}

func TestSameOnAnyThreadCount(t *testing.T) {
	p, err := generate.Overlapping(t.Context(), generate.OverlappingOptions{Nodes: 4000, Mixing: 0.3, Overlap: 0.3})
	if err != nil {
		t.Fatal(err)
	}
	g := p.Dataset().Graph
	for _, seeds := range []*cover.Cover{nil, generate.Seeds(p.Truth, 0.1, 1)} {
		for name, one := range methods {
			four := one
			if one.Threads, four.Threads = 1, 4; !reflect.DeepEqual(find(t, g, seeds, one), find(t, g, seeds, four)) {
				t.Errorf("%s: results differ; seeded: %v", name, seeds != nil)
			}
		}
	}
}

func read(t *testing.T, name string) *dataset.Dataset {
	t.Helper()
	d, err := formats.Read(t.Context(), fixture.Data(t, name), formats.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.Close() })
	return d
}

func nodes(t *testing.T, d *dataset.Dataset, ids ...string) (found []int32) {
	t.Helper()
	for _, id := range ids {
		v, ok := d.Find(id)
		if !ok {
			t.Fatal("no node", id)
		}
		found = append(found, v)
	}
	return found
}

func TestKarate(t *testing.T) {
	d := read(t, "karate")
	leaders, three := nodes(t, d, "1", "34"), nodes(t, d, "3")[0]
	truth := d.Labels.Labels()
	for name, options := range methods {
		options.Alpha = 0.85
		r := find(t, d.Graph, seedEach(d.Graph, leaders...), options)
		for v, label := range r.Cover.Labels() {
			if truth[v] != truth[leaders[label]] && (options.Paper || r.Bridges[v] < 1) {
				t.Errorf("%s: member %s is in the wrong faction", name, d.IDs.At(v))
			}
		}
		if r.TopBridges(1)[0] != three || options.Paper && len(r.Cover.Of(three)) != 2 {
			t.Errorf("%s: member 3 is in %v with the bridge score %v", name, r.Cover.Of(three), r.Bridges[three])
		}
	}
}

func TestTopBridgesHaveManyLinksToBothSides(t *testing.T) {
	d := read(t, "polblogs")
	r := find(t, d.Graph, generate.Seeds(d.Labels, 0.1, 1), overlap.Options{})
	for _, v := range r.TopBridges(5) {
		if sides := r.Sides(v); len(sides[1].Neighbours) < max(10, len(sides[0].Neighbours)/4) {
			t.Errorf("%s has %d and %d links", d.Name(v), len(sides[0].Neighbours), len(sides[1].Neighbours))
		}
	}
}

func TestAConferenceWithoutSeedsIsReported(t *testing.T) {
	d := read(t, "football")
	reported := 0
	for _, teams := range d.Labels.Members() {
		inside := func(v int32) bool { return slices.Contains(teams, v) }
		seeds := generate.Seeds(d.Labels, 0.1, 1).Filter(func(v int32) bool { return !inside(v) })
		for _, region := range find(t, d.Graph, seeds, overlap.Options{}).Summary.Missing {
			if size := len(region.Nodes); len(slices.DeleteFunc(region.Nodes, inside)) < size/2 {
				reported++
			}
		}
	}
	if reported < 9 { // two of the twelve are not cohesive
		t.Errorf("%d conferences were reported when left out", reported)
	}
}

func TestAWordsCommunitiesAreItsSenses(t *testing.T) {
	d := read(t, "word-association")
	words := nodes(t, d, "BRIGHT", "LIGHT", "SMART")
	for seed := range uint64(3) {
		r := find(t, d.Graph, nil, overlap.Options{Seed: seed})
		var senses []int32
		for _, v := range words[1:] {
			for _, c := range r.Cover.Of(v) {
				if slices.Contains(r.Cover.Of(words[0]), c) && !slices.Contains(senses, c) {
					senses = append(senses, c)
					break
				}
			}
		}
		if len(senses) != 2 {
			t.Errorf("seed %d: BRIGHT is in %v, of which %v hold LIGHT and SMART", seed, r.Cover.Of(words[0]), senses)
		}
	}
}
