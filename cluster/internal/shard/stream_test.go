package shard

import (
	"testing"

	"github.com/kith/kith/matrix"
)

func TestAStreamRefusesAnotherSizeOrOrder(t *testing.T) {
	ctx, store := t.Context(), newMemoryStore()
	check(t, scatter(ctx, store, matrix.NewDense(3, 2), func(int) string { return "m" }, [][]int32{{0, 1, 2}}, nil))
	for rows := 2; rows <= 4; rows++ {
		if _, err := matrix.Load(newStream(ctx, store, "m", rows, 2)); (err == nil) != (rows == 3) {
			t.Errorf("3 rows read as %d: %v", rows, err)
		}
	}
	if newStream(ctx, store, "m", 3, 2).ReadRows(make([]float32, 2), 1, 2) == nil {
		t.Error("the second row was read before the first")
	}
}
