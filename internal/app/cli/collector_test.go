package cli

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestGarbageFollowsTheHeap(t *testing.T) {
	awaitRoom := func(least, most uint64) {
		t.Helper()
		heap := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}, {Name: "/gc/heap/live:bytes"}}
		var room uint64
		for range 500 { // the pace follows a collection in the background
			runtime.GC()
			time.Sleep(time.Millisecond)
			metrics.Read(heap)
			if room = (heap[0].Value.Uint64() - heap[1].Value.Uint64()) >> 20; room >= least && room <= most {
				return
			}
		}
		t.Fatalf("there is room for %d MiB of garbage, not %d to %d", room, least, most)
	}
	defer paceCollector(pace{percent: 100})
	paceCollector(pace{percent: 15, bytes: 64 << 20})
	awaitRoom(56, 100)
	large := make([]byte, 1<<30) // never touched
	awaitRoom(150, 200)
	runtime.KeepAlive(large)
}

// A burst of large arrays starts each collection as soon as the last one ends.
func TestASmallHeapsPaceDoesNotOutlastABurst(t *testing.T) {
	defer paceCollector(pace{percent: 100})
	for range 20 {
		runtime.GC()
		paceCollector(pace{percent: 15, bytes: 64 << 20})
		var arrays [][]byte // never touched
		for range 4 {
			arrays = append(arrays, make([]byte, 128<<20))
		}
		heap := []metrics.Sample{{Name: "/gc/heap/goal:bytes"}}
		for tries := 0; ; tries++ {
			time.Sleep(5 * time.Millisecond)
			if metrics.Read(heap); heap[0].Value.Uint64() < 1<<30 {
				break
			} else if tries == 1000 {
				t.Fatalf("a heap of 512 MiB may grow to %d", heap[0].Value.Uint64()>>20)
			}
		}
		runtime.KeepAlive(arrays)
	}
}
