// Package modelfile is the container of a .kith model: a safetensors file
// whose last tensor holds a CRC32C of the header and of every other tensor.
// It is written in one pass and read by mapping it into memory.
package modelfile

import (
	"hash/crc32"

	"github.com/kith/kith/internal/base/mapped"
)

// Version is the newest format that this package reads, and the one it writes.
const Version = 2

const (
	formatName    = "kith"
	metadataKey   = "__metadata__"
	checksumsName = "checksums"
	lengthBytes   = 8         // the header's length comes first, as a uint64
	maxHeader     = 100 << 20 // the safetensors limit
	alignment     = 64        // of the first tensor
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Element is a type that a tensor can hold. Tensors are little-endian, as is
// every CPU that kith is released for.
type Element = mapped.Number

var elementSizes = map[string]int64{"U8": 1, "U16": 2, "I32": 4, "U32": 4, "F32": 4, "I64": 8, "U64": 8, "F64": 8}

func dtype[T Element]() string {
	switch any(*new(T)).(type) {
	case uint8:
		return "U8"
	case uint16:
		return "U16"
	case int32:
		return "I32"
	case uint32:
		return "U32"
	case int64:
		return "I64"
	case uint64:
		return "U64"
	case float32:
		return "F32"
	default:
		return "F64"
	}
}

// entry describes a tensor in the header.
type entry struct {
	DType   string   `json:"dtype"`
	Shape   []int64  `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

// metadata is the header's free part; safetensors allows only strings in it.
type metadata struct {
	Format      string `json:"format"`
	Version     string `json:"version"`
	Description string `json:"description"`
}
