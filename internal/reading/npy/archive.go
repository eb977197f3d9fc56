package npy

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/reading/text"
)

// Array is an array that has been unpacked.
type Array struct {
	*Header
	file []byte
}

// Read reads an npy file, into the space if it is large.
func Read(r io.Reader, space *scratch.Space) (*Array, error) {
	file, err := scratch.ReadAll(space, r) // as much as is really there, whatever a header claims
	if err != nil {
		return nil, err
	}
	h, err := readHeader(bytes.NewReader(file), int64(len(file)))
	return &Array{h, file}, err
}

// Number gives element i, in the order of the file.
func (a *Array) Number(i int) float64 { return a.Header.Number(a.element(i)) }

// Text gives element i as a string.
func (a *Array) Text(i int) string { return a.Header.Text(a.element(i)) }

// element takes it that an array in a scratch file is read from start to end.
func (a *Array) element(i int) []byte {
	const run = 1 << 12
	elements := a.file[a.Start:]
	if i%run == 0 && i > 0 {
		mapped.Done(elements[(i-run)*a.Size : i*a.Size])
	}
	return elements[i*a.Size:]
}

// Index is the position of a row and a column of a two-dimensional array.
func (a *Array) Index(row, col int) int {
	if a.Fortran {
		return col*a.Shape[0] + row
	}
	return row*a.Shape[1] + col
}

// Matrix gives the array as rows of numbers.
func (a *Array) Matrix(name string) (*Matrix, error) {
	return OpenMatrix(name, scratch.Reader(a.file), int64(len(a.file)))
}

// Archive is an npz file. After an error it finds no more arrays.
type Archive struct {
	Names   []string
	Pickled []string // those that were asked for and hold Python objects
	Used    []string // all that were asked for
	Err     error
	files   map[string]*zip.File
	space   *scratch.Space
}

// OpenArchive reads an archive's list of arrays.
func OpenArchive(r io.ReaderAt, size int64, space *scratch.Space) (*Archive, error) {
	z, err := zip.NewReader(r, size)
	if err != nil {
		return nil, errors.New("it is not an npz archive, or it has been cut short")
	}
	a := &Archive{files: map[string]*zip.File{}, space: space}
	unpacked := 0.0
	for _, f := range z.File {
		name := strings.TrimSuffix(f.Name, ".npy")
		a.Names, a.files[name] = append(a.Names, name), f
		unpacked += float64(f.UncompressedSize64)
	}
	if unpacked > text.FreeSize+text.MaxRatio*float64(size) {
		return nil, text.ErrBomb
	}
	return a, nil
}

// Get gives the first of the named arrays that there is, or nil.
func (a *Archive) Get(names ...string) *Array {
	for _, name := range names {
		if a.files[name] == nil || a.Err != nil {
			continue
		}
		a.Used = append(a.Used, name)
		switch array, err := a.read(a.files[name]); {
		case err == nil:
			return array
		case errors.Is(err, ErrPickled):
			a.Pickled = append(a.Pickled, name)
		default:
			a.Err = fmt.Errorf("array %q: %w", name, err)
		}
	}
	return nil
}

func (a *Archive) read(f *zip.File) (*Array, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return Read(r, a.space)
}

// Rows is the first dimension of the array that Get would give, or 0. It leaves
// any error to Get.
func (a *Archive) Rows(names ...string) int {
	for _, name := range names {
		if a.files[name] == nil {
			continue
		}
		r, err := a.files[name].Open()
		if err != nil {
			return 0
		}
		h, err := readHeader(r, int64(a.files[name].UncompressedSize64))
		if r.Close(); err == nil && len(h.Shape) > 0 {
			return h.Shape[0]
		}
	}
	return 0
}
