package features

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/matrix"
)

// Each half of a ring draws one word a node from a vocabulary of its own, so
// only the links can tell that two words belong together.
func TestTheFirstTopicSeparatesTwoRegionsVocabularies(t *testing.T) {
	const n, vocabulary = 2000, 50
	rng := rand.New(rand.NewPCG(5, 6))
	var b graph.Builder
	words := &matrix.Sparse{Cols: 2 * vocabulary, Offsets: []int64{0}}
	for v := range int32(n) {
		for step := range int32(5) {
			b.Add(v, (v+1+step)%n)
		}
		words.Offsets, words.Values = append(words.Offsets, int64(v+1)), append(words.Values, 1)
		words.Indices = append(words.Indices, v/(n/2)*vocabulary+rng.Int32N(vocabulary))
	}
	g, _ := b.Build(n, 1)
	var found topics
	if err := found.find(t.Context(), g, words, 2); err != nil {
		t.Fatal(err)
	}
	rows, _ := matrix.Load(topicRows{&found, words})
	for v := range n {
		row := rows.Row(v)
		if alike := row[0]*rows.Row(0)[0] > 0; alike != (v < n/2) || math.Abs(float64(kernel.Dot(row, row))-0.25) > 1e-4 {
			t.Fatalf("node %d has topics %v; node 0 starts with %g", v, row, rows.Row(0)[0])
		}
	}
}
