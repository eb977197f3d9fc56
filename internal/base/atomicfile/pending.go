package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// pendingName matches the files that are yet to take their names. Each is
// locked by its writer, so one without a lock is what a killed process left.
var pendingName = regexp.MustCompile(`^\.kith-[A-Z2-7]{26,}\.part$`)

func createPending(dir string, permissions fs.FileMode) (*os.File, error) {
	for {
		f, err := os.OpenFile(filepath.Join(dir, ".kith-"+rand.Text()+".part"), os.O_RDWR|os.O_CREATE|os.O_EXCL, permissions)
		if err != nil {
			return nil, err
		}
		lock(f)
		if _, err := os.Stat(f.Name()); !errors.Is(err, fs.ErrNotExist) {
			return f, nil
		}
		f.Close() // another process cleared it before it was locked
	}
}

func clearAbandoned(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type().IsRegular() && pendingName.MatchString(entry.Name()) {
			removeUnlocked(filepath.Join(dir, entry.Name()))
		}
	}
}

func replace(path string, write func(*os.File) error) error {
	clearAbandoned(filepath.Dir(path))
	permissions := fs.FileMode(0o666)
	earlier, err := os.Stat(path)
	if err == nil {
		permissions = earlier.Mode().Perm()
	}
	f, err := createPending(filepath.Dir(path), permissions)
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	defer f.Close()
	if earlier != nil {
		_ = f.Chmod(permissions) // without the umask, where the file system has modes
	}
	if err := write(f); err != nil {
		return err
	}
	if err := f.Sync(); err != nil {
		return err
	}
	return rename(f, path)
}
