package likeness

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/matrix"
)

func TestAgreementIsTheChanceThatALinkBeatsAPair(t *testing.T) {
	const nodes, groups, links = 4000, 4, 12_000
	// With all links inside groups of equal points, a link beats the three pairs in four that lie
	// across groups and ties with the rest. A link at random beats half.
	for inside, want := range map[float64]float64{1: 0.875, 0.5: 0.6875, 0: 0.5} {
		rng, points := rand.New(rand.NewPCG(1, 2)), matrix.NewDense(nodes, Width)
		for v := range nodes {
			points.Row(v)[v%groups] = 0.1 + rng.Float32()
		}
		var b graph.Builder
		for range links {
			u, v := rng.Int32N(nodes), rng.Int32N(nodes)
			if rng.Float64() < inside {
				v += u%groups - v%groups
			}
			b.Add(u, v)
		}
		g, _ := b.Build(nodes, 1)
		if got := Agree(g, points); math.Abs(got.AUC-want) > 0.01 || got.Links != g.Links() {
			t.Errorf("with %v of the links inside, got %+v, want an AUC of %v", inside, got, want)
		}
	}
}
