package spread

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/tally"
)

// With nothing cut off, a step carries on a share of what was held and of what the seeds give.
func TestTheWalkConservesWhatSeedsGiveOut(t *testing.T) {
	const nodes, carry = 30, 0.75
	rng := rand.New(rand.NewPCG(3, 3))
	var b graph.Builder
	for v := range int32(4 * nodes) {
		b.AddWeighted(v%nodes, rng.Int32N(nodes), 1+rng.Float32())
	}
	g, _ := b.Build(nodes, 1)
	seeds := cover.New(nodes, []string{"x", "y"}, []cover.Membership{{Node: 3, Strength: 1}, {Node: 8, Community: 1, Strength: 1}})
	given := math.Sqrt(g.Strength(3)/g.MeanWeight()) + 2*math.Sqrt(g.Strength(8)/g.MeanWeight())
	w, rows, next, want := New(g, 2, 2), tally.NewTable(nodes, 2), tally.NewTable(nodes, 2), 0.0
	for step := range 6 {
		total, err := w.Step(t.Context(), next, rows, seeds, []float32{1, 2}, carry)
		if want = carry * (want + given); err != nil || math.Abs(total-want) > 1e-5*want {
			t.Fatalf("step %v: the total is %v, want %v (%v)", step, total, want, err)
		}
		rows, next = next, rows
	}
}
