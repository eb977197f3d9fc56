package score_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/score"
)

func Example() {
	found := cover.FromLabels([]int32{0, 0, 0, 1, 1, 1}, nil)
	truth := cover.FromLabels([]int32{1, 1, cover.None, cover.None, 0, 0}, []string{"north", "south"})
	c := score.Compare(found, truth)
	fmt.Println(c.Nodes, c.NMI(), c.ByPairing().Accuracy)
	// Output: 4 1 1
}

func allScores(c *score.Comparison) map[string]float64 {
	omega, _ := c.Omega(context.Background(), 0)
	paired := c.ByPairing()
	return map[string]float64{
		"NMI": c.NMI(), "ARI": c.ARI(), "ONMI": c.ONMI(), "Omega": omega, "best-match F1": c.BestMatchF1(),
		"accuracy": paired.Accuracy, "macro F1": paired.MacroF1, "micro F1": paired.MicroF1,
	}
}

func TestExtremes(t *testing.T) {
	labels := func(l ...int32) *cover.Cover { return cover.FromLabels(l, nil) }
	overlapping := randomCover(rand.New(rand.NewPCG(5, 6)), 80, 6)
	for name, test := range map[string]struct {
		found, truth *cover.Cover
		want         float64
	}{
		"renamed":          {labels(0, 0, 1, 2), labels(2, 2, 0, 1), 1},
		"one community":    {labels(0, 0, 0), labels(0, 0, 0), 1},
		"all alone":        {labels(0, 1, 2), labels(1, 2, 0), 1},
		"one node":         {labels(0), labels(0), 1},
		"same overlapping": {overlapping, overlapping, 1},
		"nothing found":    {labels(-1, -1, -1), labels(0, 0, 0), 0},
		"nothing known":    {labels(0, 0, 1), labels(-1, -1, -1), 0},
		"no nodes":         {labels(), labels(), 0},
	} {
		for kind, got := range allScores(score.Compare(test.found, test.truth)) {
			near(t, name+": "+kind, got, test.want)
		}
	}
}

func TestAnyTrueLabelIsRight(t *testing.T) {
	truth := cover.New(4, []string{"x", "y", "z"}, []cover.Membership{
		{Node: 0, Community: 0, Strength: 1}, {Node: 0, Community: 1, Strength: 1},
		{Node: 1, Community: 0, Strength: 1}, {Node: 1, Community: 1, Strength: 1},
		{Node: 2, Community: 2, Strength: 1},
	})
	got := score.Classify([]int32{1, 2, 0, 0}, truth, []int32{0, 1, 3})
	near(t, "nodes", float64(got.Nodes), 2)
	near(t, "accuracy", got.Accuracy, 0.5)
	near(t, "macro F1", got.MacroF1, (0+2/2.5+0)/3)
}

func TestSameNames(t *testing.T) {
	for _, test := range []struct {
		found, truth []string
		want         bool
	}{
		{[]string{"Y ", "x"}, []string{"x", "y"}, true},
		{[]string{"x", "other"}, []string{"x", "y"}, false},
		{[]string{"0", "1"}, []string{"1", "0"}, false},
	} {
		labels := []int32{0, 1, 1}
		if got := score.Compare(cover.FromLabels(labels, test.found), cover.FromLabels(labels, test.truth)).SameNames(); got != test.want {
			t.Errorf("%q beside %q: got %v", test.found, test.truth, got)
		}
	}
}

func TestOmegaStopsWhenCancelled(t *testing.T) {
	found, truth, _ := sample()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := score.Compare(found, truth).Omega(ctx, 0); err == nil {
		t.Error("no error")
	}
}

func BenchmarkCompare(b *testing.B) {
	const n, k = 317_000, 5000
	rng := rand.New(rand.NewPCG(7, 8))
	skewed := func() *cover.Cover {
		var memberships []cover.Membership
		for v := range int32(n) {
			for more := true; more; more = rng.IntN(5) == 0 {
				memberships = append(memberships, cover.Membership{Node: v, Community: int32(k * rng.Float64() * rng.Float64()), Strength: 1})
			}
		}
		return cover.New(n, make([]string, k), memberships)
	}
	found, truth := skewed(), skewed()
	for b.Loop() {
		allScores(score.Compare(found, truth))
	}
}
