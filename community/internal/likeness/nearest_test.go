package likeness

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/matrix"
)

func TestNearestAgreesWithBruteForce(t *testing.T) {
	const k, clusters = 5, 30
	for nodes, leastRecall := range map[int]float64{500: 1, 3 * candidates: 0.95} {
		rng, points := rand.New(rand.NewPCG(1, 1)), matrix.NewDense(nodes, Width)
		for v := range nodes {
			for i := range Width {
				points.Row(v)[i] = float32(rng.NormFloat64()) + 6*float32(list.OneIf(i == v%clusters))
			}
		}
		Centre(points)
		near, err := nearest(t.Context(), points, nil, k, 0)
		if err != nil {
			t.Fatal(err)
		}
		right := 0
		for v := range 100 {
			closer := 0
			for u := range nodes {
				closer += list.OneIf(u != v && kernel.Dot(points.Row(v), points.Row(u)) > near.Row(v)[k-1].Amount+1e-5)
			}
			right += list.OneIf(closer == k-1)
		}
		if float64(right) < 100*leastRecall {
			t.Errorf("%d of 100 points among %d have their %d nearest", right, nodes, k)
		}
	}
}

func TestHiddenPointsFindOthersAndAreNotFound(t *testing.T) {
	points := matrix.NewDense(4, Width)
	for v, angle := range []float64{0, 0.1, 0.5, 0.7} {
		points.Row(v)[0], points.Row(v)[1] = float32(math.Cos(angle)), float32(math.Sin(angle))
	}
	near, err := nearest(t.Context(), points, []int32{0, 1}, 1, 0)
	if err != nil {
		t.Fatal(err)
	}
	for v, want := range []int32{2, 2, 3, 2} {
		if got := near.Row(v)[0].Label; got != want {
			t.Errorf("point %d is nearest to %d, want %d", v, got, want)
		}
	}
}
