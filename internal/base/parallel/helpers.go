package parallel

import (
	"runtime"
	"sync/atomic"
)

// Waking a thread takes some 100 µs, which is all the work of many a loop. So a
// helper stays awake for a moment, in case another loop follows.
var (
	idle    atomic.Int64 // helpers that are awake and have been promised no errand
	errands = make(chan func(), 1024)
)

// start runs an errand on an idle helper, or on a new one.
func start(errand func()) {
	if claimIdle() {
		errands <- errand
	} else {
		go help(errand)
	}
}

func claimIdle() bool {
	for n := idle.Load(); n > 0; n = idle.Load() {
		if idle.CompareAndSwap(n, n-1) {
			return true
		}
	}
	return false
}

func help(errand func()) {
	receive := func() bool {
		select {
		case errand = <-errands:
			return true
		default:
			return false
		}
	}
	for {
		errand()
		for idle.Add(1); !soon(receive); {
			if claimIdle() {
				return
			}
		}
	}
}

// soon reports whether try succeeds within about 200 µs. It gives way to any other goroutine.
func soon(try func() bool) bool {
	const tries = 2000
	for range tries {
		if try() {
			return true
		}
		runtime.Gosched()
	}
	return false
}
