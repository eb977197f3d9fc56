package community_test

import (
	"slices"
	"testing"

	"github.com/kith/kith/community"
	"github.com/kith/kith/cover"
	"github.com/kith/kith/graph"
)

func TestCoresLeaveOutLeavesBordersAndLoneNodes(t *testing.T) {
	// The triangle 1, 2, 3 has the leaf 0, and 3 links to the pair 4, 5.
	var b graph.Builder
	for _, link := range [][2]int32{{0, 1}, {1, 2}, {1, 3}, {2, 3}, {3, 4}, {4, 5}} {
		b.Add(link[0], link[1])
	}
	g, _ := b.Build(7, 1)
	const none = cover.None
	if got := community.Cores(g, cover.FromLabels([]int32{0, 0, 0, 0, 1, 1, 2}, nil), 3).Labels(); !slices.Equal(got, []int32{none, 0, 0, none, none, 1, none}) {
		t.Errorf("got %v", got)
	}
}
