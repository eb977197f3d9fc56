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
