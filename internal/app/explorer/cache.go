package explorer

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"
)

// cache keeps the latest results of slow work, and lets callers who want the
// same one share it.
type cache[K comparable, V any] struct {
	slots *lru.Cache[K, *slot[V]]
}

type slot[V any] struct {
	turn  gate // held while value is read or computed
	value *V
}

func newCache[K comparable, V any](size int) cache[K, V] {
	slots, _ := lru.New[K, *slot[V]](max(size, 1)) // only a size below 1 fails
	return cache[K, V]{slots}
}

// get returns key's value, computing it if need be. Failures are not kept, so
// when one caller gives up, the next in line takes over.
func (c cache[K, V]) get(ctx context.Context, key K, compute func() (*V, error)) (*V, error) {
	s, ok := c.slots.Get(key)
	if !ok {
		s = &slot[V]{turn: make(gate, 1)}
		if earlier, ok, _ := c.slots.PeekOrAdd(key, s); ok {
			s = earlier
		}
	}
	return through(ctx, s.turn, func() (_ *V, err error) {
		if s.value == nil {
			s.value, err = compute()
		}
		return s.value, err
	})
}

// gate lets as many callers work at once as it has capacity.
type gate chan struct{}

// through waits for room at the gate, or for ctx to end, and then works.
func through[V any](ctx context.Context, g gate, work func() (*V, error)) (*V, error) {
	select {
	case g <- struct{}{}:
		defer func() { <-g }()
		return work()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
