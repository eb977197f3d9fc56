package npy

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/kith/kith/formats/internal/text"
)

// Array is an array in memory.
type Array struct {
	*Header
	file []byte
}

// Parse reads an array from the bytes of an npy file.
func Parse(file []byte) (*Array, error) {
	h, err := ReadHeader(bytes.NewReader(file), int64(len(file)))
	return &Array{h, file}, err
}

// Number gives element i, in the order of the file.
func (a *Array) Number(i int) float64 { return a.Header.Number(a.file[int(a.Start)+i*a.Size:]) }

// Text gives element i as a string.
func (a *Array) Text(i int) string { return a.Header.Text(a.file[int(a.Start)+i*a.Size:]) }

// Index is the position of a row and a column of a two-dimensional array.
func (a *Array) Index(row, col int) int {
	if a.Fortran {
		return col*a.Shape[0] + row
	}
	return row*a.Shape[1] + col
}

// Matrix gives the array as rows of numbers.
func (a *Array) Matrix(name string) (*Matrix, error) {
	return OpenMatrix(name, bytes.NewReader(a.file), int64(len(a.file)))
}

// Archive is an npz file. After an error it finds no more arrays.
type Archive struct {
	Names   []string
	Pickled []string // those that were asked for and hold Python objects
	Err     error
	files   map[string]*zip.File
}

// OpenArchive reads an archive's list of arrays.
func OpenArchive(r io.ReaderAt, size int64) (*Archive, error) {
	z, err := zip.NewReader(r, size)
	if err != nil {
		return nil, errors.New("it is not an npz archive, or it has been cut short")
	}
	a := &Archive{files: map[string]*zip.File{}}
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
		switch array, err := read(a.files[name]); {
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

func read(f *zip.File) (*Array, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	var file bytes.Buffer // grows with what is really there, whatever the archive claims
	file.Grow(int(min(f.UncompressedSize64, 4*f.CompressedSize64, 1<<24)) + bytes.MinRead)
	if _, err := file.ReadFrom(r); err != nil {
		return nil, err
	}
	return Parse(file.Bytes())
}
