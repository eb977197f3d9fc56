//go:build unix

package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// lock lasts until f is closed. Where a file system has no locks, nothing is cleared.
func lock(f *os.File) { _ = unix.Flock(int(f.Fd()), unix.LOCK_EX) }

func removeUnlocked(path string) {
	f, err := os.Open(path)
	if err != nil {
		return
	}
	defer f.Close()
	if unix.Flock(int(f.Fd()), unix.LOCK_SH|unix.LOCK_NB) == nil {
		os.Remove(path)
	}
}

func rename(f *os.File, path string) error { return os.Rename(f.Name(), path) }
