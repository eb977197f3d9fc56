package meaning

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/tphakala/simd/f16"

	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/mapped"
)

// tensorFile is a safetensors file. It is read and not mapped, so the table of
// words, which is most of it, takes no memory. The first fault sticks.
type tensorFile struct {
	file    *os.File
	tensors map[string]tensor
	err     error
}

type tensor struct {
	Type    string `json:"dtype"`
	Shape   []int
	Offsets [2]int64 `json:"data_offsets"`

	file *os.File
}

func readTensors(file *os.File) (*tensorFile, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var length int64
	var named map[string]tensor
	if binary.Read(io.NewSectionReader(file, 0, 8), binary.LittleEndian, &length) != nil ||
		json.NewDecoder(io.NewSectionReader(file, 8, length)).Decode(&named) != nil {
		return nil, fmt.Errorf("%s is not a safetensors file; a checkout by git needs git lfs pull", weightsFile)
	}
	f := &tensorFile{file: file, tensors: map[string]tensor{}}
	for name, t := range named {
		t.file, t.Offsets[0], t.Offsets[1] = file, t.Offsets[0]+8+length, t.Offsets[1]+8+length
		if t.Offsets[0] < 8 || t.Offsets[1] > info.Size() {
			return nil, fmt.Errorf("%s is cut short", weightsFile)
		}
		// A network that was saved with a head has its kind before each name.
		if _, rest, _ := strings.Cut(name, "."); strings.HasPrefix(rest, "embeddings.") || strings.HasPrefix(rest, "encoder.") {
			name = rest
		}
		f.tensors[name] = t
	}
	return f, nil
}

func (t *tensor) valueBytes() int64 { return map[string]int64{"F32": 4, "F16": 2, "BF16": 2}[t.Type] }

// find gives the named tensor, which must have so many values.
func (f *tensorFile) find(name string, rows, cols int) tensor {
	t, ok := f.tensors[name]
	switch {
	case f.err != nil:
	case !ok:
		f.err = fmt.Errorf("%s lacks %s", weightsFile, name)
	case t.valueBytes() == 0 || t.Offsets[1]-t.Offsets[0] != t.valueBytes()*int64(rows)*int64(cols):
		f.err = fmt.Errorf("%s has %s as %s%v, and not %d by %d floats", weightsFile, name, t.Type, t.Shape, rows, cols)
	}
	return t
}

// matrix appends the named tensor to buffer.
func (f *tensorFile) matrix(buffer []float32, name string, rows, cols int) []float32 {
	t := f.find(name, rows, cols)
	if f.err != nil {
		return nil
	}
	buffer = append(buffer, make([]float32, rows*cols)...)
	values := buffer[len(buffer)-rows*cols:]
	if f.err = t.read(values, 0); f.err == nil && !(kernel.Dot(values, values) <= math.MaxFloat32) {
		f.err = fmt.Errorf("%s has values in %s that are not finite", weightsFile, name)
	}
	return buffer
}

// read fills dst with the values from the given one on.
func (t *tensor) read(dst []float32, first int) error {
	if t.Type == "F32" {
		_, err := t.file.ReadAt(mapped.As[byte](dst), t.Offsets[0]+4*int64(first))
		return err
	}
	halves := make([]uint16, len(dst))
	_, err := t.file.ReadAt(mapped.As[byte](halves), t.Offsets[0]+2*int64(first))
	if t.Type == "F16" {
		f16.ToFloat32Slice(dst, halves)
		return err
	}
	for i, half := range halves {
		dst[i] = math.Float32frombits(uint32(half) << 16)
	}
	return err
}
