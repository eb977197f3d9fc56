package modelfile

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/matrix"
)

// The reasons to refuse a file.
var (
	ErrNotAModel = errors.New("not a kith model")
	ErrDamaged   = errors.New("the model is damaged")
	ErrTooNew    = errors.New("the model was written by a newer kith")
)

const pieceBytes = 256 << 10

// File is an open container. What it hands out points into its memory.
type File struct {
	version     int
	description []byte
	entries     map[string]entry
	order       []string // of the tensors in the file
	header      []byte
	data        []byte
	mapping     mmap.MMap
	forget      func() // nil unless the mapping is registered
}

// Open maps a file and reads its header. Call Verify before trusting it.
func Open(file *os.File) (*File, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() || info.Size() == 0 {
		return nil, ErrNotAModel
	}
	mapping, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	f, err := Parse(mapping)
	if err != nil {
		return nil, errors.Join(err, mapping.Unmap())
	}
	f.mapping = mapping
	// Pages that are given back must be fetched again, so only a memory limit calls for it.
	if limit := debug.SetMemoryLimit(-1); info.Size() > limit/64 {
		f.forget = mapped.Register(mapping, bytes.NewReader(mapping), scratch.WindowBytes(limit))
	}
	return f, nil
}

// Parse is Open for a file's contents.
func Parse(contents []byte) (*File, error) {
	if len(contents) <= lengthBytes || contents[lengthBytes] != '{' || binary.LittleEndian.Uint64(contents) > maxHeader {
		return nil, ErrNotAModel
	}
	start := lengthBytes + int(binary.LittleEndian.Uint64(contents))
	if start > len(contents) {
		return nil, fmt.Errorf("%w: it ends inside its header", ErrDamaged)
	}
	if uintptr(unsafe.Pointer(&contents[0]))%lengthBytes != 0 {
		contents = slices.Clone(contents) // tensors must be aligned
	}
	f := &File{header: contents[:start], data: contents[start:]}
	if err := f.decodeHeader(); err != nil {
		return nil, err
	}
	if err := f.checkLayout(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return f, nil
}

func (f *File) decodeHeader() error {
	var header map[string]struct {
		entry
		metadata
	}
	if err := json.Unmarshal(f.header[lengthBytes:], &header); err != nil {
		return fmt.Errorf("%w: its header is unreadable", ErrDamaged)
	}
	meta := header[metadataKey].metadata
	version, err := strconv.Atoi(meta.Version)
	switch {
	case meta.Format != formatName || err != nil || version < 1:
		return ErrNotAModel
	case version > Version:
		return fmt.Errorf("%w (format %d; this one reads up to %d): upgrade kith", ErrTooNew, version, Version)
	}
	delete(header, metadataKey)
	f.version, f.description = version, []byte(meta.Description)
	f.entries = make(map[string]entry, len(header))
	for name, e := range header {
		f.entries[name] = e.entry
	}
	f.order = slices.SortedFunc(maps.Keys(f.entries), func(a, b string) int {
		return cmp.Or(slices.Compare(new(f.entries[a].Offsets)[:], new(f.entries[b].Offsets)[:]), cmp.Compare(a, b))
	})
	return nil
}

// checkLayout makes sure that the tensors tile the data, each aligned.
func (f *File) checkLayout() error {
	var end int64
	for _, name := range f.order {
		e := f.entries[name]
		size := float64(elementSizes[e.DType]) // exact below 2^53 and cannot wrap round
		if size == 0 || e.Offsets[0] != end || (int64(len(f.header))+end)%int64(size) != 0 {
			return fmt.Errorf("tensor %q is out of place", name)
		}
		for _, length := range e.Shape {
			size *= float64(uint64(length))
		}
		if end = e.Offsets[1]; size != float64(end-e.Offsets[0]) || end < 0 {
			return fmt.Errorf("tensor %q does not match its shape", name)
		}
	}
	if end != int64(len(f.data)) {
		return fmt.Errorf("it has %d bytes where its header promises %d", len(f.header)+len(f.data), int64(len(f.header))+end)
	}
	if n := len(f.order); n == 0 || f.order[n-1] != checksumsName || len(f.bytes(checksumsName)) != n*crc32.Size {
		return errors.New("it has no checksums")
	}
	return nil
}

// Verify compares every checksum. It reads through source, the same file,
// since reading the mapping would make the whole model resident.
func (f *File) Verify(source io.ReaderAt) error {
	checksums, start := f.bytes(checksumsName), int64(len(f.header))
	if crc32.Checksum(f.header, castagnoli) != binary.LittleEndian.Uint32(checksums) {
		return fmt.Errorf("%w: its header fails its checksum", ErrDamaged)
	}
	names := f.order[:len(f.order)-1]
	largestFirst := list.SortDown(list.Indices[int](len(names)), func(i int) int { return len(f.bytes(names[i])) })
	buffers := make([][]byte, parallel.Workers(0))
	return parallel.Try(context.Background(), 0, len(names), 1, func(worker, job, _ int) error {
		if buffers[worker] == nil {
			buffers[worker] = make([]byte, min(pieceBytes, len(f.data)))
		}
		i := largestFirst[job]
		span, sum := f.entries[names[i]].Offsets, crc32.New(castagnoli)
		if _, err := io.CopyBuffer(sum, io.NewSectionReader(source, start+span[0], span[1]-span[0]), buffers[worker]); err != nil {
			return err
		}
		if sum.Sum32() != binary.LittleEndian.Uint32(checksums[(1+i)*crc32.Size:]) {
			return fmt.Errorf("%w: tensor %q fails its checksum", ErrDamaged, names[i])
		}
		return nil
	})
}

// Close unmaps the file.
func (f *File) Close() error {
	if f.mapping == nil {
		return nil
	}
	if f.forget != nil {
		f.forget()
	}
	return f.mapping.Unmap()
}

// Describe decodes the description that the file was written with.
func (f *File) Describe(description any) error { return json.Unmarshal(f.description, description) }

func (f *File) bytes(name string) []byte {
	span := f.entries[name].Offsets
	return f.data[span[0]:span[1]]
}

// Get is the named tensor's values, which must not be changed.
func Get[T Element](f *File, name string) ([]T, error) {
	if f.entries[name].DType != dtype[T]() {
		return nil, fmt.Errorf("it has no %s tensor %q", dtype[T](), name)
	}
	return mapped.As[T](f.bytes(name)), nil
}

// Matrix is the named tensor of two dimensions, which must not be changed.
func (f *File) Matrix(name string) (*matrix.Dense, error) {
	values, err := Get[float32](f, name)
	if err != nil {
		return nil, err
	}
	shape := f.entries[name].Shape
	if len(shape) != 2 || shape[0] < 0 || shape[1] < 0 {
		return nil, fmt.Errorf("tensor %q is not a matrix", name)
	}
	return &matrix.Dense{Rows: int(shape[0]), Cols: int(shape[1]), Data: values}, nil
}
