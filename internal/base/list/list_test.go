package list

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPickingIndicesCopies(t *testing.T) {
	words := []string{"a", "b", "c"}
	if got := Pick(words, Indices[int32](3)); !slices.Equal(got, words) {
		t.Errorf("got %q", got)
	}
}

func TestResizeKeepsMemoryThatFits(t *testing.T) {
	s := Resize([]int(nil), 100)
	if grown := Resize(s, 110); len(grown) != 110 || &grown[0] != &s[0] {
		t.Error("a slightly longer slice was reallocated")
	}
	if grown := Resize(s, 1000); len(grown) != 1000 {
		t.Errorf("length %d", len(grown))
	}
}

func TestRankedPutsTheLargestFirstAndKeepsTiesInOrder(t *testing.T) {
	ranked := Ranked([]float64{1, 3, 2, 3})
	if !slices.Equal(ranked, []int32{1, 3, 2, 0}) || len(First(ranked, 9)) != 4 || !slices.Equal(First(ranked, 1), []int32{1}) {
		t.Errorf("got %v", ranked)
	}
}

func TestLargestIsTheFirstOfTheLargest(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		values := make([]float32, 1+rng.IntN(9))
		for i := range values {
			values[i] = float32(rng.IntN(7)-5) / 3
		}
		if got, want := Largest(values), slices.Index(values, slices.Max(values)); int(got) != want {
			t.Fatalf("the largest of %v is at %d, not %d", values, want, got)
		}
	}
}

func TestMedianLeavesTheValuesInPlace(t *testing.T) {
	values := []int{9, 1, 7, 3}
	if got := Median(values); got != 7 || values[0] != 9 || Median([]float64(nil)) != 0 {
		t.Errorf("got %d, and left %v", got, values)
	}
}
