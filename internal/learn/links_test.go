package learn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/tally"
	"github.com/kith/kith/internal/spread"
)

func evidenceOf(t *testing.T, rule Rule, g *graph.Graph, seeds *cover.Cover) (evidence tally.Table) {
	t.Helper()
	err := newLinkJudge(g, len(seeds.Names), 2).judge(t.Context(), seeds, func(r Rule) bool { return r == rule }, func(_ Rule, r tally.Table) {
		evidence = evidenceOn(list.Indices[int32](g.Nodes()), r, len(seeds.Names))
	})
	if err != nil {
		t.Fatal(err)
	}
	return evidence
}

func TestSpreadAgreesWithDenseLabelSpreading(t *testing.T) {
	const n, classes = 30, 3
	rng := rand.New(rand.NewPCG(3, 4))
	var b graph.Builder
	for v := range int32(n) {
		b.AddWeighted(v, (v+1)%n, 1+rng.Float32())
		b.AddWeighted(v, rng.Int32N(n), 1+rng.Float32())
	}
	g, _ := b.Build(n, 1)
	labels := slices.Repeat([]int32{cover.None}, n)
	labels[0], labels[10], labels[20] = 0, 1, 2

	var f [n][classes]float64
	for range (&linkJudge{Walk: spread.New(g, classes, 1), seeds: cover.FromLabels(labels, nil)}).steps() + 1 {
		var next [n][classes]float64
		for l := range g.All() {
			w := spreadCarry * float64(l.Weight) / math.Sqrt(g.Strength(l.Source)*g.Strength(l.Target))
			for c := range classes {
				next[l.Source][c] += w * f[l.Target][c]
				next[l.Target][c] += w * f[l.Source][c]
			}
		}
		for c := range classes {
			next[10*c][c]++
		}
		f = next
	}

	evidence := evidenceOf(t, Spread, g, cover.FromLabels(labels, nil))
	for v, row := range f {
		for _, s := range evidence.Row(v) {
			want := math.Log1p(row[s.Label] / (row[0] + row[1] + row[2]) * classes / doubt)
			if math.Abs(want-float64(s.Amount)) > 1e-3 {
				t.Fatalf("node %d, community %d: evidence %g, want %g", v, s.Label, s.Amount, want)
			}
		}
	}
}

func TestEveryRuleReachesAlongAChainAndNoFurther(t *testing.T) {
	const n = 500
	var b graph.Builder
	for v := range int32(n - 1) {
		b.Add(v, v+1)
	}
	g, _ := b.Build(n+1, 1)
	labels := slices.Repeat([]int32{cover.None}, n+1)
	labels[0], labels[n-1] = 0, 1
	for _, rule := range Rules {
		e := evidenceOf(t, rule, g, cover.FromLabels(labels, nil))
		if near, far := e.Row(200)[0], e.Row(300)[0]; near.Label != 0 || far.Label != 1 || near.Amount == 0 || e.Row(n)[0].Amount != 0 {
			t.Errorf("%s says %v and %v along the chain, and %v off it", rule, near, far, e.Row(n)[0])
		}
	}
}
