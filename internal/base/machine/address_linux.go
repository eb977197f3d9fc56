package machine

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// addressSpace is what the process may still map. Go's runtime reserves about a
// gigabyte before main starts, which counts against the limit.
func addressSpace() (uint64, error) {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_AS, &limit); err != nil || limit.Cur == unix.RLIM_INFINITY {
		return 0, err
	}
	var pages uint64
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &pages) // without /proc, the whole limit
	const arena = 64 << 20                  // in which the heap grows; one is reserved already
	used := pages * uint64(os.Getpagesize())
	return (limit.Cur-min(used, limit.Cur))/arena*arena + arena/2, nil
}
