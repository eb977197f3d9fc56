//go:build !unix

package atomicfile

import "os"

// lock has nothing to do on Windows, where an open file cannot be removed.
func lock(*os.File) {}

func removeUnlocked(path string) { os.Remove(path) }

func rename(f *os.File, path string) error {
	if err := f.Close(); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
