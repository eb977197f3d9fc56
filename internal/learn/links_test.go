package learn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
)

func evidenceOf(t *testing.T, rule Rule, g *graph.Graph, seeds *cover.Cover) (evidence *ranked) {
	t.Helper()
	err := newLinkJudge(g, 2).judge(t.Context(), seeds, func(r Rule) bool { return r == rule }, func(_ Rule, r *ranked) {
		evidence = &ranked{r.width, slices.Clone(r.slots)}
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
	for range (&linkWalk{linkJudge: &linkJudge{g: g}, seeds: cover.FromLabels(labels, nil)}).steps() + 1 {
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
		for _, s := range evidence.of(v) {
			want := math.Log1p(row[s.community] / (row[0] + row[1] + row[2]) * classes / doubt)
			if math.Abs(want-float64(s.value)) > 1e-3 {
				t.Fatalf("node %d, community %d: evidence %g, want %g", v, s.community, s.value, want)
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
		if near, far := e.of(200)[0], e.of(300)[0]; near.community != 0 || far.community != 1 || near.value == 0 || e.of(n)[0].value != 0 {
			t.Errorf("%s says %v and %v along the chain, and %v off it", rule, near, far, e.of(n)[0])
		}
	}
}
