package parallel

import (
	"context"
	"errors"
	"fmt"
	"testing"
)

func TestForVisitsEveryItemOnceInFixedBlocks(t *testing.T) {
	for _, threads := range []int{0, 1, 4} {
		for _, n := range []int{0, 1, 7, 100} {
			visits := make([]int, n)
			For(threads, n, 7, func(worker, lo, hi int) {
				if lo%7 != 0 || worker >= Workers(threads) {
					t.Errorf("worker %d got block [%d, %d)", worker, lo, hi)
				}
				for i := lo; i < hi; i++ {
					visits[i]++
				}
			})
			for i, count := range visits {
				if count != 1 {
					t.Fatalf("%d threads: item %d of %d visited %d times", threads, i, n, count)
				}
			}
		}
	}
}

func TestTryReturnsTheEarliestFailure(t *testing.T) {
	err := Try(t.Context(), 4, 100, 1, func(_, lo, _ int) error {
		if lo >= 10 {
			return fmt.Errorf("block %d", lo)
		}
		return nil
	})
	if err == nil || err.Error() != "block 10" {
		t.Fatalf("got %v", err)
	}
}

func TestTryStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	ran := 0
	err := Try(ctx, 1, 100, 1, func(_, _, _ int) error {
		ran++
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || ran != 1 {
		t.Fatalf("got %v after %d blocks", err, ran)
	}
}
