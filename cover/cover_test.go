package cover

import (
	"reflect"
	"slices"
	"testing"
)

func TestNewOrdersByStrengthAndDropsRepeats(t *testing.T) {
	c := New(4, []string{"x", "y"}, []Membership{{2, 0, 0.25}, {0, 0, 1}, {2, 1, 0.75}, {2, 0, 0.1}})
	if !slices.Equal(c.Of(2), []int32{1, 0}) || !slices.Equal(c.Strengths, []float32{1, 0.75, 0.25}) {
		t.Errorf("got %+v", c)
	}
	if got := c.Labels(); !slices.Equal(got, []int32{0, None, 1, None}) {
		t.Errorf("labels %v", got)
	}
	if got := c.Members(); !reflect.DeepEqual(got, [][]int32{{0, 2}, {2}}) {
		t.Errorf("members %v", got)
	}
	if got := c.Pick([]int32{2, 1, 0}); !slices.Equal(got.Labels(), []int32{1, None, 0}) || !slices.Equal(got.Strengths, []float32{0.75, 0.25, 1}) {
		t.Errorf("picked %+v", got)
	}
	if got := c.Filter(func(v int32) bool { return v > 0 }); !slices.Equal(got.Assigned(), []int32{2}) || got.Strength(0) != 0.75 {
		t.Errorf("filtered %+v", got)
	}
}

func TestFromLabelsNamesCommunitiesByNumber(t *testing.T) {
	labels := []int32{2, None, 0}
	c := FromLabels(labels, nil)
	if !slices.Equal(c.Labels(), labels) || !slices.Equal(c.Names, []string{"0", "1", "2"}) {
		t.Errorf("got %+v", c)
	}
}

func TestRenameMatchesByNameAndDropsTheRest(t *testing.T) {
	c := New(2, []string{"x", "y"}, []Membership{{0, 0, 0.75}, {0, 1, 0.25}, {1, 0, 1}}).Rename([]string{"z", "w", "y"})
	if !slices.Equal(c.Labels(), []int32{2, None}) || c.Strength(0) != 0.25 || c.Common(0, 1) != None {
		t.Errorf("got %+v", c)
	}
}
