package cli

import (
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

// spareBytes of garbage may gather however small the heap is. Without them a fit
// of 3,000 nodes collects 200 times, and takes a quarter longer.
const spareBytes = 64 << 20

// pace is how much garbage may gather: a percentage of the live heap, or so many bytes if that is more.
type pace struct{ percent, bytes int64 }

var (
	collectorPace atomic.Pointer[pace]
	startPacing   = sync.OnceFunc(func() { go followHeap() })
)

// paceCollector holds the collector to a pace from now on.
func paceCollector(p pace) {
	collectorPace.Store(&p)
	startPacing()
	applyPace()
}

// followHeap keeps applying the pace, since the runtime knows only a percentage. It
// goes by the clock: a cleanup that renews itself misses a collection that follows
// hard on another, and leaves a small heap's percentage on a large one.
func followHeap() {
	for range time.Tick(20 * time.Millisecond) {
		applyPace()
	}
}

func applyPace() {
	const leastHeap = 4 << 20 // the runtime takes the percentage of no less
	now := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/gogc:percent"}}
	metrics.Read(now)
	p := collectorPace.Load()
	percent := max(p.percent, 100*p.bytes/max(int64(now[0].Value.Uint64()), leastHeap))
	if uint64(percent) != now[1].Value.Uint64() { // setting it stops the world
		debug.SetGCPercent(int(percent))
	}
}
