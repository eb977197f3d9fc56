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

// Helpers pass between loops, and may reach one after it has ended.
func TestNestedAndSimultaneousLoopsEachDoAllTheirWork(t *testing.T) {
	sums := make([]int, 64)
	For(8, len(sums), 1, func(_, i, _ int) {
		for range 200 {
			var byWorker [3]int
			For(len(byWorker), 5, 1, func(worker, lo, _ int) { byWorker[worker] += lo })
			sums[i] += byWorker[0] + byWorker[1] + byWorker[2]
		}
	})
	for i, sum := range sums {
		if sum != 200*10 {
			t.Fatalf("loop %d summed to %d", i, sum)
		}
	}
}
