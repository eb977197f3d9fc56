package score_test

import (
	"math"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/score"
)

func near(t *testing.T, name string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 1e-9) {
		t.Errorf("%s = %.12f, want %.12f", name, got, want)
	}
}

// sample is a truth, a damaged copy with unassigned nodes, and a weighted
// graph, all from formulas that are easy to give to other programs.
func sample() (found, truth *cover.Cover, g *graph.Graph) {
	const n = 200
	f, t := make([]int32, n), make([]int32, n)
	for v := range int32(n) {
		t[v] = v*v%7 + v/90
		switch f[v] = t[v]; {
		case v%17 == 0:
			f[v] = cover.None
		case v%3 == 0:
			f[v] = v * 5 % 9
		}
	}
	var b graph.Builder
	for u := range int32(n) {
		for v := u + 1; v < n; v++ {
			if x := u*31 + v*17; t[u] == t[v] && x%5 == 0 || t[u] != t[v] && x%41 == 0 {
				b.AddWeighted(u, v, float32(1+(u+v)%4))
			}
		}
	}
	g, _ = b.Build(n, 1)
	return cover.FromLabels(f, nil), cover.FromLabels(t, nil), g
}

func TestAgreesWithScikitLearn(t *testing.T) {
	found, truth, _ := sample()
	c := score.Compare(found, truth)
	near(t, "NMI", c.NMI(), 0.4856023480400808)
	near(t, "ARI", c.ARI(), 0.4023720691718228)
	for _, got := range []score.Classification{c.ByName(), score.Classify(found.Labels(), truth, truth.Assigned())} {
		near(t, "accuracy", got.Accuracy, 0.645)
		near(t, "macro F1", got.MacroF1, 0.6204871344491127)
		near(t, "micro F1", got.MicroF1, 0.6649484536082474)
	}
}

func TestAgreesWithIgraphAndNetworkX(t *testing.T) {
	found, truth, g := sample()
	near(t, "modularity", score.Modularity(g.Unweighted(), found), 0.15096948403951277)
	near(t, "weighted modularity", score.Assess(g, found).Modularity, 0.15039295996078703)
	near(t, "overlapping modularity", score.Assess(g, found).OverlappingModularity, 0.15039295996078703)
	near(t, "conductance", score.Assess(g, truth).Conductance, 0.4815815587035357)
	near(t, "coverage", score.Assess(g.Unweighted(), truth).Coverage, 0.6375112714156899)
}
