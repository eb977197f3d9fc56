package likeness

import (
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
		near, err := nearest(t.Context(), points, k, 0)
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
