package list

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOrderIsAStableSort(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range 200 {
		keys, mask := make([]uint64, n), rng.Uint64()&rng.Uint64()<<rng.IntN(64)
		for i := range keys {
			keys[i] = rng.Uint64() & mask
		}
		want := Indices[int32](n)
		slices.SortStableFunc(want, func(a, b int32) int { return cmp.Compare(keys[a], keys[b]) })
		if got := Order(keys); !slices.Equal(got, want) {
			t.Fatalf("%x have the order %v, want %v", keys, got, want)
		}
	}
}
