package explorer

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"time"
)

// Watch knows what some files looked like when a subject was read from them.
type Watch struct {
	paths []string
	read  []fs.FileInfo
}

// NewWatch starts watching files. Call it before reading them, so that no change is missed.
func NewWatch(paths ...string) *Watch {
	w := &Watch{paths: paths}
	w.read = w.look()
	return w
}

func (w *Watch) look() []fs.FileInfo {
	infos := make([]fs.FileInfo, len(w.paths))
	for i, path := range w.paths {
		infos[i], _ = os.Stat(path) // a missing file is nil
	}
	return infos
}

func unchanged(a, b []fs.FileInfo) bool {
	return slices.EqualFunc(a, b, func(a, b fs.FileInfo) bool {
		if a == nil || b == nil {
			return a == b
		}
		return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
	})
}

// Follow replaces the subject with open's whenever the watched files have
// changed and come to rest, until ctx ends. If open fails, the old one stays.
func (s *Server) Follow(ctx context.Context, w *Watch, open func(context.Context) (*Subject, error)) {
	const interval = 250 * time.Millisecond
	ticks, last := time.Tick(interval), w.read
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		now := w.look()
		atRest := unchanged(now, last) && !slices.Contains(now, nil)
		if last = now; !atRest || unchanged(now, w.read) {
			continue
		}
		w.read = now
		subject, err := open(ctx)
		if err == nil {
			err = s.Replace(subject)
		}
		if err == nil {
			s.options.Note("Now showing the new %s.", subject.Title)
		} else if ctx.Err() == nil {
			s.options.Note("Still showing the earlier version: %v", err)
		}
	}
}
