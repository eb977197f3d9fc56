package generate_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/generate"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/score"
)

func Example() {
	planted, err := generate.GN(context.Background(), generate.GNOptions{ZOut: 5.5})
	if err != nil {
		panic(err)
	}
	d := planted.Dataset()
	d.Train = generate.Seeds(d.Labels, 0.25, 0)
	fmt.Println(d.Nodes(), d.Labels.Names, len(d.Train.Assigned()))
	// Output: 128 [c0 c1 c2 c3] 32
}

func near(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.4g, want %.4g ± %.2g", name, got, want, tolerance)
	}
}

// graphOf also checks that the links come once each and in order.
func graphOf(t *testing.T, p *generate.Planted, err error) *graph.Graph {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	last := int64(-1)
	for u, v := range p.Links {
		key := int64(u)<<32 | int64(v)
		if u >= v || key <= last {
			t.Fatalf("link %d,%d is a loop, a repeat or out of order", u, v)
		}
		last = key
	}
	return p.Dataset().Graph
}

func meanDegree(g *graph.Graph) float64 { return float64(len(g.Targets)) / float64(g.Nodes()) }

func mixing(g *graph.Graph, c *cover.Cover) float64 { return 1 - score.Assess(g, c).Coverage }

func checkSizes(t *testing.T, c *cover.Cover, lo, hi int) {
	t.Helper()
	for _, members := range c.Members() {
		if len(members) < lo || len(members) > hi {
			t.Fatalf("a community of %d, want %d to %d", len(members), lo, hi)
		}
	}
}

func checkMemberships(t *testing.T, c *cover.Cover, share float64, each int) {
	t.Helper()
	several := 0
	for v := range int32(c.Nodes()) {
		if count := len(c.Of(v)); count == each {
			several++
		} else if count != 1 {
			t.Fatalf("node %d is in %d communities", v, count)
		}
	}
	near(t, "overlap", float64(several)/float64(c.Nodes()), share, 1e-9)
}

func TestGN(t *testing.T) {
	for _, zOut := range []float64{0, 5.5, 16} {
		p, err := generate.GN(t.Context(), generate.GNOptions{Communities: 200, ZOut: zOut})
		g := graphOf(t, p, err)
		checkSizes(t, p.Truth, 32, 32)
		near(t, "degree", meanDegree(g), 16, 0.2)
		near(t, "z-out", mixing(g, p.Truth)*16, zOut, 0.1)
	}
}

func TestLFR(t *testing.T) {
	for _, o := range []generate.LFROptions{{}, {Mixing: 0.1}, {Mixing: 0.55}, {Mixing: 1}, {Mixing: 0.3, Overlap: 0.5}, {Mixing: 0.3, Overlap: 0.2, Memberships: 4}} {
		o.Nodes = 10_000
		p, err := generate.LFR(t.Context(), o)
		g := graphOf(t, p, err)
		checkSizes(t, p.Truth, 20, 100)
		checkMemberships(t, p.Truth, o.Overlap, max(o.Memberships, 2))
		near(t, "degree", meanDegree(g), 20, 0.3)
		near(t, "mixing", mixing(g, p.Truth), o.Mixing, 0.005)
		var low, high, off float64
		for v := range int32(g.Nodes()) {
			switch d := g.Degree(v); {
			case d > 50:
				t.Fatalf("degree %d", d)
			case d >= 24 && d < 48:
				high++
			case d >= 12 && d < 24:
				low++
			}
			leaving := 0.0
			for _, u := range g.Neighbours(v) {
				if !slices.ContainsFunc(p.Truth.Of(u), func(c int32) bool { return slices.Contains(p.Truth.Of(v), c) }) {
					leaving++
				}
			}
			if math.Abs(leaving-o.Mixing*float64(g.Degree(v))) > 1.5 {
				off++
			}
		}
		near(t, "degree exponent", 1+math.Log2(low/high), 2, 0.15)
		near(t, "nodes whose own mixing is off", off, 0, 20)
	}
}

