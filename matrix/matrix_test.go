package matrix

import (
	"reflect"
	"testing"
)

func TestTranspose(t *testing.T) {
	m := &Sparse{Cols: 3, Offsets: []int64{0, 2, 3}, Indices: []int32{0, 2, 2}, Values: []float32{1, 2, 3}}
	want := &Sparse{Cols: 2, Offsets: []int64{0, 1, 1, 3}, Indices: []int32{0, 0, 1}, Values: []float32{1, 2, 3}}
	if got := m.Transpose(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
