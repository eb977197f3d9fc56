// Package scratch keeps large intermediate results in temporary files, where
// they do not count as a process's memory.
package scratch

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"

	"github.com/edsrzf/mmap-go"

	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/matrix"
)

// File is a temporary file that is made when it is first used, and is gone
// once it is closed.
type File struct {
	dir   string
	once  sync.Once
	file  *os.File
	err   error
	named bool
}

// New is a file in dir, or in the system's folder for them if dir is "".
func New(dir string) *File { return &File{dir: dir} }

func (f *File) create() error {
	f.once.Do(func() {
		// Where an open file can lose its name, even a killed process leaves nothing.
		if f.file, f.err = os.CreateTemp(f.dir, ".kith-scratch-*"); f.err == nil {
			f.named = os.Remove(f.file.Name()) != nil
		}
	})
	return f.err
}

// ReadAt implements io.ReaderAt.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	if err := f.create(); err != nil {
		return 0, err
	}
	return f.file.ReadAt(p, offset)
}

// WriteAt implements io.WriterAt.
func (f *File) WriteAt(p []byte, offset int64) (int, error) {
	n, err := 0, f.create()
	if err == nil {
		n, err = f.file.WriteAt(p, offset)
	}
	if cause := new(fs.PathError); errors.As(err, &cause) {
		err = fmt.Errorf("cannot write scratch data in %s: %w", cmp.Or(f.dir, os.TempDir()+" (TMPDIR names another folder)"), cause.Err)
	}
	return n, err
}

// Close closes and removes the file. It may be called again.
func (f *File) Close() error {
	if f.file == nil {
		return nil
	}
	err := f.file.Close()
	if errors.Is(err, os.ErrClosed) {
		return nil
	}
	if f.named {
		err = errors.Join(err, os.Remove(f.file.Name()))
	}
	return err
}

// Matrix is a matrix.Rows in a File.
type Matrix struct {
	file       *File
	rows, cols int
	mapping    mmap.MMap
}

// NewMatrix makes a matrix in dir, whose rows must all be written before use.
func NewMatrix(dir string, rows, cols int) *Matrix {
	return &Matrix{file: New(dir), rows: rows, cols: cols}
}

// Shape implements matrix.Rows.
func (m *Matrix) Shape() (rows, cols int) { return m.rows, m.cols }

// ReadRows implements matrix.Rows.
func (m *Matrix) ReadRows(dst []float32, lo, hi int) error {
	_, err := m.file.ReadAt(mapped.As[byte](dst[:(hi-lo)*m.cols]), m.offset(lo))
	return err
}

// WriteRows stores block from row lo on.
func (m *Matrix) WriteRows(lo int, block *matrix.Dense) error {
	_, err := m.file.WriteAt(mapped.As[byte](block.Data[:block.Rows*m.cols]), m.offset(lo))
	return err
}

// Map gives the matrix as memory that is read in only where it is touched, and
// is valid until Close.
func (m *Matrix) Map() (*matrix.Dense, error) {
	var err error
	if m.mapping, err = mmap.Map(m.file.file, mmap.RDONLY, 0); err != nil {
		return nil, err
	}
	values := mapped.As[float32]([]byte(m.mapping))
	return &matrix.Dense{Rows: m.rows, Cols: m.cols, Data: values}, nil
}

// Close removes the file.
func (m *Matrix) Close() error {
	var err error
	if m.mapping != nil {
		err = m.mapping.Unmap()
	}
	return errors.Join(err, m.file.Close())
}

func (m *Matrix) offset(row int) int64 { return 4 * int64(row) * int64(m.cols) }