func TestOverlapping(t *testing.T) {
	p, err := generate.Overlapping(t.Context(), generate.OverlappingOptions{Nodes: 10_000, Mixing: 0.3, Overlap: 0.2, Memberships: 4})
	g := graphOf(t, p, err)
	checkSizes(t, p.Truth, 20, 100)
	checkMemberships(t, p.Truth, 0.2, 4)
	near(t, "degree", meanDegree(g), 19.1, 0.5) // the targets average 19.6, loops included
	near(t, "mixing", mixing(g, p.Truth), 0.3, 0.015)
}

func TestAttributedLinks(t *testing.T) {
	for _, o := range []generate.AttributedOptions{
		{Degree: 14}, {Degree: 50, Mixing: 0.3}, {Degree: 12, Mixing: 0.2, TeamSize: 20}, {Degree: 14, Mixing: 0.4, Affinity: 0.5},
	} {
		p, err := generate.Attributed(t.Context(), o)
		g := graphOf(t, p, err)
		checkSizes(t, p.Truth, 1000, 1000)
		near(t, "degree", meanDegree(g), o.Degree, 0.02*o.Degree)
		near(t, "mixing", mixing(g, p.Teams), o.Mixing, 0.01)
		near(t, "links between topics", mixing(g, p.Truth), o.Mixing*(1-o.Affinity)*0.91, 0.01)
		byNumber := make([]int32, g.Nodes())
		for v := range byNumber {
			byNumber[v] = int32(v / 1000)
		}
		near(t, "what numbers tell", score.Compare(cover.FromLabels(byNumber, nil), p.Truth).ARI(), 0, 0.01)
	}
	p, err := generate.Attributed(t.Context(), generate.AttributedOptions{Mixing: 0.3, Heterophily: true})
	g := graphOf(t, p, err)
	near(t, "degree with heterophily", meanDegree(g), 14, 0.2)
	near(t, "links between topics with heterophily", mixing(g, p.Truth), 0.97, 0.01)
}

