// Package machine tells what the machine can give a job.
package machine

import (
	"math"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Memory is most of the least of the container's limit, the machine's memory and
// what `ulimit -v` leaves, in bytes, or 0 if none is known.
func Memory() int64 { return memory() }

var memory = sync.OnceValue(func() int64 {
	return least(memlimit.FromCgroup, memlimit.FromSystem, addressSpace)
})

func least(limits ...memlimit.Provider) int64 {
	var bytes uint64
	for _, provide := range limits {
		if limit, err := provide(); err == nil && limit > 0 && (bytes == 0 || limit < bytes) {
			bytes = limit
		}
	}
	return int64(min(bytes, math.MaxInt64) / 10 * 9)
}
