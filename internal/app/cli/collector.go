package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

// spareBytes of garbage may gather however small the heap is. Without them a fit
// of 3,000 nodes collects 200 times, and takes a quarter longer.
const spareBytes = 64 << 20

// pace is how much garbage may gather: a percentage of the live heap, or so many bytes if that is more.
type pace struct{ percent, bytes int64 }

var (
	collectorPace atomic.Pointer[pace]
	startPacing   = sync.OnceFunc(followCollections)
)

// paceCollector holds the collector to a pace from now on.
func paceCollector(p pace) {
	collectorPace.Store(&p)
	startPacing()
	applyPace()
}

// followCollections applies the pace after each collection, since the runtime knows only a percentage.
func followCollections() {
	runtime.AddCleanup(new(*int), func(struct{}) { applyPace(); followCollections() }, struct{}{})
}

func applyPace() {
	const leastHeap = 4 << 20 // the runtime takes the percentage of no less
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	p := collectorPace.Load()
	debug.SetGCPercent(int(max(p.percent, 100*p.bytes/max(int64(live[0].Value.Uint64()), leastHeap))))
}
