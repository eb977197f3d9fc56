package gnn

import (
	"sync/atomic"

	"github.com/kith/kith/internal/base/parallel"
)

// A crew runs loops that last only microseconds, many in a row. Starting or
// waking a goroutine takes longer than that, so its helpers spin between loops,
// and end once none has come for a while. It allocates nothing per loop.
type crew struct {
	helpers []helper
	body    func(worker, item int)
	done    chan struct{}

	_       [64]byte      // keeps the contended words off the others' cache line
	open    atomic.Uint64 // the unclaimed items: from the low half up to the high half
	pending atomic.Int64  // the unfinished ones
	_       [64]byte
}

type helper struct {
	running atomic.Bool
	start   func()
}

// patience is how often a waiting thread looks before it gives up its core: some
// tens of microseconds.
const patience = 150_000

func newCrew(threads int) *crew {
	c := &crew{helpers: make([]helper, parallel.Workers(threads)-1), done: make(chan struct{}, 1)}
	for i := range c.helpers {
		c.helpers[i].start = func() {
			for idle := 0; idle < patience; idle++ {
				if open := c.open.Load(); uint32(open) < uint32(open>>32) {
					c.work(i + 1)
					idle = 0
				}
			}
			c.helpers[i].running.Store(false)
		}
	}
	return c
}

func (c *crew) size() int { return len(c.helpers) + 1 }

// run calls body for each item below items. A method value would be allocated
// at each call, so callers bind theirs once.
func (c *crew) run(items int, body func(worker, item int)) {
	if items <= 1 || c.size() == 1 {
		for item := range items {
			body(0, item)
		}
		return
	}
	c.body = body
	c.pending.Store(int64(items))
	c.open.Store(uint64(items) << 32)
	for i := range min(len(c.helpers), items-1) {
		if h := &c.helpers[i]; !h.running.Load() {
			h.running.Store(true)
			go h.start()
		}
	}
	c.work(0)
	for looks := 0; c.pending.Load() > 0; looks++ {
		if looks > patience {
			<-c.done
		}
	}
	c.body = nil // or a helper that is still looking would keep the caller's memory alive
}

// work claims items until none is left. Odd workers claim from the far end, so
// that from loop to loop a core tends to get the rows that it has in cache.
func (c *crew) work(worker int) {
	finished := int64(0)
	for {
		open := c.open.Load()
		front, back := uint32(open), uint32(open>>32)
		if front >= back {
			break
		}
		item, rest := front, open+1
		if worker%2 == 1 {
			item, rest = back-1, open-1<<32
		}
		if c.open.CompareAndSwap(open, rest) {
			c.body(worker, int(item))
			finished++
		}
	}
	if finished > 0 && c.pending.Add(-finished) == 0 && worker > 0 {
		select {
		case c.done <- struct{}{}:
		default: // a signal is waiting already
		}
	}
}

// share is the range of the n things that falls to one of count items.
func share(n, count, item int) (lo, hi int) { return item * n / count, (item + 1) * n / count }
