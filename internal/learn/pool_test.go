package learn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/tally"
)

// drawnFrom makes sources of random evidence, and labels drawn from their sum
// under the given weights.
func drawnFrom(weights []float64, cases int) (sources []tally.Table, nodes []int32, truth *cover.Cover) {
	const classes = 6
	rng := rand.New(rand.NewPCG(1, 2))
	for range weights {
		sources = append(sources, tally.NewTable(cases, 3))
	}
	labels := make([]int32, cases)
	for v := range cases {
		var sum [classes]float64
		for s, source := range sources {
			for _, c := range rng.Perm(classes)[:3] {
				value := 3 * rng.Float32()
				tally.Offer(source.Row(v), tally.Share{Label: int32(c), Amount: value})
				sum[c] += weights[s] * float64(value)
			}
		}
		best := math.Inf(-1)
		for c, x := range sum { // Gumbel noise makes the largest a draw from the softmax
			if x -= math.Log(rng.ExpFloat64()); x > best {
				best, labels[v] = x, int32(c)
			}
		}
		nodes = append(nodes, int32(v))
	}
	return sources, nodes, cover.FromLabels(labels, nil)
}

func TestPoolRecoversTheWeightsThatMadeTheLabels(t *testing.T) {
	sources, nodes, truth := drawnFrom([]float64{0.3, 1.5, -0.2}, 4000)
	got, _ := newPool(sources, []float64{1, 0, 0}, nodes, truth).fit()
	for s, want := range []float64{0.3, 1.5, 0} {
		if math.Abs(got[s]-want) > 0.08 || got[s] < 0 {
			t.Errorf("weights %v; source %d should have about %g", got, s, want)
		}
	}
}

func TestPoolSlopeAgreesWithFiniteDifferences(t *testing.T) {
	sources, nodes, truth := drawnFrom([]float64{1, 1}, 50)
	p := newPool(sources, []float64{1, 0.2}, nodes, truth)
	const step = 1e-6
	at, moved := p.measure([]float64{0.7, 0.4}), p.measure([]float64{0.7 + step, 0.4})
	if slope := (moved.loss - at.loss) / step; math.Abs(slope-at.slope[0]) > 1e-3 {
		t.Errorf("slope %g, by differences %g", at.slope[0], slope)
	}
	if curvature := (moved.slope[1] - at.slope[1]) / step; math.Abs(curvature-at.curvature[0][1]) > 1e-3 {
		t.Errorf("curvature %g, by differences %g", at.curvature[0][1], curvature)
	}
}

func TestCrossCheckDoesNotCreditLuck(t *testing.T) {
	const trials, chance = 60, 1.0 / 6
	sources, nodes, truth := drawnFrom(make([]float64, 8), 20*trials) // no source knows anything
	all := newPool(sources, slices.Repeat([]float64{0.1}, 8), nodes, truth)
	var mean float64
	for cases := range slices.Chunk(all.cases, 20) {
		mean += (&pool{cases, all.prior, all.classes}).crossCheck() / trials
	}
	if math.Abs(mean-chance) > 0.03 {
		t.Errorf("accuracy %.3f", mean)
	}
}
