package list_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kith/kith/internal/base/list"
)

func TestAddRepeatsAgreesWithAMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for size := 0; size < 600; size += 7 {
		labels, values, sums := make([]int32, size), make([]float32, size), map[int32]float32{}
		for i := range labels {
			labels[i], values[i] = rng.Int32N(40), float32(rng.IntN(9)-4)
			sums[labels[i]] += values[i]
		}
		kept := list.AddRepeats(labels, values)
		if !slices.Equal(labels[:kept], slices.Sorted(maps.Keys(sums))) {
			t.Fatalf("the labels are %v", labels[:kept])
		}
		for i, label := range labels[:kept] {
			if values[i] != sums[label] {
				t.Fatalf("label %d has %g, want %g", label, values[i], sums[label])
			}
		}
	}
	values := []float32{3e38, -3e38, 3e38, -3e38}
	if list.AddRepeats([]int32{0, 1, 0, 1}, values); values[0] != math.MaxFloat32 || values[1] != -math.MaxFloat32 {
		t.Errorf("sums too large give %v", values[:2])
	}
}
