package cli

import (
	"errors"
	"math"
	"runtime/debug"

	"github.com/dustin/go-humanize"

	"github.com/kith/kith"
	"github.com/kith/kith/internal/base/machine"
)

const memoryUsage = "hold at most `SIZE` in memory, such as 2GiB (default: 90% of the least of the machine's, the container's and ulimit -v)"

// byteSize is a flag such as 2GiB or 500MB.
type byteSize int64

func (s *byteSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > math.MaxInt64 {
		return errors.New("give a size such as 2GiB or 500MB")
	}
	*s = byteSize(size)
	return nil
}

func (s *byteSize) String() string {
	if *s == 0 {
		return ""
	}
	return humanize.IBytes(uint64(*s))
}

func (*byteSize) Type() string { return "SIZE" }

// resources is what the global flags allow. Without a memory limit of the
// user's, it takes most of what there is, and holds the
// collector to it.
func (a *app) resources(memory byteSize) kith.Resources {
	if memory == 0 {
		memory = byteSize(machine.Memory())
	}
	// The heap is a few large arrays without pointers, so collecting often costs little.
	thrifty := pace{percent: 15, bytes: spareBytes}
	if memory > 0 {
		debug.SetMemoryLimit(int64(memory) / 16 * 15) // the program's own pages are not the collector's
		thrifty.bytes = min(spareBytes, int64(memory)/64)
	}
	paceCollector(thrifty)
	return kith.Resources{Threads: a.threads, Memory: int64(memory), Progress: a.progress()}
}
