package modelfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"io"
	"slices"
	"strconv"

	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/matrix"
)

// Tensor is a named array waiting to be written.
type Tensor struct {
	name  string
	dtype string
	shape []int64
	write func(io.Writer) error
}

func (t Tensor) size() int64 {
	size := elementSizes[t.dtype]
	for _, length := range t.shape {
		size *= length
	}
	return size
}

// Slice is a tensor of one dimension.
func Slice[T Element](name string, values []T) Tensor {
	return Tensor{name, dtype[T](), []int64{int64(len(values))}, func(w io.Writer) error {
		// In pieces, so that each is checksummed while it is still in the cache.
		for piece := range mapped.Chunks(mapped.As[byte](values)) {
			if _, err := w.Write(piece); err != nil {
				return err
			}
		}
		return nil
	}}
}

// Matrix is a tensor of two dimensions, fetched by row range as it is written.
func Matrix(name string, m matrix.Rows) Tensor {
	rows, cols := m.Shape()
	return Tensor{name, dtype[float32](), []int64{int64(rows), int64(cols)}, func(w io.Writer) error {
		return matrix.Scan(m, func(_ int, block *matrix.Dense) error {
			_, err := w.Write(mapped.As[byte](block.Data))
			return err
		})
	}}
}

// Write streams the tensors to w, after a header that holds description as JSON.
func Write(w io.Writer, description any, tensors []Tensor) error {
	// Safetensors allows no padding, so only falling element size keeps all aligned.
	// Empty tensors share an offset and come first, by name, as a reader orders them.
	tensors = slices.SortedFunc(slices.Values(tensors), func(a, b Tensor) int {
		if a.size() == 0 || b.size() == 0 {
			return cmp.Or(cmp.Compare(a.size(), b.size()), cmp.Compare(a.name, b.name))
		}
		return cmp.Or(cmp.Compare(elementSizes[b.dtype], elementSizes[a.dtype]), cmp.Compare(a.name, b.name))
	})
	header, err := encodeHeader(description, tensors)
	if err != nil {
		return err
	}
	var checksums []byte
	for _, t := range slices.Insert(tensors, 0, Slice("", header)) {
		sum := crc32.New(castagnoli)
		if err := t.write(io.MultiWriter(sum, w)); err != nil {
			return err
		}
		checksums = binary.LittleEndian.AppendUint32(checksums, sum.Sum32())
	}
	_, err = w.Write(checksums)
	return err
}

func encodeHeader(description any, tensors []Tensor) ([]byte, error) {
	described, err := json.Marshal(description)
	if err != nil {
		return nil, err
	}
	header := map[string]any{metadataKey: metadata{formatName, strconv.Itoa(Version), string(described)}}
	checksums := Tensor{name: checksumsName, dtype: dtype[byte](), shape: []int64{int64(1 + len(tensors)), crc32.Size}}
	var end int64
	for _, t := range append(slices.Clip(tensors), checksums) {
		header[t.name] = entry{t.dtype, t.shape, [2]int64{end, end + t.size()}}
		end += t.size()
	}
	text, err := json.Marshal(header)
	if err != nil {
		return nil, err
	}
	text = append(text, bytes.Repeat([]byte(" "), -(lengthBytes+len(text))&(alignment-1))...)
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...), nil
}
