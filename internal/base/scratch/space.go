package scratch

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/edsrzf/mmap-go"

	"github.com/kith/kith/internal/base/mapped"
)

// Space is where lists go that are too large for a memory limit. They come back
// as slices mapped from its files, which are valid until Close. A nil Space
// keeps everything in the heap.
type Space struct {
	dir   string
	limit int64

	mu    sync.Mutex
	files map[*spill]bool
}

// NewSpace has its files in dir, as [New] does. It is nil if limit is 0.
func NewSpace(dir string, limit int64) *Space {
	if limit <= 0 {
		return nil
	}
	return &Space{dir: dir, limit: limit, files: map[*spill]bool{}}
}

// SpaceOf is the space that values are mapped from, or nil. What is derived
// from a large list is large too, and belongs in the same place.
func SpaceOf[T any](values []T) *Space {
	if file, ok := mapped.Source(values).(*spill); ok {
		return file.space
	}
	return nil
}

// ListBytes is the most that one list keeps in the heap under a limit. Streaming
// costs so little that even a high limit allows few.
func ListBytes(limit int64) int64 { return min(max(limit/128, 4<<10), 32<<20) }

// WindowBytes is how much of all mapped lists may be resident under a limit.
func WindowBytes(limit int64) int64 { return min(max(limit/64, 4<<20), 64<<20) }

// Limit is the memory limit in bytes.
func (s *Space) Limit() int64 {
	if s == nil {
		return math.MaxInt64
	}
	return s.limit
}

// Keeps reports whether a list of so many bytes stays in the heap.
func (s *Space) Keeps(bytes int64) bool { return s == nil || bytes <= ListBytes(s.limit) }

// NewFile is a file that goes with s, if it is not closed before.
func (s *Space) NewFile() *File { return s.newSpill().File }

// Close removes every file.
func (s *Space) Close() (err error) {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for file := range s.files {
		err = errors.Join(err, file.close())
	}
	clear(s.files)
	return err
}

// Free removes the file that values are mapped from, if there is one. Nothing
// may use them afterwards.
func Free[T any](values []T) {
	if file, ok := mapped.Source(values).(*spill); ok {
		file.free()
	}
}

// spill is the file of one list.
type spill struct {
	*File
	space   *Space
	mapping mmap.MMap
	forget  func()
}

// isCrowded reports whether more files would come near the system's limits on
// open files or on mappings, as those for thousands of columns can.
func (s *Space) isCrowded() bool {
	const mostMappings = 30_000
	s.mu.Lock()
	defer s.mu.Unlock()
	return uint64(len(s.files)) >= min(openFileLimit()/2, mostMappings)
}

func (s *Space) newSpill() *spill {
	s.mu.Lock()
	defer s.mu.Unlock()
	file := &spill{File: New(s.dir), space: s}
	s.files[file] = true
	return file
}

func (f *spill) bytes() ([]byte, error) {
	if f.mapping == nil {
		var err error
		if f.mapping, err = mmap.Map(f.file, mmap.RDONLY, 0); err != nil {
			return nil, fmt.Errorf("mapping a scratch file: %w", err)
		}
		f.forget = mapped.Register(f.mapping, f, WindowBytes(f.space.limit))
	}
	return f.mapping, nil
}

func (f *spill) free() {
	f.space.mu.Lock()
	defer f.space.mu.Unlock()
	delete(f.space.files, f)
	_ = f.close() // nothing in it is wanted
}

func (f *spill) close() (err error) {
	if f.mapping != nil {
		f.forget()
		err = f.mapping.Unmap()
	}
	return errors.Join(err, f.Close())
}
