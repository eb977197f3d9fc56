package mapped

import "golang.org/x/sys/unix"

// Both are advice: if it is not taken, only memory is lost.

func dropPages(data []byte) { _ = unix.Madvise(data, unix.MADV_DONTNEED) }

func avoidHugePages(data []byte) { _ = unix.Madvise(data, unix.MADV_NOHUGEPAGE) }
