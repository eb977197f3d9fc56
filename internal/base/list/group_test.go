package list_test

import (
	"slices"
	"testing"

	"github.com/kith/kith/internal/base/list"
)

func TestGroupByKeepsTheOrderWithinAGroup(t *testing.T) {
	sorted := make([]int32, 5)
	starts := list.GroupBy(sorted, []int32{4, 3, 2, 1, 0}, []int32{2, 0, 2, 0, 0}, 4)
	if !slices.Equal(sorted, []int32{4, 3, 1, 2, 0}) || !slices.Equal(starts, []int32{0, 3, 3, 5, 5}) {
		t.Errorf("got %v, starting at %v", sorted, starts)
	}
}
