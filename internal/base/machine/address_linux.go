package machine

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// addressSpace is the memory that fits in what the process may still map. Go's
// runtime reserves about a gigabyte before main starts. Of the rest, half is
// left for what is mapped but not resident: freed heap, threads' stacks and files.
func addressSpace() (uint64, error) {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_AS, &limit); err != nil || limit.Cur == unix.RLIM_INFINITY {
		return 0, err
	}
	var pages uint64
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &pages) // without /proc, the whole limit
	used := pages * uint64(os.Getpagesize())
	const spare = 32 << 20 // of the heap's first arena, which is reserved already
	return (limit.Cur-min(used, limit.Cur))/2 + spare, nil
}
