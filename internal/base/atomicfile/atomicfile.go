// Package atomicfile replaces a file in one step, so that a failure, a full
// disk or a killed process leaves the earlier file whole.
package atomicfile

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces path with what write produces through a buffered writer.
func Write(ctx context.Context, path string, write func(io.Writer) error) error {
	return WriteFile(ctx, path, func(f *os.File) error {
		w := bufio.NewWriterSize(cancellable{ctx, f}, 1<<18)
		if err := write(w); err != nil {
			return err
		}
		return w.Flush()
	})
}

// WriteFile is Write for a producer that needs to seek.
func WriteFile(ctx context.Context, path string, write func(*os.File) error) error {
	err := writeFile(ctx, path, write)
	if cause := new(fs.PathError); errors.As(err, &cause) && filepath.Dir(cause.Path) == filepath.Dir(path) {
		err = cause.Err // it names the temporary file, which the user never sees
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// Check says why Write would fail to replace path, if that can be told beforehand.
func Check(path string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil
	}
	if err := checkReplaceable(path); err != nil {
		return err
	}
	dir := filepath.Dir(path)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no folder %s", dir)
	}
	probe, err := createPending(dir, 0o600)
	if err != nil {
		return fmt.Errorf("the folder %s is not writable", dir)
	}
	defer os.Remove(probe.Name())
	return probe.Close()
}

// checkReplaceable refuses a file that could not be written into, though a
// rename would replace it. On Windows that includes one that is open as a model.
func checkReplaceable(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // there is nothing to replace
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		f.Close()
	}
	if info.Mode().Perm()&0o222 == 0 || errors.Is(err, fs.ErrPermission) {
		return errors.New("it is read-only")
	}
	return err
}

func writeFile(ctx context.Context, path string, write func(*os.File) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		// A rename would put a file in place of a pipe or a device.
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(f), f.Close())
	}
	if err := checkReplaceable(path); err != nil {
		return err
	}
	return replace(path, func(f *os.File) error {
		// The process may end before write notices.
		keep := context.AfterFunc(ctx, func() { _ = os.Remove(f.Name()) })
		err := write(f)
		keep()
		return cmp.Or(err, ctx.Err())
	})
}

type cancellable struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellable) Write(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.w.Write(p)
}
