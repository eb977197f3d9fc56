package atomicfile

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAFailedWriteLeavesTheEarlierFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out.csv")
	writeThen := func(ctx context.Context, text string, then func() error) error {
		return Write(ctx, path, func(w io.Writer) error {
			_, _ = io.WriteString(w, text)
			return then()
		})
	}
	if err := writeThen(t.Context(), "earlier", func() error { return nil }); err != nil {
		t.Fatal(err)
	}
	if err := writeThen(t.Context(), "half", func() error { return syscall.ENOSPC }); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("full disk: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := writeThen(ctx, "half", func() error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	got, _ := os.ReadFile(path)
	left, _ := os.ReadDir(dir)
	if string(got) != "earlier" || len(left) != 1 {
		t.Errorf("file holds %q, beside %d others", got, len(left)-1)
	}
}
