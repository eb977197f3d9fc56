// Package machine tells what the machine can give a job.
package machine

import (
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Memory is most of the container's limit or else of the machine's memory, in
// bytes, or 0 if neither is known.
func Memory() int64 {
	limit, _ := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
	return int64(min(limit, math.MaxInt64) / 10 * 9)
}
