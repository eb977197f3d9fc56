// Package memory plans a job within a limit on memory. A [Plan] says beforehand
// whether the job fits, and its [Budget] then gives each step room, in the heap
// or in temporary files.
package memory

import (
	"io"
	"reflect"
	"unsafe"

	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/scratch"
)

// Need is the bytes that something takes under a limit. The lower the limit,
// the more goes to files.
type Need func(limit int64) int64

// Bytes is a need that no limit lessens.
func Bytes[N int | int64](n N) Need { return func(int64) int64 { return int64(n) } }

// Floats is a matrix that must be in the heap.
func Floats(rows, cols int) Need { return Bytes(4 * int64(rows) * int64(cols)) }

// Matrix is one from [Budget.Matrix].
func Matrix(rows, cols int) Need {
	return func(limit int64) int64 { return min(Floats(rows, cols)(limit), mostMatrixBytes(limit)) }
}

func mostMatrixBytes(limit int64) int64 { return limit / 32 }

// Lists is so many scratch lists with so many bytes between them.
func Lists[N int | int64](lists int, bytes N) Need {
	return func(limit int64) int64 {
		return min(2*int64(bytes), int64(lists)*scratch.ListBytes(limit)) // in the heap they have room to grow
	}
}

// Transposed is what scratch.Transpose takes for a matrix of so many entries.
func Transposed(entries int) Need {
	band := func(limit int64) int64 { return min(8*int64(entries), scratch.BandBytes(limit)*3/2) }
	return Sum(Lists(2, 8*entries), band)
}

// Window is the part of so many mapped bytes that may be resident.
func Window[N int | int64](bytes N) Need {
	return func(limit int64) int64 { return min(int64(bytes), scratch.WindowBytes(limit)) }
}

// Sum is needs that are alive together.
func Sum(needs ...Need) Need {
	return func(limit int64) (bytes int64) {
		for _, need := range needs {
			bytes += need(limit)
		}
		return bytes
	}
}

// Of measures every array that the values reach, once each, so that a new field
// needs no formula. It passes over maps, and files behind an interface.
func Of(values ...any) Need {
	m := measure{seen: map[unsafe.Pointer]bool{}}
	for _, value := range values {
		m.add(reflect.ValueOf(value))
	}
	// Lists that grow together, as a table's columns do, share the room of one.
	const sharing = 12
	return Sum(Bytes(m.heap), Lists(min(m.lists, sharing), m.mapped), Window(m.mapped))
}

type measure struct {
	heap, mapped int64
	lists        int // that are mapped
	seen         map[unsafe.Pointer]bool
}

func (m *measure) add(v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface:
		if !v.IsNil() && !v.Elem().Type().Implements(reflect.TypeFor[io.Closer]()) {
			m.add(v.Elem())
		}
	case reflect.Pointer:
		if m.isNew(v) {
			m.add(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			m.add(v.Field(i))
		}
	case reflect.Slice:
		if v.Cap() > 0 && m.isNew(v) {
			m.addSlice(v)
		}
	}
}

func (m *measure) isNew(v reflect.Value) bool {
	if v.IsNil() || m.seen[v.UnsafePointer()] {
		return false
	}
	m.seen[v.UnsafePointer()] = true
	return true
}

func (m *measure) addSlice(v reflect.Value) {
	element := v.Type().Elem()
	if mapped.Source(unsafe.Slice((*byte)(v.UnsafePointer()), 1)) != nil {
		m.mapped, m.lists = m.mapped+int64(v.Len())*int64(element.Size()), m.lists+1
		return
	}
	m.heap += int64(v.Cap()) * int64(element.Size())
	if element.Kind() > reflect.Complex128 { // it may hold arrays in turn
		for i := range v.Len() {
			m.add(v.Index(i))
		}
	}
}
