package atomicfile

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"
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

func TestAWriteClearsWhatAKillLeftAndNothingElse(t *testing.T) {
	dir := t.TempDir()
	killed, _ := createPending(dir, 0o600)
	killed.Close()
	busy, _ := createPending(dir, 0o600)
	defer busy.Close()
	own := filepath.Join(dir, ".kith-notes.part")
	if err := errors.Join(os.WriteFile(own, nil, 0o600), Write(t.Context(), filepath.Join(dir, "out"), func(io.Writer) error { return nil })); err != nil {
		t.Fatal(err)
	}
	for path, stays := range map[string]bool{killed.Name(): false, busy.Name(): true, own: true} {
		if _, err := os.Stat(path); (err == nil) != stays {
			t.Errorf("%s should stay: %t", path, stays)
		}
	}
}

func TestAReadOnlyFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	if err := os.WriteFile(path, []byte("earlier"), 0o400); err != nil {
		t.Fatal(err)
	}
	err := Write(t.Context(), path, func(io.Writer) error { return nil })
	if got, _ := os.ReadFile(path); err == nil || Check(path) == nil || string(got) != "earlier" {
		t.Errorf("error %v, and the file holds %q", err, got)
	}
}

func TestCancellingRemovesTheDraftWhileWriteIsBusy(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be removed")
	}
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	err := Write(ctx, filepath.Join(dir, "out"), func(io.Writer) error {
		cancel()
		for range 1000 {
			if left, _ := os.ReadDir(dir); len(left) == 0 {
				return nil
			}
			time.Sleep(10 * time.Millisecond)
		}
		return errors.New("the draft is still there")
	})
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