func TestAttributesShowTheTopic(t *testing.T) {
	p, _ := generate.Attributed(t.Context(), generate.AttributedOptions{Topics: 2, Features: 200, Words: 10, Signal: 0.5})
	d := p.Dataset()
	rows, members := d.Dense.(*matrix.Dense), p.Truth.Members()
	var spread, noise float64
	for col := range rows.Cols {
		var sum, squares float64
		for _, v := range members[0] {
			x := float64(rows.Row(int(v))[col])
			sum, squares = sum+x/5000, squares+x*x/5000
		}
		spread, noise = spread+sum*sum/200, noise+(squares-sum*sum)/200
	}
	near(t, "deviation of the centre", math.Sqrt(spread), 0.5, 0.08)
	near(t, "variance about it", noise, 1, 0.01)
	for topic, want := range []float64{0.5 * 10 / 2.929, 0} { // the first of ten words by Zipf's law
		mentions := 0.0
		for _, v := range members[topic] {
			mentions += float64(strings.Count(" "+strings.ReplaceAll(p.Text(v), " ", "  ")+" ", " "+p.Truth.Names[0]+" ")) / 5000
		}
		near(t, "mentions of the first topic", mentions, want, 0.05)
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	o := generate.AttributedOptions{Mixing: 0.3, Features: 4, Words: 3, Seed: 7, Threads: 1}
	one, _ := generate.Attributed(t.Context(), o)
	o.Threads = 4
	four, _ := generate.Attributed(t.Context(), o)
	o.Seed++
	other, _ := generate.Attributed(t.Context(), o)
	if !reflect.DeepEqual(one.Dataset(), four.Dataset()) || reflect.DeepEqual(one.Dataset().Graph, other.Dataset().Graph) {
		t.Error("the graph should depend on the seed and not on the threads")
	}
}

func TestSeeds(t *testing.T) {
	p, _ := generate.LFR(t.Context(), generate.LFROptions{Mixing: 0.3, Overlap: 0.3})
	for c, seeds := range generate.Seeds(p.Truth, 0.1, 1).Members() {
		near(t, "seeds", float64(len(seeds)), 0.1*float64(len(p.Truth.Members()[c])), 0.501)
		for _, v := range seeds {
			if !slices.Equal(p.Truth.Of(v), []int32{int32(c)}) {
				t.Fatalf("seed %d of %d is in %v", v, c, p.Truth.Of(v))
			}
		}
	}
	if got := generate.Seeds(p.Truth, 1e-9, 1); len(got.Communities) != len(p.Truth.Names) {
		t.Errorf("%d seeds, want one a community", len(got.Communities))
	}
}

func TestImpossibleSettings(t *testing.T) {
	ctx := t.Context()
	failure := func(_ *generate.Planted, err error) error { return err }
	for want, err := range map[string]error{
		"z-out":           failure(generate.GN(ctx, generate.GNOptions{ZOut: 17})),
		"mixing must":     failure(generate.LFR(ctx, generate.LFROptions{Mixing: math.NaN()})),
		"no room":         failure(generate.LFR(ctx, generate.LFROptions{MinSize: 5, MaxSize: 10})),
		"cannot add up":   failure(generate.LFR(ctx, generate.LFROptions{MinSize: 300, MaxSize: 310})),
		"as low as":       failure(generate.LFR(ctx, generate.LFROptions{Degree: 1.5, MaxDegree: 500})),
		"between them":    failure(generate.LFR(ctx, generate.LFROptions{MinSize: 1000, MaxSize: 1000, Mixing: 0.5})),
		"to be in 9":      failure(generate.Overlapping(ctx, generate.OverlappingOptions{Nodes: 100, MinSize: 90, Overlap: 0.1, Memberships: 9})),
		"are too small":   failure(generate.Overlapping(ctx, generate.OverlappingOptions{MinSize: 3, MaxSize: 5})),
		"teams of 10":     failure(generate.Attributed(ctx, generate.AttributedOptions{TeamSize: 10})),
		"affinity needs":  failure(generate.Attributed(ctx, generate.AttributedOptions{Nodes: 1000, Mixing: 0.5, Affinity: 0.5})),
		"number of nodes": failure(generate.Attributed(ctx, generate.AttributedOptions{Nodes: -1})),
	} {
		if !errors.As(err, new(generate.SettingsError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOddSettingsEndInAGraphOrAnError(t *testing.T) {
	ctx, rng := t.Context(), rand.New(rand.NewPCG(1, 2))
	count := func() int { return []int{-1, 0, 0, 1, 2, 3, 5, 10, 40, 200}[rng.IntN(10)] }
	share := func() float64 { return []float64{0, 0.1, 0.5, 1}[rng.IntN(4)] }
	check := func(p *generate.Planted, err error) {
		if !errors.As(err, new(generate.SettingsError)) {
			graphOf(t, p, err)
		}
	}
	for range 400 {
		check(generate.GN(ctx, generate.GNOptions{Communities: count() % 20, Size: count(), Degree: float64(count()), ZOut: float64(count())}))
		check(generate.LFR(ctx, generate.LFROptions{Nodes: count(), Degree: float64(count()), MaxDegree: count(), MinSize: count(), MaxSize: count(), Mixing: share(), Overlap: share(), Memberships: count()}))
		check(generate.Overlapping(ctx, generate.OverlappingOptions{Nodes: count(), MinDegree: count(), MaxDegree: count(), MinSize: count(), MaxSize: count(), Mixing: share(), Overlap: share()}))
		check(generate.Attributed(ctx, generate.AttributedOptions{Nodes: 3*count() + 1, Degree: float64(count()), Topics: count(), TeamSize: count(), Mixing: share(), Affinity: share(), Heterophily: share() == 0, Words: count()}))
	}
}
