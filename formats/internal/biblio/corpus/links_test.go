package corpus

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTrimmingKeepsEachNodesStrongest(t *testing.T) {
	const nodes, most = 600, 4
	rng := rand.New(rand.NewPCG(1, 2))
	lists, weights := make([][]int32, 2000), make([]float32, 2000)
	for i := range lists {
		for _, v := range rng.Perm(nodes)[:2+rng.IntN(5)] {
			lists[i] = append(lists[i], int32(v))
		}
		weights[i] = rng.Float32() + 0.1
	}
	all, _, _ := neighbours(t.Context(), lists, weights, nodes, nodes, 1)
	kept, trimmed, err := neighbours(t.Context(), lists, weights, nodes, most, 3)
	if err != nil || !trimmed {
		t.Fatal(trimmed, err)
	}
	strongest := func(row []neighbour) (weights []float32) {
		for _, n := range row {
			weights = append(weights, n.weight())
		}
		slices.Sort(weights)
		return weights[max(len(weights)-most, 0):]
	}
	for u := range all {
		if len(kept[u]) > most || !slices.Equal(strongest(all[u]), strongest(kept[u])) || !has(all[u], kept[u][0].node()) {
			t.Fatalf("node %d keeps %v of %v", u, strongest(kept[u]), strongest(all[u]))
		}
	}
}
