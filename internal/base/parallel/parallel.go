// Package parallel runs loops on several threads in fixed blocks. Block
// boundaries never depend on the thread count, so a result that is kept per
// block and reduced in block order is the same on any number of threads.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers resolves a thread limit: zero or less means every available core.
func Workers(threads int) int {
	if threads <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return threads
}

// Blocks is the number of blocks of the given size that cover n items.
func Blocks(n, size int) int { return (n + size - 1) / size }

// For calls body on [0, n) in blocks of size items; block b starts at b*size.
// worker is below Workers(threads) and is meant for indexing scratch space.
func For(threads, n, size int, body func(worker, lo, hi int)) {
	_ = Try(context.Background(), threads, n, size, func(worker, lo, hi int) error {
		body(worker, lo, hi)
		return nil
	})
}

// Try is For with a body that can fail. It starts no block after a failure or
// once ctx is done, and returns the error of the earliest failed block.
func Try(ctx context.Context, threads, n, size int, body func(worker, lo, hi int) error) error {
	blocks := Blocks(n, size)
	var (
		next     atomic.Int64
		mu       sync.Mutex
		failedAt = blocks
		failure  error
	)
	work := func(worker int) {
		for {
			b := int(next.Add(1)) - 1
			if b >= blocks {
				return
			}
			err := ctx.Err()
			if err == nil {
				err = body(worker, b*size, min(n, (b+1)*size))
			}
			if err != nil {
				next.Store(int64(blocks))
				mu.Lock()
				if b < failedAt {
					failedAt, failure = b, err
				}
				mu.Unlock()
				return
			}
		}
	}
	// Only helpers that have begun are waited for. A later one finds no block left.
	var working sync.RWMutex
	for worker := 1; worker < min(Workers(threads), blocks); worker++ {
		start(func() {
			working.RLock()
			defer working.RUnlock()
			work(worker)
		})
	}
	if work(0); !soon(working.TryLock) {
		working.Lock()
	}
	defer working.Unlock()
	return failure
}
